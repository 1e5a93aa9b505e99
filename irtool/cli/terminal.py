"""All that a command says on stderr: in colour on a terminal, else as plain lines."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TextIO

from irtool.cli.excerpts import excerpt, printable, shorten
from irtool.cli.files import is_terminal
from irtool.cli.progress import ProgressLine
from irtool.driver.observer import Observer
from irtool.ir.diagnostics import Diagnostic
from irtool.ir.writing import write_stream


def wants_colour(stream: TextIO | None) -> bool:
    wants_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return is_terminal(stream) and not wants_plain


class Terminal(Observer):
    def __init__(self) -> None:
        self._is_terminal = is_terminal(sys.stderr)
        self.has_colour = wants_colour(sys.stderr)
        self.progress = ProgressLine(self._is_terminal)

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self.progress.clear()
        for part in (diagnostic, *diagnostic.notes):
            if self.has_colour:
                from irtool.cli.colour import show_diagnostic

                show_diagnostic(part)
            else:
                self.log(_plain(part))

    def log(self, text: str) -> None:
        self.progress.clear()
        if self._is_terminal:
            text = "\n".join(map(printable, text.split("\n")))
        if sys.stderr is not None:
            write_stream(sys.stderr.buffer, text)

    def diff(self, lines: Sequence[str]) -> None:
        self.progress.clear()
        if self.has_colour:
            from irtool.cli.colour import show_diff

            show_diff(lines)
        else:
            self.log("\n".join(lines) + "\n")

    def crashed(self, error: BaseException, where: str) -> None:
        from irtool.cli.crashes import explain

        diagnostic, text = explain(error, where)
        if diagnostic:
            self.diagnostic(diagnostic)
        self.log("\n".join(map(shorten, text.split("\n"))))


def _plain(diagnostic: Diagnostic) -> str:
    message = f"{diagnostic.severity}: {shorten(diagnostic.message)}\n"
    place = diagnostic.place
    if place is None:
        return message
    line, indent = excerpt(place)
    return (
        f"{printable(place.file)}:{place.line}:{place.column}: {message}{line}\n{' ' * indent}^\n"
    )
