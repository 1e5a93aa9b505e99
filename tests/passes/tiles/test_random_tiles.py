"""Tiling, vectorization and hoisting keep every bit of random structured ops."""

from functools import partial
from random import Random

import pytest
from support.generators.structured import StructuredOps
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results

import irtool
from irtool.driver.running import as_module
from irtool.syntax import print_op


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

    outcomes = check_programs(StructuredOps, check, count=12, changed=0.5, checked=0.9)
    assert_mlir_opt_accepts(outcomes)


def test_vectorization():
    check = partial(same_results, passes="linalg-vectorize", trials=2)
    static = partial(StructuredOps, dynamic=0)
    assert_mlir_opt_accepts(check_programs(static, check, count=20, changed=0.7, checked=0.9))


class Accumulations(StructuredOps):
    """Loops over the last dimension, which read and write back a tile of the result."""

    def __init__(self, seed):
        super().__init__(seed, sizes=(2, 3, 4), dynamic=0.1)

    def kept_loops(self, every):
        return self.some(every[:-1])

    def write(self):
        super().write()
        passes = "linalg-tile{tile-sizes=2,0,1},linalg-vectorize,canonicalize"
        module = as_module("\n".join(self.definitions))
        irtool.run_passes(module, f"builtin.module({passes},loop-invariant-code-motion)")
        self.definitions = [print_op(module)]


def test_hoisting():
    check = partial(same_results, passes="hoist-accumulators", trials=2)
    check_programs(Accumulations, check, count=12, changed=0.4, checked=0.9)
