"""The clean-ups keep the meaning of random nests of scf and affine ops."""

import pytest
from support.command import run_irtool
from support.equivalence import checked_passes
from support.generators.loop_nests import Nest
from support.programs import run_mlir_opt

from irtool.driver.running import as_module

PIPELINE = "builtin.module(canonicalize{test-convergence},cse,loop-invariant-code-motion)"
DIALECTS = [("scf",), ("affine",), ("scf", "affine")]


@pytest.mark.parametrize("dialects", DIALECTS, ids="+".join)
def test_meaning_is_kept(dialects):
    before = after = 0
    for seed in range(25):
        text = Nest(seed, dialects).text
        # A broken `disjoint` or `nsw` may leave no input on which a program is defined.
        module = checked_passes(text, PIPELINE, seed=seed, allow_unchecked=True)
        before, after = before + len(as_module(text).walk()), after + len(module.walk())
    assert after < 0.6 * before


def test_mlir_opt_accepts_the_results():
    text = "\n// -----\n".join(Nest(seed).text for seed in range(100, 160))
    after = run_irtool(text, "--split-input-file", "--canonicalize=top-down=false").stdout
    assert run_mlir_opt(after, "--split-input-file").stdout.count("func.func") == 60
