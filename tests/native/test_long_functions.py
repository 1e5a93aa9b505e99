"""A check runs natively what is too long to interpret."""

from importlib.util import find_spec

import pytest
from support.programs import require

from irtool.check.native import running
from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions, Limits

require(find_spec("llvmlite"), "llvmlite")

OPTIONS = CheckOptions(trials=3, limits=Limits(steps=1000))
MATMUL = """!m = tensor<64x64xf32>
func.func @f(%a: !m, %b: !m, %c: !m) -> !m {
  %r = linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m) -> !m
  return %r : !m
}"""
BACKWARD = """!m = tensor<64x64xf32>
func.func @f(%a: !m, %b: !m, %c: !m) -> !m {
  %r = affine.for %i = 0 to COUNT iter_args(%sum = %c) -> !m {
    %k = affine.apply affine_map<(i) -> (63 - i)>(%i)
    %x = tensor.extract_slice %a[0, %k] [64, 1] [1, 1] : !m to tensor<64x1xf32>
    %y = tensor.extract_slice %b[%k, 0] [1, 64] [1, 1] : !m to tensor<1x64xf32>
    %s = linalg.matmul ins(%x, %y : tensor<64x1xf32>, tensor<1x64xf32>) outs(%sum : !m) -> !m
    affine.yield %s : !m
  }
  return %r : !m
}"""


def test_another_order_of_a_sum_is_equal():
    report = str(compare(MATMUL, BACKWARD.replace("COUNT", "64"), OPTIONS))
    assert "@f: equal" in report and "run natively, where poison, races" in report


def test_a_missing_term_is_different():
    [finding] = compare(MATMUL, BACKWARD.replace("COUNT", "63"), OPTIONS).different
    assert "natively" in finding.detail and finding.inputs


def test_without_llvmlite_the_verdict_says_what_to_install(monkeypatch):
    monkeypatch.setattr(running, "find_spec", lambda name: None)
    [finding] = compare(MATMUL, BACKWARD.replace("COUNT", "63"), OPTIONS).not_checked
    assert "--max-steps" in finding.detail and "pip install '.[native]'" in finding.detail


EXTREME = """func.func @f(ARGUMENT) -> tensor<f32> {
  %unset = tensor.empty() : tensor<f32>
  %limit = arith.constant LIMIT : f32
  %set = tensor.insert %limit into %unset[] : tensor<f32>
  %r = affine.for %i = 0 to 4096 iter_args(%t = START) -> tensor<f32> {
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    %minus_x = arith.negf %x : f32
    %y = tensor.extract %t[] : tensor<f32>
    %m = arith.KIND %x, %y : f32
    %both = arith.KIND %minus_x, %m : f32
    %u = tensor.insert %both into %t[] : tensor<f32>
    affine.yield %u : tensor<f32>
  }
  return %r : tensor<f32>
}"""


@pytest.mark.parametrize("argument", ["", "%unused: f32"])
@pytest.mark.parametrize(
    ("kind", "limit"), [("minimumf", "0x7F800000"), ("maximumf", "0xFF800000")]
)
def test_a_reduction_that_loses_its_initial_value_is_different(kind, limit, argument):
    text = EXTREME.replace("KIND", kind).replace("LIMIT", limit).replace("ARGUMENT", argument)
    sound, faulty = (text.replace("START", start) for start in ("%set", "%unset"))
    [finding] = compare(sound, faulty, OPTIONS).different
    assert "natively" in finding.detail
    assert not compare(faulty, sound, OPTIONS).different


COUNTER = """memref.global @g : memref<i32> = dense<7>
func.func @f() {
  %g = memref.get_global @g : memref<i32>
  %start = START
  %r = affine.for %i = 0 to 500000 iter_args(%sum = %start) -> i32 {
    %next = arith.addi %sum, %start : i32
    affine.yield %next : i32
  }
  memref.store %r, %g[] : memref<i32>
  return
}"""
LOADS = COUNTER.replace("START", "memref.load %g[] : memref<i32>")


def test_a_global_that_is_taken_for_its_initial_value_is_different():
    folded = COUNTER.replace("START", "arith.constant 7 : i32")
    [finding] = compare(LOADS, folded, OPTIONS).different
    assert "once its globals have been written (run natively" in finding.detail


def test_both_versions_find_the_same_in_their_globals():
    report = str(compare(LOADS, LOADS.replace("%sum, %start", "%start, %sum"), OPTIONS))
    assert "@f: equal" in report and "run natively" in report
