"""A GPU only approximates the f32 quotients and square roots of a kernel."""

import pytest

from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions

KERNEL = """
tt.func public @k(%x: $, %y: $, %out: !tt.ptr<$>, %other: !tt.ptr<$>) {
  BODY
  tt.store %out, %r : !tt.ptr<$>
  tt.return
}
"""
BESIDE = "%q = arith.divf %y, %x : $ tt.store %other, %q : !tt.ptr<$> "
PRECISE, DIVIDE = "%r = tt.precise_divf %x, %y : $", "%r = arith.divf %x, %y : $"
ROOT, PRECISE_ROOT = "%r = math.sqrt %x : $", "%r = tt.precise_sqrt %x : $"
BRANCH = """
  %c = arith.cmpf olt, %r, %x : $
  scf.if %c { tt.store %other, %y : !tt.ptr<$> }
"""
LOOP = """
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = arith.constant 600 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> $ : i32 {
    %q = OP %y, %a : $
    scf.yield %q : $
  }
"""


def finding(before, after, type="f32", **options):
    texts = (KERNEL.replace("BODY", body).replace("$", type) for body in (before, after))
    (only,) = compare(*texts, CheckOptions(**{"trials": 4, "no_alias": True, **options})).findings
    return only


@pytest.mark.parametrize(
    ("exact", "approximate"),
    [
        (PRECISE, DIVIDE),
        (PRECISE, "%r = tt.approx_divf %x, %y : $"),
        (PRECISE_ROOT, ROOT),
        (BESIDE + PRECISE, BESIDE + DIVIDE),
        (PRECISE + BRANCH, DIVIDE + BRANCH),
        (LOOP.replace("OP", "tt.precise_divf"), LOOP.replace("OP", "arith.divf")),
    ],
    ids=["divf", "approx_divf", "sqrt", "beside another", "in a branch", "in a hot loop"],
)
def test_an_exact_op_may_not_become_approximate(exact, approximate):
    found = finding(exact, approximate)
    assert found.verdict == "different"
    assert "now depends on an approximate division or square root" in found.detail
    assert finding(approximate, exact).verdict == "equal"


def test_doubles_are_exact():
    assert finding(PRECISE, DIVIDE, "f64").verdict == "equal"


def test_an_approximation_may_be_repeated():
    again = "%unused = arith.divf %y, %x : $ "
    assert finding(BESIDE + PRECISE, BESIDE + again + PRECISE).verdict == "equal"
    assert finding(DIVIDE + BRANCH, again + DIVIDE + BRANCH).verdict == "equal"


def test_an_approximate_root_is_not_proved_exact():
    four = "%four = arith.constant 4.0 : $ "
    exact, approximate = (four + op.replace("%x", "%four") for op in (PRECISE_ROOT, ROOT))
    two = "%r = arith.constant 2.0 : $"
    assert finding(two, exact, trials=0, proof_budget=2_000_000).is_proved
    assert not finding(two, approximate, trials=0, proof_budget=2_000_000).is_proved
