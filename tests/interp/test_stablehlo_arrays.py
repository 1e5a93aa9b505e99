"""The array ops of StableHLO that JAX does not emit, and what their results leave open."""

import numpy as np
import pytest
from support.text import tensor_type

import irtool

X = np.arange(6, dtype=np.float32).reshape(2, 3) ** 2
NAMES = {"float32": "f32", "int32": "i32", "int64": "i64"}


def program(op, types, results):
    """`op` has the operands %a, %b and so on."""
    args = ", ".join(f"%{name}: {type}" for name, type in zip("abcde", types, strict=False))
    values, outputs = ", ".join(f"%r{n}" for n in range(len(results))), ", ".join(results)
    return f"""func.func @f({args}) -> ({outputs}) {{
      {values} = {op} : ({", ".join(types)}) -> ({outputs})
      return {values} : {outputs}
    }}"""


def run(op, args, *results):
    types = [tensor_type(arg.shape, NAMES[arg.dtype.name]) for arg in args]
    return irtool.evaluate(program(op, types, results), *args)


def test_batch_norms_agree_with_each_other_and_with_differences():
    x, scale, offset, grad = X, np.float32([1, 2, 3]), np.float32([4, 5, 6]), np.cos(X)
    attrs, types = "{epsilon = 9.0 : f32, feature_index = 1}", ["tensor<3xf32>"] * 2

    def normalized(x, scale=scale):
        return (x - x.mean(0)) / np.sqrt(x.var(0) + 9) * scale + offset

    op = f'"stablehlo.batch_norm_training"(%a, %b, %c) {attrs}'
    y, mean, variance = run(op, [x, scale, offset], "tensor<2x3xf32>", *types)
    np.testing.assert_allclose([*y, mean, variance], [*normalized(x), x.mean(0), x.var(0)], 1e-6)
    op = f'"stablehlo.batch_norm_inference"(%a, %b, %c, %d, %e) {attrs}'
    np.testing.assert_allclose(run(op, [x, scale, offset, mean, variance], "tensor<2x3xf32>")[0], y)
    op = f'"stablehlo.batch_norm_grad"(%a, %b, %c, %d, %e) {attrs}'
    dx, dscale, doffset = run(op, [x, scale, mean, variance, grad], "tensor<2x3xf32>", *types)
    steps = np.eye(6).reshape(6, 2, 3) * 1e-5
    slopes = [((normalized(x + h) - normalized(x - h)) * grad).sum() / 2e-5 for h in steps]
    np.testing.assert_allclose(dx.ravel(), slopes, 1e-4)
    np.testing.assert_allclose(dscale, ((normalized(x, 1) - offset) * grad).sum(0), 1e-5)
    np.testing.assert_allclose(doffset, grad.sum(0), 1e-6)


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ('einsum %a, %b, config = "ab,cb->ca"', [X, X + 1], (X + 1) @ X.T),
        ('unary_einsum %a, config = "ab->b"', [X], X.sum(0)),
        ("dot %a, %b", [X, X[1]], X @ X[1]),
        ("broadcast %a, sizes = [2]", [X], np.stack([X, X])),
        ("set_dimension_size %a, %b, dim = 1", [X, np.int32(2)], X[:, :2]),
        ("real_dynamic_slice %a, %b, %c, %d", [X, *np.int64([[1, 0], [2, 3], [1, 2]])], X[1:, ::2]),
        ("cholesky %a", [np.float32([[4, 2], [99, 10]])], np.float32([[2, 1], [0, 3]])),
        (
            "convolution(%a, %b) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],"
            " window = {reverse = [1]} {batch_group_count = 1, feature_group_count = 1}",
            [np.float32([[[1, 2, 4]]]), np.float32([[[1, 10]]])],
            np.float32([[[12, 24]]]),
        ),
    ],
)
def test_results(op, args, expected):
    [result] = run(f"stablehlo.{op}", args, f"tensor<{'?x' * expected.ndim}f32>")
    np.testing.assert_array_equal(result, expected)


def test_sizes_that_do_not_fit_in_a_run_are_an_error():
    text = program("stablehlo.dot %a, %b", ["tensor<?x?xf32>"] * 2, ["tensor<?x?xf32>"])
    with pytest.raises(
        irtool.IRError, match=r"contracting sizes to agree, but has \[3\] and \[2\]"
    ):
        irtool.evaluate(text, X, X)
    with pytest.raises(irtool.IRError, match=r"cannot reshape \[2, 3\] to \[7\]"):
        run("stablehlo.dynamic_reshape %a, %b", [X, np.int64([7])], "tensor<?xf32>")


def test_a_body_that_cannot_run_on_whole_arrays_runs_for_each_element():
    op = """"stablehlo.map"(%a) <{dimensions = array<i64: 0, 1>}> ({
    ^bb0(%x: tensor<f32>):
      %0 = stablehlo.broadcast %x, sizes = [3] : (tensor<f32>) -> tensor<3xf32>
      %1 = stablehlo.dot %0, %0 : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
      stablehlo.return %1 : tensor<f32>
    })"""
    np.testing.assert_array_equal(run(op, [X], "tensor<2x3xf32>")[0], 3 * X * X)


@pytest.mark.parametrize("size", [20, 300])
@pytest.mark.parametrize(
    "op",
    [
        "stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]"
        " : (TYPE, tensor<f32>) -> tensor<f32>",
        "stablehlo.dot %x, %x : (TYPE, TYPE) -> tensor<f32>",
    ],
)
def test_a_sum_may_change_its_order_but_not_its_terms(op, size):
    def summing(terms):
        return f"""func.func @f(%a: TYPE) -> tensor<f32> {{
          %zero = stablehlo.constant dense<0.0> : tensor<f32>
          %x = stablehlo.{terms} : TYPE
          %sum = {op}
          return %sum : tensor<f32>
        }}""".replace("TYPE", f"tensor<{size}xf32>")

    assert irtool.compare(summing("reverse %a, dims = []"), summing("reverse %a, dims = [0]"))
    assert not irtool.compare(summing("reverse %a, dims = []"), summing("add %a, %a"))


def test_only_what_an_undefined_element_reaches_is_undefined():
    text = """func.func @f(%a: tensor<1x3xf32>) -> (tensor<2xf32>, tensor<2x2xf32>) {
      %blank = tensor.empty() : tensor<1x3xf32>
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %x = stablehlo.concatenate %a, %blank, dim = 0 : (ROW, ROW) -> BOTH
      %sums = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1]
        : (BOTH, tensor<f32>) -> tensor<2xf32>
      %dots = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1]
        : (BOTH, BOTH) -> tensor<2x2xf32>
      return %sums, %dots : tensor<2xf32>, tensor<2x2xf32>
    }""".replace("ROW", "tensor<1x3xf32>").replace("BOTH", "tensor<2x3xf32>")
    sums, dots = irtool.evaluate(text, X[:1])
    assert (sums.tolist(), dots.tolist()) == ([5, None], [[17, None], [None, None]])


def test_a_scatter_drops_only_the_part_of_a_window_that_is_outside():
    op = """"stablehlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers =
        #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
    ^bb0(%old: tensor<f32>, %new: tensor<f32>):
      stablehlo.return %new : tensor<f32>
    })"""
    assert run(op, [X[0], np.int32([1]), X[1]], "tensor<3xf32>")[0].tolist() == [0, 9, 16]
