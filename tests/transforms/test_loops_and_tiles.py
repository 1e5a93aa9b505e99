"""Ops that are computed tile by tile, in each kind of loop, must give what they gave whole."""

import pytest
from support.equivalence import assert_equivalent

from irtool.dialects import arith, tensor
from irtool.driver.running import as_module
from irtool.ir.affine import Dim
from irtool.rewrite import Builder, Declined
from irtool.syntax import print_op
from irtool.transforms import loops, tiling
from irtool.transforms.index import apply, compare, compute
from irtool.transforms.loops import Range
from irtool.transforms.tile_loops import tile_using_for

T = "tensor<5x4xi32>"
INDEXED = f"""
func.func @f(%a: tensor<4x5xi32>, %s: i32, %out: {T}) -> {T} {{
  %r = linalg.generic {{iterator_types = ["parallel", "parallel"], indexing_maps = [
    affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>]}}
    ins(%a, %s : tensor<4x5xi32>, i32) outs(%out : {T}) {{
  ^bb0(%x: i32, %y: i32, %o: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %p = arith.muli %x, %n : i32
    %q = arith.addi %p, %y : i32
    linalg.yield %q : i32
  }} -> {T}
  return %r : {T}
}}"""
WINDOWS = """
func.func @f(%a: tensor<13xi32>, %w: tensor<4xi32>, %out: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [
    affine_map<(i, k) -> (i * 2 + k + 1)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
    ins(%a, %w : tensor<13xi32>, tensor<4xi32>) outs(%out : tensor<5xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %p = arith.muli %x, %y : i32
    %q = arith.addi %p, %o : i32
    linalg.yield %q : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}"""
GRID = [Range(0, 5, 2), Range(0, 4, 2)]


def returned_op(module):
    return next(op for op in module.walk() if op.name == "func.return").operands[0].producer


def check_rewrite(text, rewrite):
    module = as_module(text)
    op = returned_op(module)
    build = Builder(op)
    build.replace(op, rewrite(op, build))
    assert_equivalent(text, print_op(module))


def tile_at(op, counters, build):
    rows = compute(build, arith.MinSI, apply(build, 5 - Dim(0), counters), 2)
    tile = tiling.tile(op, counters, [rows, 2], build)
    return tile.op.results[0], tile.boxes[0]


@pytest.mark.parametrize("text", [INDEXED, WINDOWS], ids=["index", "window"])
def test_tiles_in_a_nest(text):
    def rewrite(op, build):
        def body(inside, counters, carried):
            if text is WINDOWS:
                op.set_operand(2, carried[0])
            part, box = tile_at(op, counters, inside)
            return box.insert(part, carried[0], inside).results

        return loops.for_nest(build, GRID, body, [op.operands[-1]])

    check_rewrite(text, rewrite)


def test_tiles_in_threads():
    def rewrite(op, build):
        def body(inside, counters, _):
            return [tile_at(op, counters, inside)]

        return loops.forall(build, GRID, body, [op.operands[-1]])

    check_rewrite(INDEXED, rewrite)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WINDOWS.replace("i * 2 + k + 1", "i - k + 3"), "positive factors"),
        (WINDOWS.replace("i * 2 + k + 1", "i floordiv 2"), "positive factors"),
        (WINDOWS.replace("xi32>", 'xi32, "packed">'), "encoding"),
    ],
    ids=["reversed", "quotient", "encoding"],
)
def test_an_op_that_cannot_be_tiled_is_left_alone(text, reason):
    module = as_module(text)
    before, op = print_op(module), returned_op(module)
    outcome = tile_using_for(op, [2, 2], Builder(op))
    assert isinstance(outcome, Declined)
    assert reason in outcome.reason
    assert print_op(module) == before


def test_a_parallel_reduction_of_a_conditional():
    text = """
    func.func @f(%t: tensor<3xindex>, %start: index) -> index {
      %c2 = arith.constant 2 : index
      %x = tensor.extract %t[%c2] : tensor<3xindex>
      %r = arith.addi %start, %x : index
      return %r : index
    }"""

    def rewrite(op, build):
        source, start = op.parent.args

        def term(inside, counters):
            def read(branch):
                return branch.insert(tensor.Extract.build(tensor=source, indices=counters)).results

            def zero(branch):
                return [arith.index_value(branch, 0)]

            is_last = compare(inside, "eq", counters[0], 2)
            return loops.if_else(inside, is_last, read, zero, [start.type])

        def add(inside, a, b):
            return compute(inside, arith.AddI, a, b)

        return loops.parallel(build, [Range(0, 3)], term, [(start, add)])

    check_rewrite(text, rewrite)
