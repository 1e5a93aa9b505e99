"""Random kernels give on PoCL what they give in irtool-run."""

from functools import partial

from support.generators.branching_kernels import BranchingKernel
from support.generators.triton_kernels import Kernel, WideKernel
from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl
from support.random_programs import check_program

# With their masks as branches in place, PoCL 7.1 gets each of these wrong.
BRANCHING = (171, 196, 197)
GROUPS = {
    "num-warps=1 threads-per-warp=16": [*map(Kernel, (4, 12)), *map(BranchingKernel, BRANCHING)],
    "num-warps=4": [*map(Kernel, (6, 19, 23))],
    "num-warps=1": [*map(WideKernel, (1, 2, 3))],
}


def launch(kernel):
    return Launch(f"k{kernel.seed}", kernel.inputs(), (kernel.PROGRAMS,))


def agrees(kernel, arrays):
    assert_as_interpreted(kernel.text, launch(kernel), arrays)


def test_tiles_smaller_and_larger_than_the_work_group():
    """PoCL is slow to build, so a few chosen kernels are built together. Each must be checked."""
    programs = []
    for group, kernels in GROUPS.items():
        text, launches = "".join(each.text for each in kernels), list(map(launch, kernels))
        programs.append(compiled(text, launches, f"--convert-triton-to-llvm={group}"))
    for kernels, (_, results) in zip(GROUPS.values(), on_pocl(programs), strict=True):
        for kernel, arrays in zip(kernels, results, strict=True):
            check_program(kernel, partial(agrees, arrays=arrays))
