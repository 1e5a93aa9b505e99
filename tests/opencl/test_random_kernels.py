"""Random kernels give on PoCL what they give in irtool-run."""

from random import Random

from support.generators import branching_kernels
from support.generators.triton_kernels import PROGRAMS, kernel_arguments, random_kernel
from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl


def case(seed):
    rng, name = Random(seed), f"k{seed}"
    return random_kernel(rng, name, steps=6), Launch(name, kernel_arguments(rng), (PROGRAMS,))


def branching_case(seed):
    text, memory = branching_kernels.branching_kernel(seed)
    return text, Launch(f"k{seed}", [memory], (branching_kernels.PROGRAMS,))


# With their masks as branches in place, PoCL 7.1 gets each of these wrong.
BRANCHING = (171, 196, 197)
GROUPS = {
    "num-warps=1 threads-per-warp=16": [*map(case, (4, 12)), *map(branching_case, BRANCHING)],
    "num-warps=4": [*map(case, (6, 19, 23))],
}


def test_tiles_smaller_and_larger_than_the_work_group():
    cases, programs = [], []
    for group, members in GROUPS.items():
        texts, launches = zip(*members, strict=True)
        cases += zip(texts, launches, strict=True)
        programs.append(compiled("".join(texts), launches, f"--convert-triton-to-llvm={group}"))
    results = [arrays for _, each in on_pocl(programs) for arrays in each]
    for (text, launch), arrays in zip(cases, results, strict=True):
        assert_as_interpreted(text, launch, arrays)
