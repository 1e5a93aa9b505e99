"""Makes text from the input safe and short enough to show."""

from __future__ import annotations

from irtool.ir.source import Place

_LINE_WIDTH = 160
_MESSAGE_WIDTH = 2000


def printable(text: str) -> str:
    """`text` with escapes for control characters and stray bytes, which a terminal would obey."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return " " if character == "\t" else ascii(character)[1:-1]


def shorten(message: str) -> str:
    if len(message) > _MESSAGE_WIDTH:
        message = f"{message[: _MESSAGE_WIDTH // 2]} ... {message[-_MESSAGE_WIDTH // 2 :]}"
    return printable(message)


def excerpt(place: Place, width: int = _LINE_WIDTH) -> tuple[str, int]:
    """The line at `place`, cut to about `width` characters, and the cells before its column."""
    line, column = place.line_text, place.column - 1
    start = max(0, min(column - width // 2, len(line) - width))
    end = start + width
    before = ("..." if start else "") + printable(line[start:column])
    after = printable(line[column:end]) + ("..." if end < len(line) else "")
    return before + after, _cells(before)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
