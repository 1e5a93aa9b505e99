"""Turns the bytes of a file, however it was saved, into MLIR text.

# Encodings

Input may be UTF-8, UTF-16 or UTF-32, with or without a byte order mark. LF, CR LF and a lone CR
each end a line, so a string must spell a CR by its hex code. Bytes that are not UTF-8 pass through.
MLIR bytecode, LLVM IR and compressed files are refused with advice on converting them. Output is
UTF-8, and its lines end in LF.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source

_LLVM_ADVICE = "convert it with `mlir-translate --import-llvm`, or use LLVM's `opt`"
_STRAY_TEXT = 1 << 20  # characters that may come ahead of a log's first dump
_UNPACK = "unpack it first"
_OTHER_FORMATS = {
    b"ML\xefR": "MLIR bytecode; irtool reads text, which `mlir-opt FILE -o FILE.mlir` writes",
    b"BC\xc0\xde": f"LLVM bitcode, not MLIR; {_LLVM_ADVICE}",
    b"\x1f\x8b": f"compressed with gzip; {_UNPACK}",
    b"\xfd7zXZ": f"compressed with xz; {_UNPACK}",
    b"\x28\xb5\x2f\xfd": f"compressed with zstd; {_UNPACK}",
    b"PK\x03\x04": "a zip archive (as are .npz and .pt files), not MLIR text",
    b"version https://git-lfs": "a Git LFS pointer; fetch the real file with `git lfs pull`",
}
_LLVM_IR = (
    r'\s*(?:;|source_filename *=|target (?:triple|datalayout)|@[\w.$"]+ *=|%[\w.$"]+ *= *type\b'
    r"|(?:define|declare) [^\n@]*@)"
)


def decode_source(name: str, content: str | bytes | memoryview) -> Source:
    """Text with plain line ends. Bytes that are not UTF-8 survive, as lone surrogates."""
    if isinstance(content, str):
        content = content.encode("utf-8", "surrogateescape")
    head = bytes(content[:32])
    _refuse_other_formats(name, head)
    try:
        text = str(content, json.detect_encoding(head), "surrogateescape")
    except UnicodeDecodeError as error:
        fault = f"{error.reason} at byte {error.start}"
        raise IRError(f"{name} starts as {error.encoding} text, but is not: {fault}") from None
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    # Files joined by `cat` have a byte order mark at the start of each.
    text = text.replace("\n\ufeff", "\n")
    source = Source(name, text)
    start = text[:4096].lstrip()
    if start.startswith((";", "source_", "target ", "@", "%", "de")) and re.match(_LLVM_IR, start):
        raise IRError(f"this is LLVM IR, not MLIR; {_LLVM_ADVICE}", (source, 0))
    return source


def decode_lines(name: str, stream: BinaryIO) -> Iterator[str]:
    """Like `decode_source`, for a file too large to hold."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    head = buffered.peek(32)[:32]
    _refuse_other_formats(name, head)
    try:
        yield from io.TextIOWrapper(buffered, json.detect_encoding(head), "surrogateescape")
    except UnicodeDecodeError as error:
        raise IRError(
            f"{name} starts as {error.encoding} text, but is not: {error.reason}"
        ) from None


def _refuse_other_formats(name: str, head: bytes) -> None:
    for magic, description in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise IRError(f"{name} is {description}")


def refuse_log(source: Source) -> None:
    """One dump that was cut out of a log is a program, but two are not."""
    first = source.text.find("// -----//", 0, _STRAY_TEXT)
    if first < 0:
        return
    from irtool.syntax.banners import BANNER

    banners = BANNER.finditer(source.text, first)
    if (banner := next(banners, None)) and next(banners, None):
        advice = f"`irtool-run --bisect {source.name}` finds the pass that broke the program"
        error = IRError(
            f"this is a log of IR dumps, not one program; {advice}", (source, banner.start())
        )
        raise error.note("`irtool --split-input-file` reads each dump by itself")
