"""Random kernels give on PoCL what they give in irtool-run."""

from random import Random

from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl
from support.triton_kernels import PROGRAMS, kernel_arguments, random_kernel

SEEDS = {"num-warps=1 threads-per-warp=16": (4, 12, 25), "num-warps=4": (6, 19, 23)}


def case(seed):
    rng, name = Random(seed), f"k{seed}"
    return random_kernel(rng, name, steps=6), Launch(name, kernel_arguments(rng), (PROGRAMS,))


def test_tiles_smaller_and_larger_than_the_work_group():
    cases, programs = [], []
    for group, seeds in SEEDS.items():
        texts, launches = zip(*map(case, seeds), strict=True)
        cases += zip(texts, launches, strict=True)
        programs.append(compiled("".join(texts), launches, f"--convert-triton-to-llvm={group}"))
    results = [arrays for _, each in on_pocl(programs) for arrays in each]
    for (text, launch), arrays in zip(cases, results, strict=True):
        assert_as_interpreted(text, launch, arrays)
