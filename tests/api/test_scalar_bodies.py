"""Ops that state their meaning once. The plugin's ops here use only public names."""

import itertools

import numpy as np
import pytest

import irtool
from irtool import Attr, Decomposable, HasScalarBody, Operand, Pure, Result, TensorType


class Clip(HasScalarBody, Pure, name="bodies.clip"):
    source = Operand(TensorType)
    limit = Attr(int)
    result = Result(TensorType, like="source")
    syntax = "$source `to` $limit attr-dict `:` type($source)"

    def compute(self, b, x):
        return b.min(b.max(x, 0), self.limit)


class Binary(HasScalarBody, Pure):
    lhs = Operand(TensorType)
    rhs = Operand(TensorType, like="lhs")
    result = Result(TensorType, like="lhs")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class DivMod(Binary, name="bodies.divmod"):
    remainder = Result(TensorType, like="lhs")

    def compute(self, b, x, y):
        is_zero = b.compare("eq", y, 0)
        return b.select(is_zero, -1, b.div(x, y)), b.select(is_zero, x, b.rem(x, y))


class Shift(Binary, name="bodies.shift"):
    def compute(self, b, x, y):
        return b.select(b.cmpi(y, x.type.width, predicate="ult"), b.shli(x, y), 0)


class Trap(Binary, name="bodies.trap"):
    def compute(self, b, x, y):
        return b.select(b.compare("eq", y, 0), 0, b.divsi(x, y))


class Product(Binary, name="bodies.product"):
    def compute(self, b, x, y):
        p, q, r, s = b.real(x), b.imag(x), b.real(y), b.imag(y)
        return b.complex(b.sub(b.mul(p, r), b.mul(q, s)), b.add(b.mul(p, s), b.mul(q, r)))


class Convert(HasScalarBody, Pure, name="bodies.convert"):
    source = Operand(TensorType)
    result = Result(TensorType)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def compute(self, b, x):
        return b.convert(x, b.result_types[0])


class Twice(Decomposable, Pure, name="bodies.twice"):
    source = Operand(TensorType)
    result = Result(TensorType, like="source")
    syntax = "$source attr-dict `:` type($source)"

    def decompose(self, build, source):
        return build.create("stablehlo.add", source, source, types=[source.type]).results


class Subtract(Binary, name="own.subtract"):
    def compute(self, b, x, y):
        return b.sub(x, y)


@irtool.materializes_constants("own")
def own_constant(value, type):
    from irtool.dialects.stablehlo.constants import Constant

    return Constant.build(value=value)


BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries}"


def after(text, *passes):
    module = irtool.parse(text)
    irtool.run_passes(module, *passes)
    return irtool.to_text(module)


def binary(name, type, results=1, constants=()):
    """A function that applies the op to its arguments, or to constants."""
    arguments = "" if constants else f"%a: {type}, %b: {type}"
    pairs = zip("ab", constants, strict=False)
    lines = [f"%{x} = stablehlo.constant dense<{values}> : {type}" for x, values in pairs]
    values, types = ", ".join(f"%r{n}" for n in range(results)), ", ".join([type] * results)
    lines += [f"{values} = {name} %a, %b : {type}", f"return {values} : {types}"]
    return f"func.func @f({arguments}) -> ({types}) {{\n" + "\n".join(lines) + "\n}"


def run(text, *arrays):
    return [each.tolist() for each in irtool.evaluate(text, *arrays)]


def check_all_ways(name, element, dtype, lhs, rhs, *expected):
    """The op gives `expected` when it runs, when it is folded, and on buffers."""
    type = f"tensor<{len(lhs)}x{element}>"
    text, arrays = binary(name, type, len(expected)), (np.array(lhs, dtype), np.array(rhs, dtype))
    assert run(text, *arrays) == list(expected)
    literals = [str(list(each)).lower() for each in (lhs, rhs)]
    folded = after(binary(name, type, len(expected), literals), "canonicalize")
    on_buffers = after(text, BUFFERIZE)
    assert name not in folded + on_buffers
    assert run(folded) == run(on_buffers, *arrays) == list(expected)


CLIP = """
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = bodies.clip %x to 6 : tensor<4xf32>
  return %y : tensor<4xf32>
}"""
PADDED = """
func.func @f(%x: tensor<4xf32>) -> tensor<8xf32> {
  %inner = arith.constant INNER : f32
  %six = arith.constant 6.0 : f32
  %a = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<6xf32>
  %b = bodies.clip %a to 6 : tensor<6xf32>
  %c = tensor.pad %b low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %six : f32
  } : tensor<6xf32> to tensor<8xf32>
  return %c : tensor<8xf32>
}"""


def test_a_new_op_parses_prints_runs_and_bufferizes():
    assert "bodies.clip %arg0 to 6 : tensor<4xf32>" in irtool.to_text(irtool.parse(CLIP))
    on_buffers = after(CLIP, BUFFERIZE)
    assert "tensor" not in on_buffers
    for text in (CLIP, on_buffers):
        assert run(text, np.array([-1, 2, 6.5, 9], np.float32)) == [[0, 2, 6, 6]]


@pytest.mark.parametrize(("given", "folded"), [("9", "6"), ("[-1, 2, 7, 3]", "[0, 2, 6, 3]")])
def test_a_new_op_folds(given, folded):
    text = CLIP.replace(
        "(%x: tensor<4xf32>) -> tensor<4xf32> {",
        f"() -> tensor<4xf32> {{ %x = arith.constant dense<{given}> : tensor<4xf32>",
    ).replace("f32", "i32")
    assert f"arith.constant dense<{folded}>" in after(text, "canonicalize")


