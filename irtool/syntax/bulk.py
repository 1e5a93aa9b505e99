"""Finds the tokens that hold a model's weights: `find` crosses them far faster than a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator

_SHORTEST = 4096
_NEARBY = 200
_CONSTANT = 'dense<"0x'
# After this, a constant is in no string, comment or other token.
_DEFINITION = r"\n *%[\w$.-]+ = [\w.]+ \Z"


def bulky_tokens(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of long hex constants and resources. Any that it misses scan as usual."""
    trailer = text.find("\n{-#") + 1 if "#-}" in text[-_NEARBY:] else 0
    limit, at = trailer or len(text), 0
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
    end = text.find("#", trailer + 3) if trailer else 0
    if end - trailer >= _SHORTEST and text.startswith("#-}", end):
        yield trailer, end + 3
