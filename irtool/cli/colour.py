"""Diagnostics and diffs on a terminal. Imported on first use, as rich is slow to load."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from irtool.cli.excerpts import excerpt, printable, shorten
from irtool.ir.diagnostics import Diagnostic

_SEVERITY_STYLES = {
    "error": "bold red",
    "warning": "bold yellow",
    "remark": "bold blue",
    "note": "bold cyan",
}
_DIFF_STYLES = {"-": "red", "+": "green", "@": "cyan"}
_NARROWEST = 40

# Soft wrapping leaves lines whole, so that an editor can still follow `file:line:column`.
_console = Console(stderr=True, soft_wrap=True)


def show_diagnostic(diagnostic: Diagnostic) -> None:
    style, place = _SEVERITY_STYLES[diagnostic.severity], diagnostic.place
    text = Text()
    if place is not None:
        text.append(f"{printable(place.file)}:{place.line}:{place.column}: ", "bold")
    text.append(f"{diagnostic.severity}: ", style).append(shorten(diagnostic.message))
    if place is not None:
        gutter = f" {place.line} | "
        line, indent = excerpt(place, max(_NARROWEST, _console.width - len(gutter + "......")))
        text.append(f"\n{gutter}", "dim").append(line)
        text.append(f"\n{'| ':>{len(gutter)}}", "dim").append(" " * indent).append("^", style)
    _console.print(text)


def show_diff(lines: Sequence[str]) -> None:
    for line in lines:
        _console.print(Text(printable(line), _DIFF_STYLES.get(line[:1], "")))