@pytest.mark.parametrize("passes", ["merge-pads", "propagate-pads"])
def test_a_pad_crosses_a_new_op(passes):
    text = PADDED.replace("INNER", "9.0")
    result = after(text, passes)
    assert result.count("tensor.pad") == 1
    assert irtool.compare(text, result)


@pytest.mark.parametrize("passes", ["merge-pads", "propagate-pads"])
def test_pads_stay_apart_if_the_body_gives_another_value(passes):
    text = PADDED.replace("INNER", "5.0")
    result = after(text, passes)
    assert result.count("tensor.pad") == 2
    assert irtool.compare(text, result)


def test_guarded_division_follows_the_sign_of_the_type():
    signed = [7, -7, -128, 5], [2, 2, -1, 0], [3, -3, -128, -1], [1, -1, 0, 5]
    check_all_ways("bodies.divmod", "i8", np.int8, *signed)
    unsigned = [7, 249, 128, 5], [2, 2, 255, 0], [3, 124, 0, 255], [1, 1, 128, 5]
    check_all_ways("bodies.divmod", "ui8", np.uint8, *unsigned)


def test_poison_in_the_other_arm_does_no_harm():
    check_all_ways("bodies.shift", "i8", np.int8, [1, 1, 1], [3, 8, -1], [8, 0, 0])


def test_a_fault_in_the_other_arm_is_blamed_on_the_op():
    text = binary("bodies.trap", "tensor<2xi8>", constants=["1", "[1, 0]"])
    assert "bodies.trap" in after(text, "canonicalize")
    with pytest.raises(irtool.IRError, match=r"'bodies\.trap' op divides by zero"):
        irtool.evaluate(text)


def test_a_body_that_does_not_fit_the_types_is_not_used():
    text = binary("bodies.trap", "tensor<2xf32>", constants=["1.0", "2.0"])
    assert "bodies.trap" in after(text, "canonicalize")
    with pytest.raises(irtool.IRError, match=r"has a body in which 'arith\.divsi'"):
        irtool.evaluate(text)
    with pytest.raises(irtool.IRError, match="cannot be bufferized"):
        after(text, BUFFERIZE)


def test_complex_elements_are_pairs_of_floats():
    type = "tensor<2xcomplex<f32>>"
    constants = ["[(1.0, 2.0), (0.0, 1.0)]", "(3.0, -1.0)"]
    for name, expected in ("bodies.product", [5 + 5j, 1 + 3j]), ("stablehlo.add", [4 + 1j, 3]):
        text = binary(name, type, constants=constants)
        folded = after(text, "canonicalize")
        assert name not in folded
        assert run(text) == run(folded) == [expected]
        assert "complex.create" in after(text, BUFFERIZE)


@pytest.mark.parametrize(
    ("source", "target", "given", "expected"),
    [
        ("ui8", "f32", "200", 200),
        ("i8", "ui16", "-1", 65535),
        ("ui8", "i8", "200", -56),
        ("i1", "i32", "true", 1),
        ("f32", "ui8", "200.5", 200),
        ("bf16", "f16", "1.5", 1.5),
        ("ui8", "complex<f32>", "200", 200),
    ],
)
def test_convert_follows_the_signs(source, target, given, expected):
    text = f"""func.func @f() -> tensor<{target}> {{
      %x = stablehlo.constant dense<{given}> : tensor<{source}>
      %y = bodies.convert %x : tensor<{source}> to tensor<{target}>
      return %y : tensor<{target}>
    }}"""
    folded = after(text, "canonicalize")
    assert "convert" not in folded
    assert run(text) == run(folded) == [expected]


def test_stablehlo_add():
    check_all_ways("stablehlo.add", "f32", np.float32, [1.5, -2.0], [1.0, 0.5], [2.5, -1.5])
    check_all_ways("stablehlo.add", "ui8", np.uint8, [200, 1], [100, 200], [44, 201])
    check_all_ways("stablehlo.add", "i1", bool, [True, False], [True, False], [True, False])


def test_a_folded_op_gives_the_constant_of_its_dialect():
    for name, value in ("stablehlo.add", 7), ("own.subtract", 3):
        folded = after(binary(name, "tensor<2xi32>", constants="52"), "canonicalize")
        assert f"stablehlo.constant dense<{value}>" in folded


def test_a_decomposition_runs_and_bufferizes():
    text = CLIP.replace("clip %x to 6", "twice %x")
    on_buffers = after(text, BUFFERIZE)
    assert "arith.addf" in on_buffers
    assert irtool.compare(text, on_buffers)
    assert run(text, np.array([1, 2, 3, 4], np.float32)) == [[2, 4, 6, 8]]


def test_the_decomposition_of_stablehlo_pad_agrees_with_its_kernel():
    for size, low, high, gap in itertools.product((0, 3), (-4, -1, 2), (-3, 0, 1), (0, 2)):
        if (padded := low + size + max(size - 1, 0) * gap + high) < 0:
            continue
        source, result = f"tensor<2x{size}xi32>", f"tensor<3x{padded}xi32>"
        text = f"""func.func @f(%x: {source}, %fill: tensor<i32>) -> {result} {{
          %y = stablehlo.pad %x, %fill, low = [1, {low}], high = [0, {high}], interior = [0, {gap}]
            : ({source}, tensor<i32>) -> {result}
          return %y : {result}
        }}"""
        arrays = np.arange(2 * size, dtype=np.int32).reshape(2, size), np.int32(-1)
        assert run(after(text, BUFFERIZE), *arrays) == run(text, *arrays)
