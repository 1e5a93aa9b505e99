"""The programs that are timed, and the cost of running one."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

IRTOOL, MLIR_OPT, XDSL_OPT = TOOLS = ("irtool", "mlir-opt-22", "xdsl-opt")

_TIME_LIMIT = 600
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: float
    """Peak resident bytes of the largest process."""


class RunFailed(Exception):
    """A program gave no result, so there is nothing to time."""


def find(tool: str) -> str | None:
    """The tool beside this Python, or else on the PATH."""
    return shutil.which(tool, path=sysconfig.get_path("scripts")) or shutil.which(tool)


def execute(
    tool: str, arguments: Sequence[str], cores: int | None = None, output: Path = Path(os.devnull)
) -> Cost:
    """Run a whole process, on all cores or on the number given.

    A child's peak memory starts from that of its parent, so this process must stay small.
    """
    program = find(tool)
    if program is None:
        raise RunFailed(f"{tool} is not installed")
    allowed = None if cores is None else _pick_cores(cores)
    with output.open("wb") as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            preexec_fn=(lambda: os.sched_setaffinity(0, allowed)) if allowed else None,
        )
        watchdog = threading.Timer(_TIME_LIMIT, process.kill)
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            watchdog.cancel()
            watchdog.join()
        if wall >= _TIME_LIMIT:
            raise RunFailed(f"stopped after {_TIME_LIMIT} s")
        if process.returncode:
            stderr.seek(0)
            raise RunFailed(f"exit status {process.returncode}: {_complaint(stderr.read(1 << 16))}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_PER_RSS_UNIT)


def _pick_cores(count: int) -> list[int]:
    if not hasattr(os, "sched_getaffinity"):
        raise RunFailed("this system cannot hold a process to some of its cores")
    available = sorted(os.sched_getaffinity(0))
    if len(available) < count:
        raise RunFailed(f"needs {count} cores, but has {len(available)}")
    return available[:count]


def _complaint(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").strip().splitlines() or ["no message"]
    return next((line for line in lines if "error:" in line.lower()), lines[-1]).strip()[:200]
