"""Bodies that run for many points at once, and bits that are read as another type."""

import pytest

from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.interp.options import CheckOptions


def main(body, type, before=""):
    return f"{before} func.func @main() -> {type} {{ {body} \n return %r : {type} }}"


def result(*program):
    return run(main(*program)).results[0].array.tolist()


def test_a_body_on_tensors_of_rank_0_may_branch():
    body = """
    %x = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0]]> : tensor<2x2xf32>
    %z = stablehlo.constant dense<0.0> : tensor<f32>
    %r = "stablehlo.reduce"(%x, %z) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %term = tensor.extract %b[] : tensor<f32>
      %zero = arith.constant 0.0 : f32
      %is_positive = arith.cmpf ogt, %term, %zero : f32
      %s = scf.if %is_positive -> tensor<f32> {
        %sum = stablehlo.add %a, %b : tensor<f32>
        scf.yield %sum : tensor<f32>
      } else {
        scf.yield %a : tensor<f32>
      }
      stablehlo.return %s : tensor<f32>
    }) {dimensions = array<i64: 1>} : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>"""
    assert result(body, "tensor<2xf32>") == [3, 3]


READ = """
    %first = arith.constant 0 : index
    %same = memref.get_global @g : memref<1xi32>
    %v = memref.load %same[%first] : memref<1xi32>"""


@pytest.mark.parametrize("read", [READ, "%v = func.call @read() : () -> i32"], ids=["name", "call"])
def test_a_body_sees_its_writes_to_a_global(read):
    before = f"""memref.global @g : memref<1xi32> = dense<1>
    func.func private @read() -> i32 {{ {READ} \n return %v : i32 }}"""
    body = f"""
    %g = memref.get_global @g : memref<1xi32>
    %in = memref.alloc() : memref<1x3xi32>
    linalg.generic {{
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]
    }} ins(%in : memref<1x3xi32>) outs(%g : memref<1xi32>) {{
    ^bb0(%a: i32, %b: i32):
      {read}
      %doubled = arith.addi %v, %b : i32
      linalg.yield %doubled : i32
    }}
    %c0 = arith.constant 0 : index
    %r = memref.load %g[%c0] : memref<1xi32>"""
    assert result(body, "i32", before) == 8


def test_the_position_in_an_llvm_vector_is_unsigned():
    body = """
    %v = arith.constant dense<[5, 6, 7, 8]> : vector<4xi32>
    %i = arith.constant 3 : i2
    %r = llvm.extractelement %v[%i : i2] : vector<4xi32>"""
    assert result(body, "i32") == 8


@pytest.mark.parametrize("type", ["vector<1xi32>", "vector<2xi16>"])
def test_the_bits_of_a_nan_in_a_vector_are_open(type):
    def verdict(*numbers):
        cast = f"%r = vector.bitcast %x : vector<1xf32> to {type}"
        texts = (
            main(f"%x = arith.constant dense<{n}> : vector<1xf32> {cast}", type) for n in numbers
        )
        return compare(*texts, CheckOptions()).findings[0].verdict

    assert verdict("0x7FC00000", "0xFFC00000") != "different"
    assert verdict("1.0", "-1.0") == "different"


def test_wide_integers_are_split_and_joined():
    body = """
    %x = arith.constant dense<[1, 2, 3, -1]> : vector<4xi64>
    %wide = vector.bitcast %x : vector<4xi64> to vector<2xi128>
    %r = vector.bitcast %wide : vector<2xi128> to vector<8xi32>"""
    assert result(body, "vector<8xi32>") == [1, 0, 2, 0, 3, 0, -1, -1]
