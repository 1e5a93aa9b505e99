"""A plugin declares what a built-in dialect can, and wins over one."""

import os
import re
import subprocess

import pytest
from support import ROOT, script

PAD = """\
func.func @main(%x: tensor<2xi32>, %v: tensor<i32>) -> tensor<3xi32> {
  %y = stablehlo.pad %x, %v, low = [1], high = [0], interior = [0]
    : (tensor<2xi32>, tensor<i32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}
"""
CONSTANT = "%c = stablehlo.constant dense<1> : tensor<i32>\n"
OWN_PAD = """\
from irtool import Attr, Operand, Pure, Result, TensorType
class Pad(Pure, name="stablehlo.pad"):
    source = Operand(TensorType)
    fill = Operand(TensorType)
    before = Attr(tuple[int, ...])
    after = Attr(tuple[int, ...])
    between = Attr(tuple[int, ...])
    result = Result(TensorType)
    syntax = '''
        $source `,` $fill `,` `low` `=` $before `,` `high` `=` $after `,` `interior` `=` $between
        attr-dict `:` functional-type(operands, results)
    '''
"""
MEANING = """\
import irtool, numpy
@irtool.interprets("stablehlo.pad")
def pad(op, source, fill):
    return numpy.full(3, 77)
"""
CALL = """\
func.func @main() -> tensor<3xi32> {
  %x = arith.constant dense<[1, 2]> : tensor<2xi32>
  %v = arith.constant dense<0> : tensor<i32>
""" + PAD.partition("\n")[2]


@pytest.fixture
def command(tmp_path):
    """Runs in a process of its own, where no built-in dialect is loaded before the plugins."""

    def run(program, text, *flags, **plugins):
        for name, source in plugins.items():
            (tmp_path / f"{name}.py").write_text(source)
        return subprocess.run(
            [script(program), *flags, *(f"--load-dialect-plugin={name}.py" for name in plugins)],
            input=text,
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )

    return run


def assert_own_pad_in_every_chunk(command, **plugins):
    chunks = "// -----\n".join([PAD, CONSTANT, PAD])
    done = command("irtool", chunks, "--split-input-file", "--mlir-print-op-generic", **plugins)
    first, second, third = done.stdout.split("// -----\n")
    assert first == third
    assert "before = array<i64: 1>" in first
    assert '"stablehlo.constant"' in second


def test_a_plugins_op_wins_in_every_chunk(command):
    assert_own_pad_in_every_chunk(command, mine=OWN_PAD)


def test_an_installed_plugin_wins_over_a_partial_dialect(command, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_PAD)
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text(
        "[irtool.dialects]\nstablehlo = mine"
    )
    assert_own_pad_in_every_chunk(command)


def test_a_plugins_meaning_wins(command):
    assert "[0, 1, 2]" in command("irtool-run", CALL, "-").stdout
    assert "77" in command("irtool-run", CALL, "-", mine=MEANING).stdout


@pytest.mark.parametrize(("source", "what"), [(OWN_PAD, "declaration"), (MEANING, "meaning")])
def test_two_plugins_cannot_define_the_same(command, source, what):
    done = command("irtool", PAD, one=source, other=source)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"give the {what} of 'stablehlo.pad'" in done.stderr
    assert "both one." in done.stderr and " and other." in done.stderr


LOOK = """\
import irtool
class Look(irtool.Pass, name="look"):
    follows_into_unknown_ops = {}
    def run(self, root, remarks):
        use = next(op for op in root.walk() if op.name == "arith.muli")
        value = use.operands[0]
        remarks.warn(use, f"{{value.producer is not None}} {{irtool.constant_value(value)}}")
        for op in (root, use.parent_op, use, irtool.clone(root)):
            irtool.verify(op)
        with open("seen.mlir", "w") as file:
            file.write(irtool.to_text(root))
        assert irtool.to_text(irtool.clone(root)) == irtool.to_text(root)
        assert "arith.muli %c, %x" in str(use) and "arith.muli %c, %x" in str(use.parent_op)
"""
BORDER = """\
func.func @f(%x: i32) {{
  %c = arith.constant 7 : i32
  {}
    %y = arith.muli %c, %x : i32
    "other.use"(%y) : (i32) -> ()
  {}
  return
}}
"""


