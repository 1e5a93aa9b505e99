"""Turns the bytes of a file, however it was saved, into MLIR text."""

import io
import json
import re

from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source

_LLVM_ADVICE = "convert it with `mlir-translate --import-llvm`, or use LLVM's `opt`"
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
    for magic, description in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise IRError(f"{name} is {description}")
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
