"""Each clean-up keeps the meaning of random programs."""

import pytest
from support.equivalence import checked_passes
from support.generators.scalars import Expressions, Program

from irtool.driver.running import as_module
from irtool.syntax import print_op

CANONICALIZE = "canonicalize{test-convergence}"


def run(text, passes, **options):
    return print_op(checked_passes(text, f"builtin.module({passes})", **options))


@pytest.mark.parametrize(
    "style",
    [{"lanes": 64}, {"lanes": 64, "risky": True}, {"risky": True}],
    ids=["tensors", "tensors with poison", "scalars with divisions"],
)
def test_laws_of_arithmetic(style):
    may_be_undefined = "lanes" not in style
    before = after = 0
    for seed in range(15):
        text = Expressions(seed, **style).text()
        simpler = run(text, f"{CANONICALIZE},cse", trials=4, allow_unchecked=may_be_undefined)
        before, after = before + text.count("\n"), after + simpler.count("\n")
    assert after < 0.8 * before


@pytest.mark.parametrize(
    "passes",
    [
        CANONICALIZE,
        "canonicalize{test-convergence region-simplify=aggressive top-down=false}",
        "canonicalize{test-convergence region-simplify=disabled}",
        "cse",
        "symbol-dce",
        "inline{default-pipeline=''}",
        "loop-invariant-code-motion",
    ],
)
def test_programs_with_control_flow(passes):
    texts = [Program(seed).text() for seed in range(8)]
    changed = [run(text, passes, trials=4) != print_op(as_module(text)) for text in texts]
    assert any(changed)
