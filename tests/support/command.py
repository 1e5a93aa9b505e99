"""Runs a command in this process, as if from a shell."""

import io
import os
import sys
from typing import NamedTuple
from unittest import mock


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


def run_command(command, stdin, *args):
    """Run one of `irtool.cli`'s commands, with text or bytes on its stdin."""
    content = stdin if isinstance(stdin, bytes) else stdin.encode("utf-8", "surrogateescape")
    buffers = {"stdin": io.BytesIO(content), "stdout": io.BytesIO(), "stderr": io.BytesIO()}
    streams = {
        name: io.TextIOWrapper(buffer, "utf-8", write_through=True)
        for name, buffer in buffers.items()
    }
    with mock.patch.multiple(sys, **streams):
        status = command.execute([str(arg) for arg in args])
    stdout, stderr = (
        buffers[name].getvalue().decode("utf-8", "surrogateescape") for name in ("stdout", "stderr")
    )
    return Result(status, stdout, stderr)


def run_irtool(text, *flags, check=True):
    """Run `irtool FLAGS` on `text`. With `check` it must succeed; it must never crash."""
    from irtool.cli.opt_command import command

    with mock.patch.dict(os.environ, IRTOOL_TRACEBACK="1"):
        result = run_command(command, text, *flags)
    assert "internal error" not in result.stderr, result.stderr
    assert result.status == 0 or not check, result.stderr
    return result
