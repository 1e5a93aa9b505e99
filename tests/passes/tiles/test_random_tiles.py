"""Tiling, vectorization and hoisting keep every bit of random structured ops."""

from functools import partial
from random import Random

import pytest

from support.generators.structured import StructuredOps
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results


def tiling(program, more):
    random = Random(program.seed)
    sizes = [random.choice([0, 1, 2, 3, 4]) for _ in range(2)] + [random.choice([1, 2])]
    random.shuffle(sizes)
    if "forall" not in more and random.random() < 0.4:
        more += f" interchange={','.join(map(str, random.sample(range(3), 3)))}"
    return f"linalg-tile{{tile-sizes={','.join(map(str, sizes))} {more}}}"


@pytest.mark.parametrize(
    "options", ["remainder=peel", "remainder=pad fuse-producers", "forall fuse-producers"]
)
def test_tiling(options):
    def check(program):
        return same_results(program, tiling(program, options), trials=2)

    outcomes = check_programs(StructuredOps, check, count=20, changed=0.5, checked=0.9)
    assert_mlir_opt_accepts(outcomes)


def test_vectorization():
    check = partial(same_results, passes="linalg-vectorize", trials=2)
    static = partial(StructuredOps, dynamic=0)
    assert_mlir_opt_accepts(check_programs(static, check, count=30, changed=0.7, checked=0.9))


def test_hoisting():
    def check(program):
        steps = "canonicalize,linalg-vectorize,canonicalize,loop-invariant-code-motion"
        tile = "linalg-tile{tile-sizes=2,1,1 remainder=peel}"
        before = same_results(program, f"{tile},{steps}", trials=1).after
        program.text, original = before, program.text
        try:
            return same_results(program, "hoist-accumulators", trials=2)
        finally:
            program.text = original

    check_programs(partial(StructuredOps, dynamic=0.1), check, count=15, changed=0.15, checked=0.9)
