"""Errors, warnings and remarks, each tied to a place in the input; and their common phrases."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Self

from irtool.ir.source import Origin, Place

Severity = Literal["error", "warning", "remark", "note"]


class Diagnostic:
    """A `message` of some `severity`, and `notes` that point at other places involved.

    `is_unchecked` marks a warning that something was not checked. `str` gives `file:line:column:
    severity: message`.
    """

    def __init__(self, severity: Severity, message: str, origin: Origin | None = None) -> None:
        self.severity = severity
        self.message = message
        self.origin = origin
        self.notes: list[Diagnostic] = []
        self.is_unchecked = False
        """Whether this warning says that something was asked for, and could not be checked."""

    @property
    def place(self) -> Place | None:
        if self.origin is None:
            return None
        source, position = self.origin
        return source.place(position)

    def note(self, message: str, origin: Origin | None = None) -> Self:
        self.notes.append(Diagnostic("note", message, origin))
        return self

    def __str__(self) -> str:
        place = self.place
        prefix = f"{place.file}:{place.line}:{place.column}: " if place else ""
        return f"{prefix}{self.severity}: {self.message}"


class IRError(Exception):
    """The input is not valid IR, or a pass cannot go on with it. `diagnostic` says why."""

    def __init__(self, message: str, origin: Origin | None = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", message, origin)

    def note(self, message: str, origin: Origin | None = None) -> Self:
        self.diagnostic.note(message, origin)
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, [self.diagnostic, *self.diagnostic.notes]))


def suggestion(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    closest = get_close_matches(name[:100], list(known), n=1)
    return f"; did you mean '{closest[0]}'?" if closest else ""


def reason_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
