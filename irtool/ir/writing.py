"""Writes a file whole or not at all."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO

_PIECE = 1 << 24
_DESCRIPTOR_PATHS = ("/dev/stderr", "/dev/stdout", "/dev/fd/", "/proc/")


def write_stream(stream: BinaryIO, content: str | bytes) -> None:
    """Text goes out as UTF-8 whatever the locale, and its stray bytes as they came."""
    for start in range(0, len(content), _PIECE):
        piece = content[start : start + _PIECE]
        rest = memoryview(
            piece.encode("utf-8", "surrogateescape") if isinstance(piece, str) else piece
        )
        while rest:
            rest = rest[stream.write(rest) :]
    stream.flush()


def write_file(path: str, pieces: Iterable[str | bytes]) -> None:
    """On failure a regular file stays as it was, and the OSError has `path` as its filename."""
    try:
        if target := replaceable(path):
            replace_file(target, pieces)
        else:
            with open(path, "ab") as stream:
                _write_all(stream, pieces)
    except OSError as error:
        error.filename = path
        raise


def replaceable(path: str) -> str | None:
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


def replace_file(target: str, pieces: Iterable[str | bytes], private_in: int | None = None) -> None:
    """The new file gets the old one's owner and mode.

    With `private_in`, the descriptor of the folder that holds `target`, it is this user's alone.
    """
    temporary = os.path.join(os.path.dirname(target), f".irtool-{os.urandom(6).hex()}.tmp")
    opener = partial(os.open, mode=0o666 if private_in is None else 0o600, dir_fd=private_in)
    with _termination_deferred():
        try:
            with open(temporary, "xb", opener=opener) as file:
                if private_in is None:
                    _copy_access(target, temporary)
                _write_all(file, pieces)
            os.replace(temporary, target, src_dir_fd=private_in, dst_dir_fd=private_in)
        finally:
            with suppress(OSError):
                os.remove(temporary, dir_fd=private_in)


def _write_all(stream: BinaryIO, pieces: Iterable[str | bytes]) -> None:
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
    """Keeps a `kill` from leaving the temporary file behind."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
