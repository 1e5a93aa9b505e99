"""`-O2` and the passes that choose its tiles keep every bit, and take linear time."""

from functools import partial

from support.generators.structured import StructuredOps
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results

from irtool.passes.pipelines import optimizing_steps

TINY_TARGET = "vector-bits=128 vector-registers=8 cache-bytes=16 min-points=0"


def o2(target=""):
    steps = optimizing_steps(target, is_exact=True)
    return ",".join(f"{name}{{{options}}}" if options else name for name, options in steps)


def test_register_tiles():
    programs = partial(StructuredOps, sizes=(1, 2, 3, 4, 6, 9, 17), dynamic=0.15)
    check = partial(same_results, passes=f"linalg-tile-registers{{{TINY_TARGET}}}", trials=1)
    assert_mlir_opt_accepts(check_programs(programs, check, count=25, changed=0.5, checked=0.9))


class Chains(StructuredOps):
    """Most ops have a loop over the same rows."""

    def __init__(self, seed):
        super().__init__(seed, loops=2, sizes=(1, 5, 19, 35), dynamic=0)

    def write(self):
        self.function([self.structured() for _ in range(4)][-1:])


def test_chains():
    check = partial(same_results, passes="linalg-tile-chains{cache-bytes=64}", trials=1)
    assert_mlir_opt_accepts(check_programs(Chains, check, count=30, changed=0.15, checked=0.9))


def test_whole_pipeline():
    check = partial(same_results, passes=o2(TINY_TARGET), trials=1)
    assert_mlir_opt_accepts(check_programs(StructuredOps, check, count=6, changed=0.9, checked=0.8))
