"""The clean-ups keep the meaning of random nests of scf and affine ops."""

from functools import partial

import pytest
from support.generators.loop_nests import Nest
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results

from irtool.driver.running import as_module

PIPELINE = "canonicalize{test-convergence},cse,loop-invariant-code-motion"
DIALECTS = [("scf",), ("affine",), ("scf", "affine")]


@pytest.mark.parametrize("dialects", DIALECTS, ids="+".join)
def test_meaning_is_kept(dialects):
    def check(program):
        outcome = same_results(program, PIPELINE)
        sizes.append([len(as_module(text).walk()) for text in (program.text, outcome.after)])
        return outcome

    sizes = []
    # A broken `disjoint` or `nsw` may leave no input on which a program is defined.
    check_programs(partial(Nest, kinds=dialects), check, count=25, changed=0.95, checked=0.9)
    before, after = map(sum, zip(*sizes, strict=True))
    assert after < 0.6 * before


def test_bottom_up_order_keeps_the_meaning_and_suits_mlir_opt():
    check = partial(same_results, passes="canonicalize{top-down=false}", trials=2)
    assert_mlir_opt_accepts(
        check_programs(Nest, check, count=30, first=100, changed=0.95, checked=0.9)
    )
