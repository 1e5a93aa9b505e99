"""Keeps what a job says, so that another process can say it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from irtool.driver.observer import Observer
from irtool.ir.diagnostics import Diagnostic
from irtool.ir.source import Source


class Recording(Observer):
    def __init__(self) -> None:
        self._events: list[tuple[str, Any]] = []

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self._events.append(("diagnostic", _pinned(diagnostic)))

    def log(self, text: str) -> None:
        self._events.append(("log", text))

    def diff(self, lines: Sequence[str]) -> None:
        self._events.append(("diff", lines))

    def write(self, output: str) -> None:
        self._events.append(("write", output))

    def replay(self, observer: Observer, write: Callable[[str], object]) -> None:
        for method, argument in self._events:
            (write if method == "write" else getattr(observer, method))(argument)


def _pinned(diagnostic: Diagnostic) -> Diagnostic:
    """A copy that holds just its own line of the source."""
    origin = None
    if place := diagnostic.place:
        origin = Source(place.file, place.line_text, place.line), place.column - 1
    copy = Diagnostic(diagnostic.severity, diagnostic.message, origin)
    copy.notes = [_pinned(note) for note in diagnostic.notes]
    return copy
