"""Where a piece of IR came from."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Place(NamedTuple):
    """A spot in a file, as a person counts: lines and columns start at 1."""

    file: str
    line: int
    column: int
    line_text: str


class Source:
    """The text of one input, or of one chunk of it that starts at line `first_line`.

    `cut_column` is the column after the marker that a chunk follows, and 0 without one.
    """

    def __init__(self, name: str, text: str, first_line: int = 1, cut_column: int = 0) -> None:
        self.name = name
        self.text = text
        self.first_line = first_line
        self.cut_column = cut_column

    def offset(self, position: int) -> int:
        """The character that `position` stands for. A scanned source counts in tokens."""
        return position

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def place(self, position: int) -> Place:
        offset = min(self.offset(position), len(self.text))
        row = bisect_right(self._line_starts, offset) - 1
        start, end = self._line_starts[row : row + 2]
        line_text = self.text[start : end - 1]
        return Place(self.name, self.first_line + row, offset - start + 1, line_text)


# Lines and columns cost a pass over the text, so they wait until a diagnostic needs them.
Origin = tuple[Source, int]
