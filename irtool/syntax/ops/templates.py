"""Prints an op from the text of an earlier one with the same signature."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from irtool.ir.core import Operation, Region, signature_of
from irtool.syntax.ops.printer import OpPrinter

# The attribute printer's placeholders look alike, but have no `%`.
_HOLE = re.compile("\0(%?)([0-9]+)\0")

Print = Callable[[OpPrinter, Any], str]


class Templates:
    def __init__(self, p: OpPrinter) -> None:
        self._p = p
        self._known: dict[tuple[object, ...], _Template | None] = {}

    def fill(self, op: Operation, print: Print) -> str:
        """What `print` gives, which must not look into the op's regions or at its producers."""
        signature = signature_of(op)
        template = self._known.get(signature)
        if template is None:
            # Only a second sight earns a template, and each operand must stand for one place.
            if signature not in self._known or len(set(op.operands)) < len(op.operands):
                text = print(self._p, op)
                # Not sooner: a template would ask for aliases out of order.
                self._known.setdefault(signature, None)
                return text
            template = self._known[signature] = _Template(self._p, op, print)
        p = self._p
        if not template.regions:
            return template.text.format(*map(p.value, op.operands))
        regions = [p.region(op.regions[index], **flags) for index, flags in template.regions]
        return template.text.format(*map(p.value, op.operands), *regions)


class _Template(OpPrinter):
    """Prints one op with holes for its operands and regions."""

    def __init__(self, p: OpPrinter, op: Operation, print: Print) -> None:
        vars(self).update(vars(p))
        self._op = op
        self.value = lambda value: f"\0%{op.operands.index(value)}\0"
        self.regions: list[tuple[int, dict[str, bool]]] = []
        text = print(self, op).replace("{", "{{").replace("}", "}}")
        self.text = _HOLE.sub(lambda hole: f"{{{hole[2]}}}" if hole[1] else hole[0], text)

    def region(self, region: Region, **flags: bool) -> str:
        self.regions.append((self._op.regions.index(region), flags))
        return f"\0%{len(self._op.operands) + len(self.regions) - 1}\0"
