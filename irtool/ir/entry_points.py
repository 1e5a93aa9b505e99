"""Finds what installed packages offer to irtool, without loading any of it.

This runs for each input with a foreign op, and `importlib.metadata` takes longer to import than a
small input takes to run.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache


def installed(group: str) -> Mapping[str, str]:
    """The module of each entry point in `group`, by its name."""
    return _groups(tuple(sys.path)).get(group, {})


@cache
def _groups(folders: tuple[str, ...]) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for text in _listings(folders):
        group: dict[str, str] = {}
        for line in map(str.strip, text.splitlines()) if "[irtool." in text else ():
            name, equals, target = line.partition("=")
            if line.startswith("["):
                group = groups.setdefault(line.strip("[]"), {})
            elif equals and not line.startswith(("#", ";")):
                group.setdefault(name.strip(), target.partition(":")[0].partition("[")[0].strip())
    return groups


def _listings(folders: tuple[str, ...]) -> Iterator[str]:
    for folder in folders:
        names: list[str] = []
        with suppress(OSError):
            names = os.listdir(folder or ".")
        for name in sorted(name for name in names if name.endswith((".dist-info", ".egg-info"))):
            path = os.path.join(folder, name, "entry_points.txt")
            with suppress(OSError), open(path, "rb") as file:
                yield file.read().decode(errors="replace")
