"""Runs Triton's softmax on this machine's OpenCL device.

It needs `pip install '.[opencl]'`, run in a clone of irtool.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def irtool(text, flag):
    command = [sys.executable, "-m", "irtool", flag]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def spirv_device():
    try:
        devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    except cl.Error:
        devices = []
    usable = [device for device in devices if "cl_khr_il_program" in device.extensions.split()]
    return usable[0] if usable else sys.exit("error: no OpenCL device here takes SPIR-V")


device = spirv_device()
lowered = irtool(Path(__file__).with_name("softmax.ttir").read_bytes(), "--convert-triton-to-llvm")
items = int(re.search(rb"reqd_work_group_size = array<i32: (\d+)", lowered)[1])
local_memory = cl.LocalMemory(int(re.search(rb"ttg.shared = (\d+)", lowered)[1]))

context = cl.Context([device])
queue = cl.CommandQueue(context)
softmax = cl.Program(context, irtool(lowered, "--emit=spirv")).build().softmax

rows, columns = 8, 781
x = np.random.default_rng(0).normal(size=(rows, columns)).astype(np.float32)
result = np.empty_like(x)
source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
target = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, result.nbytes)
softmax(queue, (rows * items,), (items,), source, target, np.int32(columns), local_memory)
cl.enqueue_copy(queue, result, target)

error = np.abs(result - np.exp(x) / np.exp(x).sum(1, keepdims=True)).max()
print(f"softmax of {rows}x{columns} on {device.name}: differs from NumPy by at most {error:.1e}")
