"""Takes Triton kernels to SPIR-V, checks each step with LLVM's tools, and runs them on PoCL."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from irtool.driver.running import run
from support.command import run_irtool
from support.programs import ROOT, find_program, require

_POCL = {
    7: (ROOT / "build/pocl/etc/OpenCL/vendors/pocl.icd", "make pocl"),
    3: (Path("/etc/OpenCL/vendors/pocl.icd"), "Debian 12: pocl-opencl-icd"),
}


class Launch(NamedTuple):
    name: str
    arguments: list
    """An array for each pointer, and a NumPy scalar for each other argument."""
    grid: tuple = (1,)


def require_extra():
    for module in ("llvmlite", "pyopencl"):
        require(find_spec(module), f"{module} (the opencl extra)")


def pocl_environment(version, cache):
    """The environment in which that PoCL is the only OpenCL platform."""
    require_extra()
    icd, source = _POCL[version]
    is_right = icd.exists() and (version == 7 or ".so.2.10" in icd.read_text())
    require(is_right, f"PoCL {version} ({source})")
    vendors = Path(cache) / "vendors"
    vendors.mkdir()
    shutil.copy(icd, vendors)
    settings = {"OCL_ICD_VENDORS": vendors, "POCL_CACHE_DIR": cache, "PYOPENCL_NO_CACHE": 1}
    return os.environ | {name: str(value) for name, value in settings.items()}


def on_pocl(programs, version=7):
    """For each (SPIR-V or LLVM IR, launches): its kernels' names, and each launch's arrays."""
    with tempfile.TemporaryDirectory() as cache:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("opencl_child.py")],
            input=pickle.dumps((version, programs)),
            env=pocl_environment(version, cache),
            capture_output=True,
            timeout=300,
        )
    assert done.returncode == 0, (done.returncode, done.stderr.decode(errors="replace")[-3000:])
    return pickle.loads(done.stdout)


def _succeed(*command, input=None):
    done = subprocess.run(command, input=input, capture_output=True, timeout=120)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[:3000]
    return done.stdout


def checked_llvm_ir(dialect, *flags):
    """`--emit=llvm`, which LLVM must accept, and find the same as mlir-translate's."""
    ours = run_irtool(dialect, "--emit=llvm", *flags).stdout
    _succeed(find_program("opt"), "-passes=verify", "-disable-output", input=ours.encode())
    theirs = _succeed(find_program("mlir-translate"), "--mlir-to-llvmir", input=dialect.encode())
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "ours.ll"), Path(folder, "theirs.ll")]
        paths[0].write_text(ours)
        paths[1].write_bytes(theirs)
        _succeed(find_program("llvm-diff"), *paths)
    return ours


def checked_spirv(text, *flags):
    require_extra()
    require(shutil.which("spirv-val"), "spirv-val (Debian: spirv-tools)")
    binary = run_irtool(text, *flags, "--emit=spirv").stdout.encode("utf-8", "surrogateescape")
    _succeed("spirv-val", "-", input=binary)
    return binary


def compiled(triton, launches, *flags):
    """A program for `on_pocl`. `flags` are the passes, which end in the conversion."""
    flags = flags or ["--convert-triton-to-llvm"]
    dialect = run_irtool(triton, *flags).stdout
    checked_llvm_ir(dialect)
    warps, threads, shared = (
        int(re.search(rf'ttg\.{key}"? = (\d+)', dialect)[1])
        for key in ("num-warps", "threads-per-warp", "shared")
    )
    sized = [(*launch, warps * threads, shared) for launch in launches]
    return checked_spirv(triton, *flags), sized


def interpreted(triton, launch):
    """What irtool-run leaves in each array, by position."""
    arguments = [np.asarray(each) for each in launch.arguments]
    arguments = [
        each if each.dtype.isbuiltin == 1 else each.astype(np.float32) for each in arguments
    ]
    return run(triton, arguments, entry=launch.name, grid=(*launch.grid, 1, 1)[:3]).memory


def assert_as_interpreted(triton, launch, arrays, tolerance=0):
    """Floats must agree in the sign of zero too. Undefined elements may be anything."""
    for position, result in interpreted(triton, launch).items():
        wanted, got = result.array, arrays[position].astype(result.array.dtype)
        agrees = wanted == got
        if wanted.dtype.kind == "f":
            agrees &= np.signbit(wanted) == np.signbit(got)
            agrees |= np.isnan(wanted) & np.isnan(got)
            if tolerance:
                agrees |= np.isclose(got, wanted, rtol=tolerance, atol=tolerance / 100)
        if result.undefined is not None:
            agrees |= result.undefined
        wrong = np.argwhere(~agrees)[:8].tolist()
        assert not wrong, (
            f"@{launch.name}, argument {position} at {wrong}: "
            f"{got[~agrees][:8]} should be {wanted[~agrees][:8]}"
        )
