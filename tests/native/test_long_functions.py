"""A check runs natively what is too long to interpret."""

from importlib.util import find_spec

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
