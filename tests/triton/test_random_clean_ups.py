"""The clean-up passes keep what random kernels leave in memory."""

from support import run_irtool
from support.generators.triton_kernels import WideKernel
from support.opencl import Launch, assert_as_interpreted, interpreted
from support.random_programs import check_programs, compared_otherwise


def same_memory(kernel):
    flags = "--inline", "--canonicalize", "--cse", "--loop-invariant-code-motion"
    after = run_irtool(kernel.text, *flags).stdout
    launch = Launch(f"k{kernel.seed}", kernel.inputs(), (kernel.PROGRAMS,))
    memory = interpreted(after, launch)
    assert all(result.undefined is None for result in memory.values())
    assert_as_interpreted(kernel.text, launch, {n: result.array for n, result in memory.items()})
    return compared_otherwise(kernel, after)


def test_clean_ups():
    check_programs(WideKernel, same_memory, count=12, changed=0.9, checked=1)
