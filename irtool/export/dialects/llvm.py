"""The target of a module."""

from __future__ import annotations

import re

from irtool.dialects.builtin import Module
from irtool.export.hooks import Additions, translates
from irtool.ir.attributes import Attribute, StringAttr
from irtool.ir.core import Operation
from irtool.syntax.strings import quote

_RULE = r"[eE]|m:[a-z]|ni(:\d+)+|F[in]\d+|[SPAG]\d+|[ifvn]\d+(:\d+)*|[pa]\d*(:\d+)+"


def _text(op: Operation, value: Attribute, what: str) -> str:
    if not isinstance(op, Module) or not isinstance(value, StringAttr):
        raise op.error(f"has a {what}, which must be a string on the module")
    return value.value


@translates("llvm.target_triple")
def _triple(op: Operation, value: Attribute, additions: Additions) -> None:
    additions.header.append(f"target triple = {quote(_text(op, value, 'target triple'))}")


@translates("llvm.data_layout")
def _layout(op: Operation, value: Attribute, additions: Additions) -> None:
    layout = _text(op, value, "data layout")
    if layout and not all(re.fullmatch(_RULE, rule, re.ASCII) for rule in layout.split("-")):
        raise op.error("has a malformed data layout")
    additions.header.append(f"target datalayout = {quote(layout)}")
