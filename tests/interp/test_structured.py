"""Structured ops: each fast path against the same op run point by point, and against NumPy."""

import numpy as np
import pytest
from support.text import tensor_type

from irtool.driver.running import run
from irtool.interp.arrays import nests, reductions
from irtool.interp.faults import Divergent
from irtool.interp.options import Limits
from irtool.ir.diagnostics import IRError


def generic(loops, operands, body, element="i32"):
    """`operands` are pairs of a map's results and a shape; the last is the output."""
    types = [tensor_type(shape, element) for _, shape in operands]
    names = [f"%t{n}" for n in range(len(operands))]
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({results})>" for results, _ in operands)
    kinds = ", ".join('"parallel"' if loop in operands[-1][0] else '"reduction"' for loop in loops)
    elements = ", ".join(f"%{name}: {element}" for name in [*"ab"[: len(operands) - 1], "out"])
    return f"""
    func.func @main({", ".join(map(": ".join, zip(names, types, strict=True)))}) -> {types[-1]} {{
      %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
          ins({", ".join(names[:-1])} : {", ".join(types[:-1])}) outs({names[-1]} : {types[-1]}) {{
      ^bb0({elements}):
        {body.replace("$", element)}
        linalg.yield %new : {element}
      }} -> {types[-1]}
      return %r : {types[-1]}
    }}"""


SUM = "%new = arith.addi %out, %a : $"
PRODUCTS = "%p = arith.muli %a, %b : $ %new = arith.addi %p, %out : $"
FLOAT_PRODUCTS = PRODUCTS.replace("muli", "mulf").replace("addi", "addf")
INDEX = "%k = linalg.index 1 : index %n = arith.index_cast %k : index to $ "
BRANCH = """%c = arith.cmpi ne, %a, %n : $
  %q = scf.if %c -> $ { %d = arith.subi %a, %n : $ %e = arith.divui %out, %d : $ scf.yield %e : $ }
  else { scf.yield %a : $ }
  %new = arith.addi %q, %n : $"""
NESTS = {
    "batched": (
        "bijk",
        [("b, i, k", (2, 3, 20)), ("k, b, j", (20, 2, 4)), ("j, b, i", (4, 2, 3))],
        PRODUCTS,
    ),
    "one-sided": ("ikl", [("i, k", (3, 5)), ("l", (6,)), ("i", (3,))], PRODUCTS),
    "window": ("ik", [("i * 2 + k * 3", (60,)), ("k", (18,)), ("i", (4,))], PRODUCTS),
    "reversed": ("ij", [("2 - i, j", (3, 4)), ("j, i", (4, 3))], SUM),
    "not linear": ("ij", [("(i + j) mod 3, j floordiv 2", (3, 2)), ("i, j", (3, 4))], SUM),
    "kept dimension": ("ik", [("i, k", (3, 21)), ("i, 0", (3, 1))], SUM),
    "diagonal": ("i", [("i, i", (3, 3)), ("i, i", (3, 3))], SUM),
    "overlapping writes": ("ij", [("i, j", (3, 4)), ("i + j", (6,))], SUM),
    "index term": (
        "ik",
        [("i, k", (3, 19)), ("i", (3,))],
        INDEX + "%new = arith.xori %out, %n : $",
    ),
    "ordered": ("ik", [("i, k", (3, 19)), ("i", (3,))], "%new = arith.subi %a, %out : $"),
    "branch": ("ij", [("i, j", (9, 9)), ("i, j", (9, 9))], INDEX + BRANCH),
}


def refuse(*args):
    raise Divergent


@pytest.mark.parametrize("element", ["i32", "i64", "i5"])
@pytest.mark.parametrize("name", NESTS)
def test_whole_arrays_agree_with_single_points(name, element, monkeypatch):
    text = generic(*NESTS[name], element)
    with monkeypatch.context() as patch:
        patch.setattr(nests, "_run_point_by_point", None)
        whole = run(text).results[0].array
        patch.setattr(reductions, "BLOCK_ELEMENTS", 30)
        in_blocks = run(text).results[0].array
    monkeypatch.setattr(nests, "_run_whole", refuse)
    assert whole.tolist() == in_blocks.tolist() == run(text).results[0].array.tolist()


