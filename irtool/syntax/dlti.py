"""Reads the `#dlti.dl_spec` attributes of an op, which are kept as text."""

from __future__ import annotations

import re
from functools import lru_cache

from irtool.ir.attributes import Attribute, DictAttr, OpaqueAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import SymbolTable
from irtool.ir.unknown import ForeignOp, UnknownOp, UnregisteredOp
from irtool.syntax.attrs.parser import TextError
from irtool.syntax.attrs.reader import AttributeReader
from irtool.syntax.scanner import COMMENT, STRING, aliases_at

Spec = dict[Attribute, Attribute]
"""The entries of a `#dlti.dl_spec`. A key is a string or a `TypeAttr`."""

_KEY = "dlti.dl_spec"
_MARK = re.compile(rf"{STRING}|->|[<>(){{}}\[\],=]")
_SPEC = re.compile(r"#dlti(?:\.|(<)\s*)dl_spec\s*<")
_ENTRY = re.compile(r"#dlti(?:\.|(<)\s*)dl_entry\s*<")
_IN_FOREIGN_TEXT = re.compile(
    rf'(?P<key>(?:"dlti\.dl_spec"|(?<![#\w.])dlti\.dl_spec)\s*=\s*)|{STRING}|(?P<spec>{_SPEC.pattern})'
)
_COMMENT = re.compile(rf"({STRING})|{COMMENT}")


def specs_of(op: Operation) -> list[Spec | None]:
    """The layouts that `op` itself has, under any name. None stands for an unreadable one."""
    if not (op.regions and isinstance(op, SymbolTable | UnknownOp)):
        return []
    if isinstance(op, ForeignOp):
        return _specs_in(_text_of(op))
    attrs = list(op.attrs.items())
    if isinstance(op, UnregisteredOp) and isinstance(op.properties, DictAttr):
        attrs += op.properties.entries.items()
    texts = [(key, attr.text if isinstance(attr, OpaqueAttr) else "") for key, attr in attrs]
    return [_read_spec(text) for key, text in texts if key == _KEY or _SPEC.match(text)]


def _text_of(op: ForeignOp) -> str:
    """With aliases written out, as far as a layout may need them."""
    aliases, pieces = aliases_at(op.origin), []
    for piece in op.text:
        if isinstance(piece, str):
            pieces.append(piece)
        elif piece.kind == "alias":
            value = aliases.get(piece.name, piece.name)
            is_needed = piece.name[0] == "!" or any("dl_spec" in each for each in pieces)
            if isinstance(value, OpaqueAttr) and value.text.startswith("#dlti"):
                pieces.append(value.text)
            else:
                pieces.append(str(value) if is_needed else piece.name)
        else:
            pieces.append("\n")
    return "".join(pieces)


def _specs_in(text: str) -> list[Spec | None]:
    if "dl_spec" not in text:
        return []
    text = _COMMENT.sub(lambda match: match[1] or "", text)
    starts = {
        match.end() if match["key"] else match.start()
        for match in _IN_FOREIGN_TEXT.finditer(text)
        if match["key"] or match["spec"]
    }
    return [_read_spec(text[start:]) for start in sorted(starts)]


@lru_cache(maxsize=64)
def _read_spec(text: str) -> Spec | None:
    """The spec with which `text` starts."""
    if (head := _SPEC.match(text)) is None:
        return None
    reader, spec = AttributeReader(), Spec()
    try:
        for item in _items(text[head.end() :], ","):
            entry = _ENTRY.match(item)
            pair = _items(item[entry.end() :], ",") if entry else _items(f"{item}>", "=")
            key, value = map(reader.attribute, pair)
            if spec.setdefault(key, value) is not value:
                return None
    except (TextError, ValueError):
        return None
    return spec


def _items(text: str, separator: str) -> list[str]:
    """What lies between the outermost separators, up to the bracket that `text` does not open."""
    items, start, depth = [], 0, 0
    for match in _MARK.finditer(text):
        mark = match[0]
        depth += (mark in "<([{") - (mark in ">)]}")
        if depth < 0 or (depth == 0 and mark == separator):
            items.append(text[start : match.start()].strip())
            start = match.end()
        if depth < 0:
            return [] if items == [""] else items
    raise ValueError("a bracket is never closed")
