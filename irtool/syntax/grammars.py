"""Loads the Lark grammars, keeping their parsers in a per-user cache.

The cache holds each parser whole, which loads three times as fast as Lark's own `cache=`.
"""

from __future__ import annotations

import io
import os
import pickle
import re
import sys
import zlib
from contextlib import suppress
from typing import Any

import lark
from lark import Lark
from lark.parsers.lalr_analysis import Reduce, Shift

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# What a parser refers to that must not be copied.
_SHARED = (Shift, Reduce, re)


def load_grammar(name: str, **lark_options: Any) -> Lark:
    """An LALR parser for grammar/NAME.lark."""
    path = os.path.join(_grammar_folder(), name + ".lark")
    with open(path, encoding="utf-8") as file:
        grammar = file.read()
    cache = _cache_path(name, grammar, lark_options)
    parser = _load(cache) if cache else None
    if parser is None:
        parser = Lark(grammar, parser="lalr", source_path=path, **lark_options)
        if cache:
            _store(parser, cache)
    return parser


def _grammar_folder() -> str:
    shipped = os.path.join(_PACKAGE, "grammar")
    return shipped if os.path.isdir(shipped) else os.path.join(os.path.dirname(_PACKAGE), "grammar")


def _cache_path(name: str, grammar: str, options: dict[str, Any]) -> str | None:
    """A file name that changes with whatever the parser depends on; None without a cache folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if not os.path.isabs(home):
        return None
    folder = os.path.join(home, "irtool")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError:
        return None
    versions = f"{lark.__version__} {sys.version_info[:2]}"
    key = zlib.crc32(f"{grammar}{versions}".encode() + pickle.dumps(options))
    return os.path.join(folder, f"{name}-{key:08x}.parser")


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        return next((number for number, shared in enumerate(_SHARED) if shared is value), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, number: int) -> object:
        return _SHARED[number]


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")


def _load(path: str) -> Lark | None:
    with suppress(OSError, AttributeError, ImportError), open(path, "rb") as file:
        checksum, content = file.read(4), file.read()
        if content and checksum == _checksum(content):
            parser: Lark = _Unpickler(io.BytesIO(content)).load()
            return parser
    return None


def _store(parser: Lark, path: str) -> None:
    # A process beside this one must not read half a file.
    draft, content = f"{path}.{os.getpid()}", io.BytesIO()
    with suppress(OSError, AttributeError, TypeError, pickle.PicklingError):
        _Pickler(content, pickle.HIGHEST_PROTOCOL).dump(parser)
        with open(draft, "wb") as file:
            file.write(_checksum(content.getvalue()) + content.getvalue())
        os.replace(draft, path)
    with suppress(OSError):
        os.remove(draft)
