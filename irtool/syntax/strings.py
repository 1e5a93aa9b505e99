"""String literals. MLIR's strings are bytes; those that are not UTF-8 become surrogate escapes."""

from __future__ import annotations

import re

_NAMED_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_ESCAPE = rb"(?s)\\([0-9a-fA-F]{2}|.?)"
_ESCAPED_BYTES = {byte: f"\\{byte:02X}" for byte in (*range(32), ord('"'), *range(127, 256))}
_ESCAPED_BYTES[ord("\\")] = "\\\\"

is_bare_name = re.compile(r"[A-Za-z_][A-Za-z0-9_$.]*").fullmatch


def quote(value: str) -> str:
    as_bytes = value.encode(errors="surrogateescape").decode("latin-1")
    return f'"{as_bytes.translate(_ESCAPED_BYTES)}"'


def unquote(token: str) -> str:
    """The value of a literal, given with its quotes. Raises ValueError on a bad escape."""
    if "\\" not in token:
        return token[1:-1]
    raw = token[1:-1].encode(errors="surrogateescape")
    return re.sub(_ESCAPE, _unescape, raw).decode(errors="surrogateescape")


def _unescape(match: re.Match[bytes]) -> bytes:
    code = match[1]
    if len(code) == 2:
        return bytes([int(code, 16)])
    if code not in _NAMED_ESCAPES:
        raise ValueError(
            'unknown escape in a string: after a backslash come two hex digits, n, t, " or \\'
        )
    return _NAMED_ESCAPES[code]


def bare_or_quoted(name: str) -> str:
    """A symbol's or an attribute's name, in quotes only if it needs them."""
    return name if is_bare_name(name) else quote(name)
