"""Copying an earlier op, and printing from a template, must never show."""

from unittest import mock

import pytest
from support import ROOT

from irtool.syntax.ops.repeats import Repeats
from irtool.syntax.ops.templates import Templates

LIT = ROOT / "tests/lit"
FILES = sorted([*LIT.glob("dialects/*/*.mlir"), *LIT.glob("syntax/*.mlir")])
VALID_FILES = [path for path in FILES if "expected-error" not in path.read_text()]
SHOW_ALL = ("--mlir-print-debuginfo", "--keep-names", "--allow-unregistered-dialect")


def without_short_cuts(irtool, text, *flags):
    with (
        mock.patch.object(Repeats, "read", return_value=None),
        mock.patch.object(Templates, "fill", lambda self, op, print: print(self._p, op)),
    ):
        return irtool(text, *flags, check=False)


@pytest.mark.parametrize("form", ["--mlir-print-op-generic=0", "--mlir-print-op-generic"])
@pytest.mark.parametrize("path", VALID_FILES, ids=lambda path: str(path.relative_to(LIT)))
def test_a_file_said_three_times(irtool, path, form):
    flags = ("--split-input-file", "--allow-unregistered-dialect", form)
    once = irtool(path.read_text(), *flags, "--mlir-print-local-scope", check=False).stdout
    if not once.strip():  # A foreign op has no generic form.
        flags = flags[:-1]
        once = irtool(path.read_text(), *flags, "--mlir-print-local-scope", check=False).stdout
    chunks = [f"module {{\n{chunk}}}\n" * 3 for chunk in once.split("// -----\n")]
    text = "// -----\n".join(chunks)
    assert once.strip()
    assert irtool(text, *flags, *SHOW_ALL, check=False) == without_short_cuts(
        irtool, text, *flags, *SHOW_ALL
    )


LOOP = """%{r} = scf.for %{i} = %n to %n step %n iter_args(%{acc} = %{start}) -> f32 {{
  %{sum} = arith.addf %{left}, %{right} : f32
  %v = affine.load %m[%n, %{column}] : memref<?x?xf32>
  scf.yield %{sum} : f32
}}
"""
USUAL = {name: name for name in ("i", "acc", "sum")}
USUAL |= {"start": "a", "left": "acc", "right": "b", "column": "k"}


@pytest.mark.parametrize(
    ("changes", "is_copied"),
    [
        ({"i": "j", "sum": "total", "start": "r0"}, True),
        ({"left": "b", "right": "acc"}, False),
        ({"column": "n"}, False),
        ({"right": "k"}, False),
        ({"right": "m"}, False),
        ({"right": "later"}, False),
        ({"right": "b#0"}, False),
        ({"right": "b#1"}, False),
        ({"sum": "r0"}, False),
        ({"sum": "i"}, False),
        ({"sum": "x#1"}, False),
    ],
)
def test_a_twin_with_other_names(irtool, changes, is_copied):
    loops = LOOP.format(r="r0", **USUAL) + LOOP.format(r="r1", **USUAL | changes)
    text = f"""func.func @f(%n: index, %k: index, %a: f32, %b: f32, %m: memref<?x?xf32>) {{
      {loops} %later = arith.negf %a : f32
      return
    }}"""
    flags = (*SHOW_ALL, "--mlir-print-op-generic")
    with mock.patch.object(Repeats, "_copy", autospec=True, side_effect=Repeats._copy) as copy:
        result = irtool(text, *flags, check=False)
    assert result == without_short_cuts(irtool, text, *flags)
    assert any(call.args[1].kind.name == "scf.for" for call in copy.call_args_list) == is_copied


def test_a_name_that_may_hide_another_only_in_the_original(irtool):
    nest = "scf.for %i = %n to %n step %n { scf.for %i = %n to %n step %n {} }"
    outer = f"scf.execute_region {{ {nest} scf.yield }}"
    text = f"func.func @f(%n: index) {{\n my.op {{ {outer} }}\n {outer}\n return\n}}"
    result = irtool(text, check=False)
    assert "defined a second time" in result.stderr
    assert result == without_short_cuts(irtool, text)
