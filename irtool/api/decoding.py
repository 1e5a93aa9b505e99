"""Turns the bytes of a file, however it was saved, into MLIR text."""

import codecs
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
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decode_source(name: str, content: bytes | memoryview) -> Source:
    """Text with plain line ends. Bytes that are not UTF-8 survive, as lone surrogates."""
    head = bytes(content[:32])
    for magic, description in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise IRError(f"{name} is {description}")
    if encoding := _wide_encoding(head):
        text = str(content, encoding, "replace")
    else:
        text = str(content, "utf-8", "surrogateescape")
    if not text.isascii():
        # Files joined by `cat` have a mark at the start of each.
        text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
        if "\n" not in text[:-1]:
            text = text.replace("\r", "\n")
    source = Source(name, text)
    start = text[:4096].lstrip()
    if start.startswith((";", "source_", "target ", "@", "%", "de")) and re.match(_LLVM_IR, start):
        raise IRError(f"this is LLVM IR, not MLIR; {_LLVM_ADVICE}", (source, 0))
    return source


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[0:4:2], content[1:4:2]
    if odd == b"\0\0" and all(even):
        return "utf-16-le"
    if even == b"\0\0" and odd and all(odd):
        return "utf-16-be"
    return None
