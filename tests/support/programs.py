"""Finds and runs outside programs. One that is missing skips the test, or fails it in CI."""

import os
import shutil
import subprocess
import sysconfig
from functools import partial
from pathlib import Path

import pytest

from support.command import Result

ROOT = Path(__file__).resolve().parents[2]
_LLVM_FOLDER = "/usr/lib/llvm-22/bin"


def script(name):
    """The path of a command installed beside this Python, such as `irtool`."""
    return os.path.join(sysconfig.get_path("scripts"), name)


def require(is_there, what):
    """This may also skip a whole file of tests."""
    if not is_there:
        stop = (
            pytest.fail if os.environ.get("CI") else partial(pytest.skip, allow_module_level=True)
        )
        stop(f"{what} is not installed")


def find_program(name):
    """The path of one of LLVM 22's programs: `mlir-opt`, `mlir-runner`, `FileCheck`..."""
    path = shutil.which(f"{name}-22") or shutil.which(name, path=_LLVM_FOLDER)
    if path is None:
        message = f"{name}-22 is not installed (Debian: mlir-22-tools, llvm-22, llvm-22-tools)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    return path


def run_mlir_opt(text, *flags, check=True):
    """Run `mlir-opt FLAGS` on `text`. With `check` it must succeed."""
    done = subprocess.run(
        [find_program("mlir-opt"), *map(str, flags)],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=120,
    )
    assert done.returncode == 0 or not check, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def run_iree_opt(text, *flags):
    """What `iree-opt FLAGS`, the reference for MLIR 24, prints for `text`. It must succeed."""
    return run_iree("iree-opt", text, *flags).stdout


def run_iree(name, text, *flags):
    if not os.path.exists(script(name)):
        message = f"{name} is not installed (PyPI: iree-base-compiler==3.14.0)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    command = [script(name), *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done
