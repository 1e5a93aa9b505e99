"""A script that runs kernels: a pickled request on stdin, the pickled answer on stdout.

OpenCL's compilers crash rather than report, so they get a process of their own.
"""

import pickle
import resource
import sys

import numpy as np
import pyopencl as cl


def build(context, binary):
    if not isinstance(binary, str):
        return cl.Program(context, binary).build()
    import llvmlite.binding as llvm

    bitcode = llvm.parse_assembly(binary).as_bitcode()
    return cl.Program(context, context.devices, [bitcode]).build("-x spir -spir-std=1.2")


def launch(queue, program, name, arguments, grid, items, local_bytes):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    arrays = {n: each for n, each in enumerate(arguments) if isinstance(each, np.ndarray)}
    buffers = {n: cl.Buffer(queue.context, flags, hostbuf=array) for n, array in arrays.items()}
    passed = [buffers.get(n, each) for n, each in enumerate(arguments)]
    kernel = cl.Kernel(program, name)
    if kernel.num_args > len(passed):
        passed.append(cl.LocalMemory(local_bytes))
    kernel(queue, (grid[0] * items, *grid[1:]), (items, 1, 1)[: len(grid)], *passed)
    results = {n: np.empty_like(array) for n, array in arrays.items()}
    for n, result in results.items():
        cl.enqueue_copy(queue, result, buffers[n])
    return results


def main():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    version, programs = pickle.load(sys.stdin.buffer)
    [platform] = [each for each in cl.get_platforms() if f"PoCL {version}." in each.version]
    context = cl.Context(platform.get_devices()[:1])
    queue, answers = cl.CommandQueue(context), []
    for binary, launches in programs:
        program = build(context, binary)
        names = [name for name in program.kernel_names.split(";") if name]
        answers.append((names, [launch(queue, program, *each) for each in launches]))
    pickle.dump(answers, sys.stdout.buffer)


if __name__ == "__main__":
    main()
