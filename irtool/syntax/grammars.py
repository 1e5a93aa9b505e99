"""Loads the Lark grammars, keeping their parsers in a per-user cache.

The cache holds each parser whole, which loads three times as fast as Lark's own `cache=`.
Loading a pickle can run any code, so a cache that someone else could have written is not used.
"""

from __future__ import annotations

import io
import os
import pickle
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import lark
from lark import Lark
from lark.parsers.lalr_analysis import Reduce, Shift

from irtool.ir.writing import replace_file

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# What a parser refers to that must not be copied.
_SHARED = (Shift, Reduce, re)
_CACHE_FORMAT = 2


def load_grammar(name: str, **lark_options: Any) -> Lark:
    """An LALR parser for grammar/NAME.lark."""
    path = os.path.join(_grammar_folder(), name + ".lark")
    with open(path, encoding="utf-8") as file:
        grammar = file.read()
    entry = _cache_entry(name, grammar, lark_options)
    with _cache_folder() as folder:
        parser = None if folder is None else _load(folder, entry)
        if parser is None:
            parser = Lark(grammar, parser="lalr", source_path=path, **lark_options)
            del parser.grammar  # Parsing does not need this tree, which is slow to load.
            if folder is not None:
                _store(parser, folder, entry)
    return parser


def _grammar_folder() -> str:
    shipped = os.path.join(_PACKAGE, "grammar")
    return shipped if os.path.isdir(shipped) else os.path.join(os.path.dirname(_PACKAGE), "grammar")


def _cache_entry(name: str, grammar: str, options: dict[str, Any]) -> str:
    """A file name that changes with whatever the parser depends on."""
    versions = f"{_CACHE_FORMAT} {lark.__version__} {sys.version_info[:2]}"
    key = zlib.crc32(f"{grammar}{versions}".encode() + pickle.dumps(options))
    return f"{name}-{key:08x}.parser"


@contextmanager
def _cache_folder() -> Iterator[int | None]:
    """The folder's descriptor, so that the one checked is the one used; None if it is unfit."""
    path = os.path.join(
        os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "irtool"
    )
    folder = None
    with ExitStack() as stack:
        # Elsewhere an owner and a mode do not tell who can write.
        if os.name == "posix" and os.path.isabs(path):
            with suppress(OSError):
                os.makedirs(path, mode=0o700, exist_ok=True)
                folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, folder)
        yield folder if folder is not None and _is_private(folder) else None


def _is_private(descriptor: int) -> bool:
    status = os.fstat(descriptor)
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _opener(folder: int) -> Callable[[str, int], int]:
    """Opens files in `folder`, but never through a link or to wait on a pipe."""
    extra = os.O_NOFOLLOW | os.O_NONBLOCK
    return lambda name, flags: os.open(name, flags | extra, dir_fd=folder)


def _shared(number: int) -> object:
    return _SHARED[number]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        numbers = [number for number, shared in enumerate(_SHARED) if shared is value]
        return (_shared, (numbers[0],)) if numbers else NotImplemented


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")


def _load(folder: int, entry: str) -> Lark | None:
    with (
        suppress(OSError, AttributeError, ImportError),
        open(entry, "rb", opener=_opener(folder)) as file,
    ):
        if _is_private(file.fileno()):
            checksum, content = file.read(4), file.read()
            if content and checksum == _checksum(content):
                parser: Lark = pickle.loads(content)
                return parser
    return None


def _store(parser: Lark, folder: int, entry: str) -> None:
    content = io.BytesIO()
    with suppress(OSError, AttributeError, TypeError, pickle.PicklingError):
        _Pickler(content, pickle.HIGHEST_PROTOCOL).dump(parser)
        replace_file(entry, [_checksum(content.getvalue()), content.getvalue()], private_in=folder)
