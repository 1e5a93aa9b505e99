"""Reads a command's input and writes its output, with errors that name the file."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

import click

from irtool.driver.decoding import decode_lines, decode_source
from irtool.ir.diagnostics import reason_of, suggestion
from irtool.ir.source import Source
from irtool.ir.writing import replaceable, write_file, write_stream

_PIECE = 1 << 24


def read_source(path: str, max_size: int) -> Source:
    """The MLIR text in the file at `path`, or on stdin for `-`."""
    name = "<stdin>" if path == "-" else path
    try:
        if path == "-":
            content = _read_limited(_standard(sys.stdin), max_size)
        else:
            with open(path, "rb") as file:
                content = _read_limited(file, max_size)
    except OSError as error:
        raise _unreadable(name, path, error) from None
    if content is None:
        advice = "raise that with --max-input-size, as in --max-input-size=8G"
        raise click.ClickException(f"'{name}' is larger than {max_size:,} bytes; {advice}")
    return decode_source(name, content)


@contextmanager
def read_lines(path: str) -> Iterator[Iterator[str]]:
    """The lines of the file at `path`, or of stdin for `-`."""
    name = "<stdin>" if path == "-" else path
    try:
        file = _standard(sys.stdin) if path == "-" else open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise _unreadable(name, path, error) from None
    with file:
        yield decode_lines(name, file)


def _unreadable(name: str, path: str, error: OSError) -> click.ClickException:
    return click.ClickException(f"cannot read '{name}': {_why_unreadable(path, error)}")


def _read_limited(file: BinaryIO, max_size: int) -> bytes | memoryview | None:
    size = 0
    with suppress(OSError):
        size = os.fstat(file.fileno()).st_size
    if size > max_size:
        return None
    if size > _PIECE and file.tell() == 0:
        import mmap

        with suppress(OSError, ValueError):  # Decoding from the page cache saves a copy.
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if file.isatty():
        write_stream(sys.stderr.buffer, "reading MLIR from the keyboard; Ctrl-D ends it\n")
    pieces = []
    wanted, room = size + 1 if size else _PIECE, max_size
    while room >= 0:
        pieces.append(file.read(wanted))
        room -= len(pieces[-1])
        if len(pieces[-1]) < wanted:
            break
        wanted = _PIECE
    return b"".join(pieces) if room >= 0 else None


def _why_unreadable(path: str, error: OSError) -> str:
    if os.path.isdir(path):
        return "it is a folder; name one .mlir file in it"
    if error.errno != errno.ENOENT:
        return reason_of(error)
    folder, name = os.path.split(path)
    hint = ""
    with suppress(OSError):
        hint = suggestion(name, os.listdir(folder or "."))
    return f"there is no such file{hint or '; check the path, or give - to read stdin'}"


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _standard(stream: object) -> BinaryIO:
    buffer: BinaryIO | None = getattr(stream, "buffer", None)
    if buffer is None:
        raise OSError(errno.EBADF, "it is closed")
    return buffer


def write_stdout(text: str) -> None:
    with writing("<stdout>"):
        stream = _standard(sys.stdout)
        sys.stdout.flush()  # what a plugin has printed
        write_stream(stream, text)


def write_output(path: str, produce: Callable[[Callable[[str], object]], bool]) -> bool:
    """Send what `produce` writes to `path`, or to stdout for `-`, and return its verdict.

    Stdout gets each piece as it comes. A file gets them all at the end, and only on success.
    """
    if path == "-":
        return produce(write_stdout)
    with writing(path):
        target = replaceable(path)
    pieces: list[str] = []
    succeeded = produce(pieces.append)
    if succeeded or target is None:
        with writing(path):
            write_file(path, pieces)
    return succeeded


@contextmanager
def writing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"cannot write '{name}': {reason_of(error)}") from None


def refuse_to_overwrite(path: str, inputs: Mapping[str, str | None]) -> None:
    """Fail if `path` is, by any name, the code of a plugin or one of `inputs`, given by role."""
    if (written := _regular_file(os.path.join(".", path))) is None:
        return
    modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    code = [("Python code", module.get("__file__")) for module in modules]
    for role, name in [*inputs.items(), *code]:
        if isinstance(name, str) and _regular_file(name) == written:
            raise click.UsageError(f"cannot write '{path}': this command reads it as {role}")


def _regular_file(path: str) -> tuple[int, int] | None:
    """The device and inode of a regular file; `-` is stdin."""
    with suppress(OSError, ValueError):
        status = os.fstat(_standard(sys.stdin).fileno()) if path == "-" else os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
