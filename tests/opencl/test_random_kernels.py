"""Random kernels give on PoCL what they give in irtool-run."""

from random import Random

import pytest
from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl
from support.triton_kernels import PROGRAMS, kernel_arguments, random_kernel


@pytest.mark.parametrize(
    ("group", "seeds"),
    [("num-warps=1 threads-per-warp=16", (4, 12, 25)), ("num-warps=4", (6, 19, 23))],
)
def test_tiles_smaller_and_larger_than_the_work_group(group, seeds):
    texts, launches = [], []
    for seed in seeds:
        rng = Random(seed)
        texts.append(random_kernel(rng, f"k{seed}", steps=6))
        launches.append(Launch(f"k{seed}", kernel_arguments(rng), (PROGRAMS,)))
    program = compiled("".join(texts), launches, f"--convert-triton-to-llvm={group}")
    [(_, results)] = on_pocl([program])
    for text, launch, arrays in zip(texts, launches, results, strict=True):
        assert_as_interpreted(text, launch, arrays)
