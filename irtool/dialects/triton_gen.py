"""The attributes of Intel's `triton_gen` dialect that irtool writes or translates."""

from __future__ import annotations

from irtool.dialects import llvm
from irtool.ir.attributes import UNIT
from irtool.ir.core import Operation

OPENCL_KERNELS = "triton_gen.opencl_kernels"
"""A unit attribute: the function is listed in `!opencl.kernels`."""

MAX_WORK_GROUP_SIZE = "triton_gen.max_work_group_size"

MARKED = f"has '{OPENCL_KERNELS}'"


def marked_kernel(op: Operation) -> llvm.Func:
    """An op with `OPENCL_KERNELS`, as the kernel that it must be."""
    if not isinstance(op, llvm.Func):
        raise op.error(f"{MARKED}, which only an 'llvm.func' may have")
    if not op.body.blocks:
        raise op.error(f"{MARKED}, so it needs a body")
    if op.convention.case != "spir_kernelcc":
        raise op.error(f"{MARKED}, so it must be spir_kernelcc")
    if op.attrs[OPENCL_KERNELS] is not UNIT:
        raise op.error(f"{MARKED}, which takes no value")
    return op
