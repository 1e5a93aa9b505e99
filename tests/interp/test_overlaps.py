"""Memref and pointer arguments are also compared as memory that overlaps."""

import re
import shlex

import numpy as np
import pytest
from support import run_command

import irtool
from irtool.cli.run_command import command
from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.interp.options import CheckOptions
from irtool.ir.diagnostics import IRError

M = "memref<16xi32>"


def swapped(first, second, a=M, b=M, attrs=""):
    """Two functions that do `first` and `second` in either order."""
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 9))
    head = f"func.func @f(%a: {a} {attrs}, %b: {b}, %v: i32) -> i32 {{\n{constants}"
    return [f"{head}{x}\n{y}\nreturn %x : i32 }}" for x, y in ((first, second), (second, first))]


def load_and_store(read, written, a=M, b=M, attrs=""):
    load = f"%x = memref.load %a[{read}] : {a}"
    return swapped(load, f"memref.store %v, %b[{written}] : {b}", a, b, attrs)


def moved(body):
    return f"func.func @f(%a: {M}, %b: {M}) {{ {body} return }}"


def kernel(body, attrs=""):
    pointers = f"%a: !tt.ptr<i32> {attrs}, %b: !tt.ptr<i32> {attrs}"
    return f"tt.func public @f({pointers}, %v: i32) {{ {body} tt.return }}"


def kernels(distance, attrs=""):
    start = f"%d = arith.constant {distance} : i32 %p = tt.addptr %a, %d : !tt.ptr<i32>, i32\n"
    load, store = "%x = tt.load %p : !tt.ptr<i32>\n", "tt.store %b, %v : !tt.ptr<i32>\n"
    end = "tt.store %a, %x : !tt.ptr<i32>"
    return [kernel(start + each + end, attrs) for each in (load + store, store + load)]


STRIDED = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
COPY = f"%x = affine.load %a[%i] : {M} affine.store %x, %b[%i] : {M}"
NEED_OVERLAP = {
    "the same memory": load_and_store("%c0", "%c0"),
    "the next element": load_and_store("%c1", "%c0"),
    "far before": load_and_store("%c2", "%c9"),
    "far after": load_and_store("%c9", "%c0"),
    "other shapes": load_and_store("%c1, %c2", "%c0", a="memref<4x8xi32>"),
    "open layouts": load_and_store("%c0, %c1", "%c0, %c0", STRIDED, STRIDED),
    "other widths": swapped(
        f"%x = memref.load %a[%c0] : {M}",
        "%w = arith.trunci %v : i32 to i8 memref.store %w, %b[%c1] : memref<4xi8>",
        b="memref<4xi8>",
    ),
    "vectors": swapped(
        f"%x = memref.load %a[%c1] : {M}",
        """%w = vector.broadcast %v : i32 to vector<2xi32>
        memref.store %w, %b[%c0] : memref<4xvector<2xi32>>""",
        b="memref<4xvector<2xi32>>",
    ),
    "a loop made parallel": [
        moved(f"{loop} {{ {COPY} }}")
        for loop in ("affine.for %i = 0 to 16", "affine.parallel (%i) = (0) to (16)")
    ],
    "a dropped temporary": [
        moved(
            f"%t = memref.alloca() : {M} memref.copy %a, %t : {M} to {M}"
            f" memref.copy %t, %b : {M} to {M}"
        ),
        moved(f"linalg.copy ins(%a : {M}) outs(%b : {M})"),
    ],
    "pointers": kernels(1),
    "aligned pointers": kernels(4, "{tt.divisibility = 16 : i32}"),
}


@pytest.mark.parametrize("name", NEED_OVERLAP)
def test_a_difference_that_needs_overlap_says_so_and_replays(name):
    before, after = NEED_OVERLAP[name]
    (finding,) = compare(before, after).different
    assert "when arguments overlap" in finding.detail
    assert (
        compare(before, after, CheckOptions(inputs=finding.inputs)).findings[0][:3] == finding[:3]
    )
    assert irtool.compare(before, after, no_alias=True)


KEPT_APART = {
    "noalias": load_and_store("%c0", "%c0", attrs="{llvm.noalias}"),
    "memory spaces": load_and_store("%c0", "%c0", b="memref<16xi32, 1>"),
    "alignment": kernels(1, "{tt.divisibility = 16 : i32}"),
    "restrict": swapped(
        f"""%t = bufferization.to_tensor %a restrict : {M} to tensor<16xi32>
        %x = tensor.extract %t[%c0] : tensor<16xi32>""",
        f"memref.store %v, %b[%c0] : {M}",
    ),
    "a structured op, which may run in any order": [
        moved(f"linalg.copy ins(%a : {M}) outs(%b : {M})"),
        NEED_OVERLAP["a loop made parallel"][1],
    ],
    "tensors": [
        """func.func @f(%a: tensor<16xi32>, %b: tensor<16xi32>, %v: i32) -> i32 {
          %c0 = arith.constant 0 : index
          %x = tensor.extract %a[%c0] : tensor<16xi32>
          return %x : i32 }""",
        load_and_store("%c0", "%c0")[1],
    ],
}


@pytest.mark.parametrize("name", KEPT_APART)
def test_promises_are_kept(name):
    assert compare(*KEPT_APART[name])


def test_a_new_promise_is_not_equal():
    before, after = (load_and_store("%c0", "%c0", attrs=each)[0] for each in ("", "{llvm.noalias}"))
    assert "is now llvm.noalias" in compare(before, after).not_checked[0].detail


def test_the_commands(tmp_path, monkeypatch, irtool):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before, after = NEED_OVERLAP["far before"]
    (tmp_path / "b.mlir").write_text(after)
    arguments = "-", "--compare", tmp_path / "b.mlir"
    done = run_command(command, before, *arguments)
    assert done.status == 1 and "argument 1 starts 28 bytes before argument 0" in done.stdout
    replay = shlex.split(re.search(r"to replay: (.*)", done.stdout)[1])[1:]
    assert run_command(command, "", *replay).status == 1
    assert run_command(command, before, *arguments, "--no-alias").status == 0
    assert irtool(before, "--cse", "--check-equivalence", "--no-alias").status == 0


@pytest.mark.parametrize(
    "rows",
    [[1, 0, 0], [[1.0, 0, 0]], [[0, 0, 4]], [[1, 0, 0], [1, 0, 4]], [[2, 0, 0]], [[7, 0, 0]]],
)
def test_bad_overlaps_are_refused(rows):
    zeros = np.zeros(16, np.int32)
    with pytest.raises(IRError, match="the array 'overlaps'"):
        run(
            NEED_OVERLAP["the same memory"][0],
            {"in0": zeros, "in1": zeros, "in2": 1, "overlaps": np.array(rows)},
        )
