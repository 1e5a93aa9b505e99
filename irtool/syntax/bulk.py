"""Finds the tokens that hold a model's weights: `find` crosses them far faster than a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator

_SHORTEST = 4096
_NEARBY = 200
_CONSTANT = 'dense<"0x'
# After this, a constant is in no string, comment or other token.
_DEFINITION = r"\n *%[\w$.-]+ = [\w.]+ \Z"


def find_trailer(text: str) -> int | None:
    """The start of long resources that end the file."""
    tail = text[-_NEARBY:].rstrip(" \n")
    start = text.find("\n{-#") + 1 if tail.endswith("#-}") else 0
    end = text.find("#", start + 3) if start else 0
    is_last = len(text) - end <= _NEARBY and text[end:].rstrip(" \n") == "#-}"
    return start if end - start >= _SHORTEST and is_last else None


def find_constants(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """The start and end of long hex constants. Any that it misses scan as usual."""
    at = 0
    while (start := text.find(_CONSTANT, at, limit)) >= 0:
        at = text.find('"', start + len(_CONSTANT), limit)
        if at < 0:
            break
        if (
            at - start >= _SHORTEST
            and text.startswith(">", at + 1)
            and re.search(_DEFINITION, text[max(start - _NEARBY, 0) : start])
            and max(text.find("\\", start, at), text.find("\n", start, at)) < 0
        ):
            yield start, at + 2