@pytest.mark.parametrize("element", ["f32", "bf16"])
def test_a_large_product_takes_few_steps(element):
    operands = [("i, k", (128, 128)), ("k, j", (128, 128)), ("i, j", (128, 128))]
    a, b, c = np.random.default_rng(0).integers(-1, 2, (3, 128, 128))
    text = generic("ijk", operands, FLOAT_PRODUCTS, element)
    assert np.array_equal(
        run(text, [a, b, c], limits=Limits(steps=2000)).results[0].array, a @ b + c
    )


def test_a_sum_of_negative_zeros_is_negative():
    text = generic("ik", [("i, k", (2, 20)), ("k", (20,)), ("i", (2,))], FLOAT_PRODUCTS, "f32")
    rows = np.full((2, 20), -0.0)
    rows[1, 7] = 0.0
    result = run(text, [rows, np.ones(20), np.full(2, -0.0)]).results[0]
    assert np.signbit(result.array).tolist() == [True, False]


def test_a_window_must_lie_inside():
    text = generic("ik", [("i + k", ("?",)), ("k", (3,)), ("i", (4,))], PRODUCTS)
    with pytest.raises(IRError, match="out of bounds: index 5 in dimension 0 of size 5"):
        run(text, [np.zeros(size, int) for size in (5, 3, 4)])


def test_a_product_into_an_empty_tensor_is_undefined():
    text = """func.func @main(%a: tensor<2x20xf32>, %b: tensor<20xf32>) -> tensor<2xf32> {
      %e = tensor.empty() : tensor<2xf32>
      %r = linalg.matvec ins(%a, %b : tensor<2x20xf32>, tensor<20xf32>)
          outs(%e : tensor<2xf32>) -> tensor<2xf32>
      return %r : tensor<2xf32> }"""
    assert str(run(text).results[0]) == "dense<undef> : tensor<2xf32>"


def test_a_transpose_in_place_sees_its_own_writes():
    text = """func.func @main(%m: memref<2x2xi32>) {
      linalg.transpose ins(%m : memref<2x2xi32>) outs(%m : memref<2x2xi32>) permutation = [1, 0]
      return }"""
    assert run(text, [np.array([[1, 2], [3, 4]])]).memory[0].array.tolist() == [[1, 3], [3, 4]]


def test_pack_and_unpack():
    layout = "outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [4, 2]"
    plain, packed = "tensor<3x5x7xi32>", "tensor<5x2x2x4x2xi32>"
    text = f"""func.func @main(%t: {plain}, %pad: i32) -> ({packed}, {plain}) {{
      %e = tensor.empty() : {packed}
      %p = linalg.pack %t padding_value(%pad : i32) {layout} into %e : {plain} -> {packed}
      %f = tensor.empty() : {plain}
      %u = linalg.unpack %p {layout} into %f : {packed} -> {plain}
      return %p, %u : {packed}, {plain} }}"""
    source = np.arange(105).reshape(3, 5, 7)
    tiles, back = (result.array for result in run(text, [source, -1]).results)
    padded = np.pad(source, [(0, 1), (0, 0), (0, 1)], constant_values=-1)
    for (j, k, i, inner_k, inner_i), value in np.ndenumerate(tiles):
        assert value == padded[2 * i + inner_i, j, 4 * k + inner_k]
    assert np.array_equal(back, source)


def test_softmax():
    text = """func.func @main(%t: tensor<2x3xf32>) -> tensor<2x3xf32> {
      %e = tensor.empty() : tensor<2x3xf32>
      %r = linalg.softmax dimension(0) ins(%t : tensor<2x3xf32>) outs(%e : tensor<2x3xf32>)
          -> tensor<2x3xf32>
      return %r : tensor<2x3xf32> }"""
    result = run(text, [np.array([[1000, 0, -np.inf], [1000, np.log(3), 0]])]).results[0]
    np.testing.assert_allclose(result.array, [[0.5, 0.25, 0], [0.5, 0.75, 1]], rtol=1e-6)
