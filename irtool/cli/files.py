"""Reads the input, and writes the output whole or not at all."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

import click

from irtool.api.decoding import decode_source
from irtool.ir.diagnostics import reason_of, suggestion
from irtool.ir.source import Source

_PIECE = 1 << 24
_DESCRIPTOR_PATHS = ("/dev/stderr", "/dev/stdout", "/dev/fd/", "/proc/")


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
        raise click.ClickException(
            f"cannot read '{name}': {_why_unreadable(path, error)}"
        ) from None
    if content is None:
        advice = "raise that with --max-input-size, as in --max-input-size=8G"
        raise click.ClickException(f"'{name}' is larger than {max_size:,} bytes; {advice}")
    return decode_source(name, content)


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


def write_stream(stream: BinaryIO, text: str) -> None:
    """Write UTF-8 whatever the locale, and give back stray bytes as they came."""
    for start in range(0, len(text), _PIECE):
        rest = memoryview(text[start : start + _PIECE].encode("utf-8", "surrogateescape"))
        while rest:
            rest = rest[stream.write(rest) :]
    stream.flush()


def write_stdout(text: str) -> None:
    with _writing("<stdout>"):
        stream = _standard(sys.stdout)
        sys.stdout.flush()  # what a plugin has printed
        write_stream(stream, text)


def write_output(path: str, produce: Callable[[Callable[[str], object]], bool]) -> bool:
    """Send what `produce` writes to `path`, or to stdout for `-`, and return its verdict.

    Stdout gets each piece as it comes. A file gets them all at the end, and only on success.
    """
    if path == "-":
        return produce(write_stdout)
    with _writing(path):
        target = _replaceable(path)
    pieces: list[str] = []
    succeeded = produce(pieces.append)
    with _writing(path):
        if target is None:
            with open(path, "ab") as stream:
                _write_all(stream, pieces)
        elif succeeded:
            _replace(target, pieces)
    return succeeded


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"cannot write '{name}': {reason_of(error)}") from None


def _replaceable(path: str) -> str | None:
    """The regular file, old or new, that `path` leads to; None for a device, pipe or descriptor."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise OSError(errno.EISDIR, "it is a folder; name a file in it")
    if os.path.abspath(path).startswith(_DESCRIPTOR_PATHS):
        return None
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        if not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
    target = os.path.realpath(path)
    if not os.path.isdir(os.path.dirname(target)):
        raise OSError(errno.ENOENT, "its folder does not exist")
    return target


def _replace(target: str, pieces: Iterable[str]) -> None:
    draft = os.path.join(os.path.dirname(target), f".irtool-{os.urandom(6).hex()}.tmp")
    with _termination_deferred():
        try:
            with open(draft, "xb") as file:
                _copy_access(target, draft)
                _write_all(file, pieces)
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                os.remove(draft)


def _write_all(stream: BinaryIO, pieces: Iterable[str]) -> None:
    for piece in pieces:
        write_stream(stream, piece)


def _copy_access(original: str, copy: str) -> None:
    # There may be no original, and not every user or file system may set these.
    with suppress(OSError):
        status = os.stat(original)
        os.chmod(copy, stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(copy, status.st_uid, status.st_gid)


@contextmanager
def _termination_deferred() -> Iterator[None]:
    """Keeps a `kill` from leaving a draft behind."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
