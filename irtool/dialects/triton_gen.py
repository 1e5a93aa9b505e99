"""The attributes of Intel's `triton_gen` dialect that irtool writes or translates."""

OPENCL_KERNELS = "triton_gen.opencl_kernels"
"""A unit attribute: the function is listed in `!opencl.kernels`."""

MAX_WORK_GROUP_SIZE = "triton_gen.max_work_group_size"
