"""Cuts one file into independent inputs."""

from collections.abc import Iterator
from typing import NamedTuple

from irtool.ir.diagnostics import Diagnostic
from irtool.ir.source import Source

DEFAULT_MARKER = "// -----"
_WIDEST_INDENT = 1000


class Chunk(NamedTuple):
    source: Source
    is_first: bool = True
    warning: Diagnostic | None = None


def split_source(source: Source, marker: str) -> Iterator[Chunk]:
    """The pieces of text between markers. Each keeps the line numbers of the file.

    As in mlir-opt, a marker cuts wherever it stands, and the rest of its line is input.
    """
    text, line, start = source.text, source.first_line, 0
    if text.startswith(marker + "//"):
        start = len(marker)  # A banner of --mlir-print-ir-after opens a piece, and ends none.
    is_first = True
    while True:
        found = text.find(marker, start)
        end = len(text) if found < 0 else found
        warning = None
        if marker == DEFAULT_MARKER and (miss := text.find(marker[:-2], start, end)) >= 0:
            message = f"this is not the split marker '{marker}', so the file is not split here"
            warning = Diagnostic("warning", message, (source, miss))
        # Blanks keep the columns of a piece that starts in mid line.
        width = len(text[max(0, start - _WIDEST_INDENT) : start].rpartition("\n")[2])
        indent = "" if text.startswith("\n", start) else " " * width
        piece = Source(source.name, indent + text[start:end], line, width + 1 if start else 0)
        yield Chunk(piece, is_first, warning)
        is_first = False
        if found < 0:
            return
        line += text.count("\n", start, found + len(marker))
        start = found + len(marker)
