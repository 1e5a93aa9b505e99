"""Loads the Lark grammars, keeping their parse tables in a per-user cache."""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from typing import Any

import lark
from lark import Lark

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Options that Lark applies after loading its tables, so they do not tell cache files apart.
_RUN_TIME_OPTIONS = ("transformer", "postlex", "lexer_callbacks", "edit_terminals", "_plugins")


class _CachePath(str):
    """Lark keys its cache by `str` of each option; this keeps a file valid when it is renamed."""

    def __str__(self) -> str:
        return "cache"


def load_grammar(name: str, **lark_options: Any) -> Lark:
    """An LALR parser for grammar/NAME.lark."""
    path = os.path.join(_grammar_folder(), name + ".lark")
    with open(path, encoding="utf-8") as file:
        grammar = file.read()
    options = {"parser": "lalr", "source_path": path, **lark_options}
    cache = _cache_path(name, grammar, options)
    if cache is None:
        return Lark(grammar, **options)
    if _is_whole(cache):
        return Lark(grammar, cache=_CachePath(cache), **options)
    # Lark writes its cache in place, where a process beside this one could read half of it.
    draft = f"{cache}.{os.getpid()}"
    try:
        parser = Lark(grammar, cache=_CachePath(draft), **options)
        with suppress(OSError):
            _seal(draft)
            os.replace(draft, cache)
    except OSError:
        parser = Lark(grammar, **options)
    finally:
        with suppress(OSError):
            os.remove(draft)
    return parser


def _grammar_folder() -> str:
    shipped = os.path.join(_PACKAGE, "grammar")
    return shipped if os.path.isdir(shipped) else os.path.join(os.path.dirname(_PACKAGE), "grammar")


def _cache_path(name: str, grammar: str, options: dict[str, Any]) -> str | None:
    """A file name that changes with whatever the tables depend on; None without a cache folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if not os.path.isabs(home):
        return None
    folder = os.path.join(home, "irtool")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError:
        return None
    settings = [item for item in options.items() if item[0] not in _RUN_TIME_OPTIONS]
    key = f"{grammar}{settings}{lark.__version__}{sys.version_info[:2]}"
    return os.path.join(folder, f"{name}-{zlib.crc32(key.encode(errors='replace')):08x}.cache")


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")


def _seal(path: str) -> None:
    """Append a checksum, which Lark never reads as far as."""
    with open(path, "r+b") as file:
        file.write(_checksum(file.read()))


def _is_whole(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError:
        return False
    return len(content) > 4 and content[-4:] == _checksum(content[:-4])