@pytest.mark.parametrize(
    "around", [("other.region {", "}"), ('"other.region"() ({', "}) : () -> ()")]
)
@pytest.mark.parametrize(
    ("follows", "sees"), [("()", False), ("(irtool.FloatType,)", False), ("(irtool.Type,)", True)]
)
def test_a_pass_sees_across_an_unknown_op_only_if_it_asks(command, tmp_path, around, follows, sees):
    flags = "--look", "--allow-unregistered-dialect"
    done = command("irtool", BORDER.format(*around), *flags, mine=LOOK.format(follows))
    assert f"warning: {sees} 7 [look]" in done.stderr
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "seen.mlir").read_text() + "\n" == done.stdout


CONTROL = """\
from irtool import *
MODE = Enumeration("my.mode", ["fast", "exact"])
class Repeat(CountingLoop, RecursiveEffects, name="my.repeat"):
    times = Attr(integer(IntegerType(32), minimum=1))
    mode = Attr(case_of(MODE), default="exact")
    order = OptionalAttr(AffineMap)
    labels = OptionalAttr(tuple[str, ...])
    inits = Operands(Type)
    outputs = Results(Type, like="inits")
    body = Body("one", terminator="my.next", implicit=True)
    syntax = '''
        $times oilist(`mode` $mode | `order` $order | `labels` $labels)
        (`with` $inits^ `:` type($inits))? $body attr-dict
    '''
    @property
    def bounds(self):
        return [CounterBounds(0, self.times, 1)]
class Next(Terminator, ReturnLike, Pure, name="my.next"):
    values = Operands(Type)
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("my.repeat",)
class Jump(Branch, Pure, name="my.jump"):
    value = OptionalOperand(IndexType())
    target = Successor()
    syntax = "$target (`with` $value^)? attr-dict"
    def successor_operands(self, index):
        return self.operands
"""
LOOP = """\
func.func @f(%n: index) -> index {
  my.jump ^next with %n
^next(%start: index):
  %r = my.repeat 4 labels ["a"] order affine_map<(d) -> (d)> mode fast with %start : index {
  ^bb0(%i: index, %sum: index):
    %square = arith.muli %n, %n : index
    %more = arith.addi %sum, %square : index
    my.next %more : index
  }
  my.repeat 2 {
  ^bb0(%j: index):
  }
  return %r : index
}
"""


def test_regions_successors_and_interfaces_of_a_plugin(command):
    done = command("irtool", LOOP, "--cse", "--loop-invariant-code-motion", mine=CONTROL)
    lines = [line.strip() for line in done.stdout.splitlines()]
    assert "my.jump ^bb1 with %arg0" in lines, done.stderr
    hoisted = lines.index("%1 = arith.muli %arg0, %arg0 : index")
    assert lines[hoisted + 1] == (
        '%2 = my.repeat 4 mode fast order #map labels ["a"] with %0 : index {'
    )
    assert "my.repeat 2" not in done.stdout
    generic = command("irtool", done.stdout, "--mlir-print-op-generic", mine=CONTROL).stdout
    assert "mode = #my.mode<fast>, order = #map, times = 4 : i32" in generic
    assert command("irtool", generic, mine=CONTROL).stdout == done.stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("^next with %n", "^next", "needs the values for successor #0 to have the types (index)"),
        ("return %r", "my.next %r", "must be directly inside 'my.repeat'"),
    ],
)
def test_the_traits_of_a_plugin_are_verified(command, old, new, message):
    assert message in command("irtool", LOOP.replace(old, new), mine=CONTROL).stderr


@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",), ("--cse",)])
def test_a_built_in_dialect_works_as_a_plugin(command, flags):
    """Its source gets another prefix, and takes from `irtool` all that it took from submodules."""

    def renamed(text):
        return text.replace("quidditch_snitch.", "quidditch_plugin.")

    source = (ROOT / "irtool/dialects/quidditch_snitch.py").read_text()
    plugin = renamed(re.sub(r"(?m)^from irtool\.[\w.]+ import", "from irtool import", source))
    tests = sorted((ROOT / "tests/lit/dialects/quidditch").glob("*.mlir"))
    text = "\n// -----\n".join(path.read_text() for path in tests)
    built_in = command("irtool", text, "--split-input-file", *flags)
    loaded = command("irtool", renamed(text), "--split-input-file", *flags, mine=plugin)
    assert "quidditch_snitch.memref.microkernel" in built_in.stdout
    assert "error: 'quidditch_snitch." in built_in.stderr
    assert (loaded.stdout, loaded.stderr) == (renamed(built_in.stdout), renamed(built_in.stderr))


def test_a_kind_that_no_attribute_has_is_explained(command):
    done = command("irtool", "", mine=OWN_PAD.replace("tuple[int, ...]", "set[int]"))
    assert done.returncode == 1
    assert "an attribute cannot be a set[int]; its kind may be" in done.stderr
