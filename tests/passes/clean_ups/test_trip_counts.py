"""What `--canonicalize` concludes from the bounds of a loop, and the sizes of a basis, is true."""

from itertools import product

import pytest
from support.equivalence import checked_passes, passes_and_report

from irtool.driver.running import as_module

PIPELINE = "builtin.module(canonicalize{test-convergence})"


def loops(sign, bounds):
    """Each loop gives its last counter, and whether it ran."""
    lines = [f"%c{n} = arith.constant {n} : i2" for n in range(4)]
    for n, flag in product(range(4), ("nsw", "nuw")):
        lines.append(f"%{flag}{n} = arith.addi %a, %c{n} overflow<{flag}> : i2")
    for n, (lower, upper, step) in enumerate(bounds):
        lines.append(
            f"""%last{n}, %ran{n} = scf.for {sign} %i = {lower} to {upper} step {step}
                iter_args(%x = %a, %y = %c0) -> (i2, i2) : i2 {{ scf.yield %i, %c1 : i2, i2 }}"""
        )
    names = ", ".join(f"%last{n}, %ran{n}" for n in range(len(bounds)))
    types = ", ".join(["i2"] * 2 * len(bounds))
    body = "\n".join(lines)
    return f"func.func @main(%a: i2) -> ({types}) {{\n{body}\nreturn {names} : {types} }}"


@pytest.mark.parametrize(("sign", "steps"), [("", ["%c1"]), ("unsigned", ["%c1", "%c2", "%c3"])])
def test_all_constant_bounds(sign, steps):
    constants = [f"%c{n}" for n in range(4)]
    checked_passes(loops(sign, list(product(constants, constants, steps))), PIPELINE)


@pytest.mark.parametrize("sign", ["", "unsigned"])
def test_bounds_a_constant_apart(sign):
    reports = []
    for flag, n in product(("nsw", "nuw"), range(1, 4)):
        bounds = [("%a", f"%{flag}{n}", "%c1"), (f"%{flag}{n}", "%a", "%c1")]
        # With the wrong flag, a sum may be poison for every argument that lets a loop run.
        reports.append(passes_and_report(as_module(loops(sign, bounds)), PIPELINE, trials=16))
    assert sum(map(bool, reports)) >= (6 if sign else 2)


def test_a_position_that_overflows_is_poison():
    text = """func.func @main(%digit: i1) -> index {
      %huge = arith.constant 9223372036854775807 : index
      %low = arith.index_castui %digit : i1 to index
      %position = affine.linearize_index disjoint [%huge, %low] by (3) : index
      %parts:2 = affine.delinearize_index %position into (3) : index, index
      return %parts#0 : index
    }"""
    (finding,) = passes_and_report(as_module(text), PIPELINE).findings
    assert "the original gives only poison" in finding.detail
