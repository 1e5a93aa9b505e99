"""`python -m benchmarks.engines ENGINE FILE`: compiles one StableHLO program, and times its calls.

It prints milliseconds of CPU time for a call, the bytes by which the calls raised the resident
memory at its peak, and the sum of the magnitudes of the results.
"""

from __future__ import annotations

import ctypes
import gc
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.llvm import LOWERING, find_runner
from benchmarks.tools import IRTOOL, MLIR_OPT, find

Arrays = Sequence[NDArray[np.float32]]
Call = Callable[[], Sequence[Any]]
"""Runs the program. NumPy can view each result, which is valid until the next call."""

_CALLS = 30
_LIBC = ctypes.CDLL(None)
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_VECTOR_LOWERING = [
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf=full-unroll",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-vector-to-llvm",
    "--llvm-request-c-wrappers",
]


def _pipe(tool: str | Path, flags: Sequence[str], text: bytes) -> bytes:
    command = [find(str(tool)) or tool, *flags]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def _shapes(text: str) -> list[list[tuple[int, ...]]]:
    """Those of the arguments of `@main`, and those of its results."""
    sides = re.findall(r"@main\((.*)\) -> (.*)", text)[0]
    found = (re.findall(r"tensor<([\dx]*)f32>", side) for side in sides)
    return [[tuple(map(int, dims.split("x")[:-1])) for dims in side] for side in found]


def _arguments(text: str) -> Arrays:
    """A line `// inputs:` has `nS` for S times a normal draw, and `uS` for S times 0.5 to 1.5."""
    random, arrays = np.random.default_rng(0), []
    draws = re.findall(r"// inputs:(.*)", text)[0].split()
    for shape, draw in zip(_shapes(text)[0], draws, strict=True):
        values = random.normal(size=shape) if draw[0] == "n" else random.uniform(0.5, 1.5, shape)
        space = np.empty(values.size + 16, np.float32)  # The other engines align theirs too.
        arrays.append(space[-space.ctypes.data % 64 // 4 :][: values.size].reshape(shape))
        arrays[-1][...] = float(draw[1:]) * values
    return arrays


def _irtool(level: str, text: str, arrays: Arrays) -> Call:
    tools = find_runner().parent
    code = _pipe(IRTOOL, [level], text.replace("@main", "@entry").encode())
    code = _pipe(MLIR_OPT, [*_VECTOR_LOWERING, *LOWERING], code)
    code = _pipe(tools / "mlir-translate", ["--mlir-to-llvmir"], code)
    triple = _pipe("cc", ["-dumpmachine"], b"").decode().strip()
    target = ["-O3", "-mcpu=native", f"-mtriple={triple}"]
    code = _pipe(tools / "opt", [*target, "-S"], code)
    with TemporaryDirectory(prefix="irtool-bench-") as folder:
        output = ["-relocation-model=pic", "-filetype=obj", "-o", f"{folder}/a.o"]
        _pipe(tools / "llc", [*target, *output], code)
        _pipe("cc", ["-shared", f"{folder}/a.o", "-o", f"{folder}/a.so", "-lm"], b"")
        entry = ctypes.CDLL(f"{folder}/a.so")._mlir_ciface_entry
    # A memref is passed as words: its allocation, its data, an offset, the sizes and the strides.
    shapes = _shapes(text)[1]
    ends = np.cumsum([3 + 2 * len(shape) for shape in shapes])
    results = np.zeros(ends[-1], np.int64)
    memrefs = [
        np.array([a.ctypes.data] * 2 + [0, *a.shape, *(step // 4 for step in a.strides)])
        for a in arrays
    ]
    parts, floats = np.split(results, ends[:-1]), ctypes.POINTER(ctypes.c_float)

    def call() -> Sequence[Any]:
        for words in parts:
            _LIBC.free(ctypes.c_void_p(int(words[0])))
        entry(*(ctypes.c_void_p(each.ctypes.data) for each in (results, *memrefs)))
        return [
            np.ctypeslib.as_array(ctypes.cast(int(words[1]), floats), shape)
            for words, shape in zip(parts, shapes, strict=True)
        ]

    return call


def _iree(text: str, arrays: Arrays) -> Call:
    runtime = import_module("iree.runtime")
    flags = [
        "--iree-hal-target-device=local",
        "--iree-hal-local-target-device-backends=llvm-cpu",
        "--iree-llvmcpu-target-cpu=host",
        "--iree-opt-level=O3",
        "--iree-opt-data-tiling",
    ]
    code = _pipe("iree-compile", ["-", *flags], text.encode())
    config = runtime.Config("local-sync")
    module = runtime.load_vm_module(runtime.VmModule.copy_buffer(config.vm_instance, code), config)
    inputs = [runtime.asdevicearray(config.device, each) for each in arrays]
    main = module["main"]

    def call() -> Sequence[Any]:
        results = main(*inputs)
        return results if isinstance(results, tuple) else [results]

    return call


def _xla(text: str, arrays: Arrays) -> Call:
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    jax = import_module("jax")
    device = jax.devices("cpu")[0]
    options = import_module("jax._src.compiler").get_compile_options(1, 1)
    devices = import_module("jaxlib.xla_client").DeviceList((device,))
    program = device.client.compile_and_load(text, devices, options)
    inputs = [*map(jax.device_put, arrays)]
    return lambda: [each.block_until_ready() for each in program.execute(inputs)]


ENGINES: dict[str, Callable[[str, Arrays], Call]] = {
    "-O2": partial(_irtool, "-O2"),
    "-Ofast": partial(_irtool, "-Ofast"),
    "IREE": _iree,
    "XLA": _xla,
}


def _resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def main(engine: str, file: str) -> None:
    text = Path(file).read_text()
    arrays = _arguments(text)
    call = ENGINES[engine](text, arrays)
    gc.collect()
    _LIBC.malloc_trim(0)
    # With freed memory kept, page faults do not swamp the times.
    _LIBC.mallopt(_M_MMAP_MAX, 0)
    _LIBC.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak anew.
    before, seconds = _resident("VmRSS"), []
    for _ in range(_CALLS):
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    peak = _resident("VmHWM") - before
    checksum = sum(np.abs(np.asarray(each)).sum(dtype=np.float64) for each in call())
    print(1000 * median(seconds), peak, checksum)


if __name__ == "__main__":
    main(*sys.argv[1:])
