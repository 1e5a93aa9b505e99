"""One line on a terminal that says how far a long run is."""

from __future__ import annotations

import sys
from time import monotonic

from irtool.cli.excerpts import printable
from irtool.ir.writing import write_stream

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1
_WIDTH = 70


class ProgressLine:
    def __init__(self, is_terminal: bool) -> None:
        self._is_terminal = is_terminal
        self._start = monotonic()
        self._due = self._start + _QUIET_SECONDS
        self._shown = 0

    def show(self, text: str) -> None:
        if self._is_terminal and (now := monotonic()) >= self._due:
            self._due = now + _REFRESH_SECONDS
            line = printable(f"{now - self._start:.0f} s: {text}")[:_WIDTH].ljust(self._shown)
            write_stream(sys.stderr.buffer, f"\r{line}")
            self._shown = len(line)

    def clear(self) -> None:
        if self._shown:
            write_stream(sys.stderr.buffer, f"\r{' ' * self._shown}\r")
            self._shown = 0
