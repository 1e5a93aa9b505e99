"""Each clean-up keeps the meaning of random programs."""

from functools import partial

import pytest
from support.generators.scalars import Expressions, Program
from support.random_programs import check_programs, same_results

from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions

CANONICALIZE = "canonicalize{test-convergence}"


@pytest.mark.parametrize(
    "style",
    [{"lanes": 64}, {"lanes": 64, "risky": True}, {"risky": True}],
    ids=["tensors", "tensors with poison", "scalars with divisions"],
)
def test_laws_of_arithmetic(style):
    generator = partial(Expressions, **style)
    check = partial(same_results, passes=f"{CANONICALIZE},cse", trials=4)
    # A division may leave no input on which a program is defined.
    outcomes = check_programs(generator, check, count=15, changed=1, checked=0.9)
    before = sum(generator(seed).text.count("\n") for seed in range(len(outcomes)))
    assert sum(outcome.after.count("\n") for outcome in outcomes) < 0.8 * before


@pytest.mark.parametrize(
    "passes",
    [
        CANONICALIZE,
        "canonicalize{test-convergence region-simplify=aggressive top-down=false}",
        "canonicalize{test-convergence region-simplify=disabled}",
        "cse",
        "inline{default-pipeline=''}",
        "loop-invariant-code-motion",
    ],
)
def test_programs_with_control_flow(passes):
    check = partial(same_results, passes=passes, trials=4)
    check_programs(Program, check, count=8, changed=0.85, checked=0.85)


class WithDeadCaller(Program):
    def write(self):
        super().write()
        self.write_function("@dead")


def test_removing_dead_functions():
    def check(program):
        outcome = same_results(program, "symbol-dce")
        assert "@dead" not in outcome.after
        # No function that is left has changed, so the pass's own check ran none.
        report = compare(program.text, outcome.after, CheckOptions(trials=4), entry="main")
        assert not report.different, report
        return outcome._replace(is_checked=bool(report))

    check_programs(WithDeadCaller, check, count=4, changed=1, checked=1)
