"""What ops state about their laws, sizes and uniform elements reaches the passes."""

import pytest

from irtool.analysis.constants.scalars import uniform_element
from irtool.analysis.sizes import size_of, stated_size
from irtool.driver.running import as_module
from irtool.ir.algebra import Algebraic, Element
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Operand, Result
from irtool.ir.sizes import Extent, Formula, KeepsShape
from irtool.ir.traits import Pure
from irtool.ir.uniform import CopiesElements

ARGS = "%t: tensor<?x?xf32>, %m: memref<?x?xf32>, %n: index, %x: f32"
T = "tensor<?x?xf32>"


def last_result(body):
    block = as_module(f"func.func @f({ARGS}) {{\n{body}\nreturn\n}}").walk()[1].regions[0].entry
    return block.last.prev.results[0], block.args


def test_sizes_that_take_arithmetic():
    padded, (t, _, n, _) = last_result(f"""
        %0 = tensor.pad %t low[1, 2] high[%n, -2] {{
        ^bb0(%i: index, %j: index):
          tensor.yield %x : f32
        }} : {T} to {T}""")
    assert stated_size(padded, 0) == Formula("add", (Extent(t, 0), n, 1))
    assert [size_of(padded, dim) for dim in (0, 1)] == [Extent(padded, 0), Extent(t, 1)]

    joined, (t, *_) = last_result(f"%0 = tensor.concat dim(1) %t, %t : ({T}, {T}) -> {T}")
    assert stated_size(joined, 0) == Extent(t, 0)
    assert stated_size(joined, 1) == Formula("add", (Extent(t, 1), Extent(t, 1)))

    flat, (t, *_) = last_result(f"%0 = tensor.collapse_shape %t [[0, 1]] : {T} into tensor<?xf32>")
    assert stated_size(flat, 0) == Formula("mul", (Extent(t, 0), Extent(t, 1)))


def generic(source, type, out_map="(i, j)", body="linalg.yield %a : f32", second="parallel"):
    return f"""
        %s = tensor.splat %x[%n, %n] : {T}
        %0 = linalg.generic {{
          indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> {out_map}>],
          iterator_types = ["parallel", "{second}"]}} ins({source} : {type}) outs(%t : {T}) {{
        ^bb0(%a: f32, %b: f32):
          {body}
        }} -> {T}"""


def generate(body):
    return f"%0 = tensor.generate %n {{\n^bb0(%i: index):\n{body}\n}} : tensor<?xf32>"


@pytest.mark.parametrize(
    "body",
    [
        generic("%s", T),
        generate("tensor.yield %x : f32"),
        f"""%0 = linalg.fill ins(%x : f32) outs(%t : {T}) -> {T}
            %1 = tensor.extract_slice %0[0, 0] [2, 2] [1, 1] : {T} to tensor<2x2xf32>""",
    ],
)
def test_uniform_tensors(body):
    value, (*_, x) = last_result(body)
    assert uniform_element(value) is x


@pytest.mark.parametrize(
    "body",
    [
        generic("%t", T),
        generic("%s", T, "(i, i)", second="reduction"),
        generic("%s", T, body="%c = arith.addf %a, %b : f32\nlinalg.yield %c : f32"),
        generate("%v = memref.load %m[%i, %i] : memref<?x?xf32>\ntensor.yield %v : f32"),
        f"""%0 = tensor.splat %x[%n, %n] : {T}
            %1 = tensor.bitcast %0 : {T} to tensor<?x?xi32>""",
    ],
)
def test_other_tensors(body):
    assert uniform_element(last_result(body)[0]) is None


def test_a_constant_in_a_body_is_given_as_a_number():
    value, _ = last_result(generate("%c = arith.constant 2.0 : f32\ntensor.yield %c : f32"))
    assert uniform_element(value).value == 2.0


def test_the_ops_of_a_plugin_need_no_patterns(irtool, plugin_entries):
    class Power(Algebraic, Pure, name="lawful.power"):
        lhs, rhs, result = Operand(ANY_TYPE), Operand(ANY_TYPE), Result(ANY_TYPE)
        identity = (Element(1),)
        absorbing = (Element(1, "left"),)

    class Shuffle(CopiesElements, KeepsShape, Pure, name="lawful.shuffle"):
        source, result = Operand(ANY_TYPE), Result(ANY_TYPE)

    text = """
      func.func @f(%x: i8, %n: index) -> (i8, i8, i8, i8, index) {
        %c0 = arith.constant 0 : index
        %zero = arith.constant 0 : i8
        %one = arith.constant 1 : i8
        %a = "lawful.power"(%x, %one) : (i8, i8) -> i8
        %b = "lawful.power"(%one, %x) : (i8, i8) -> i8
        %c = "lawful.power"(%zero, %x) : (i8, i8) -> i8
        %t = tensor.splat %x[%n] : tensor<?xi8>
        %u = "lawful.shuffle"(%t) : (tensor<?xi8>) -> tensor<?xi8>
        %e = tensor.extract %u[%c0] : tensor<?xi8>
        %d = tensor.dim %u, %c0 : tensor<?xi8>
        return %a, %b, %c, %e, %d : i8, i8, i8, i8, index
      }"""
    assert "return %arg0, %c1_i8, %0, %arg0, %arg1 :" in irtool(text, "--canonicalize").stdout
