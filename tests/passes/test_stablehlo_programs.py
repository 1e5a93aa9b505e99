"""The passes on random StableHLO programs."""

import re

import pytest
from support.generators.stablehlo import StableHlo, StableHloLoops, StableHloPads, StableHloShapes
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results


def test_legalizing_keeps_the_results_and_leaves_only_core_ops():
    def check(program):
        outcome = same_results(program, "stablehlo-legalize-to-linalg", trials=3)
        assert "stablehlo" not in outcome.after
        return outcome

    assert_mlir_opt_accepts(check_programs(StableHlo, check, count=12, changed=0.9, checked=0.9))


@pytest.mark.parametrize(
    ("generator", "passes", "changed"),
    [
        (StableHlo, "inline,canonicalize,cse,symbol-dce", 0.9),
        (StableHloLoops, "loop-invariant-code-motion", 0.4),
        (StableHloShapes, "canonicalize{test-convergence}", 0.9),
        (StableHloPads, "merge-pads", 0.8),
        (StableHloPads, "propagate-pads", 0.8),
    ],
)
def test_a_pass_keeps_the_results_and_the_dialect(generator, passes, changed):
    def check(program):
        outcome = same_results(program, passes, trials=3)
        assert not re.search(r"\b(tensor|arith|builtin|linalg)\.", outcome.after)
        return outcome

    check_programs(generator, check, count=10, changed=changed, checked=0.9)
