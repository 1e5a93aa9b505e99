"""Prints an op from the text of an earlier one with the same signature."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from irtool.ir.core import Operation, Region, signature_of
from irtool.syntax.ops.printer import OpPrinter

# The attribute printer's placeholders look alike, but have no `%` or `^`.
_HOLE = re.compile("\0([%^][0-9]+)\0")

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
        p, parts, operands = self._p, template.parts.copy(), op.operands
        for place, index in template.operand_holes:
            parts[place] = p.value(operands[index])
        for place, index, flags in template.region_holes:
            parts[place] = p.region(op.regions[index], **flags)
        return "".join(parts)


class _Template:
    """The `parts` of an op's text. A hole has its place there, and the index of what fills it."""

    __slots__ = ("operand_holes", "parts", "region_holes")

    def __init__(self, p: OpPrinter, op: Operation, print: Print) -> None:
        marker = _HoleMarker(p, op)
        self.parts = _HOLE.split(print(marker, op))
        holes = [(place, self.parts[place]) for place in range(1, len(self.parts), 2)]
        self.operand_holes = [(place, int(hole[1:])) for place, hole in holes if hole[0] == "%"]
        # Regions print in the order in which they were asked for, which decides their aliases.
        self.region_holes = [
            (place, index, flags)
            for number, (index, flags) in enumerate(marker.regions)
            for place, hole in holes
            if hole == f"^{number}"
        ]


class _HoleMarker(OpPrinter):
    """Prints one op with holes for its operands and regions."""

    def __init__(self, p: OpPrinter, op: Operation) -> None:
        vars(self).update(vars(p))
        self._op = op
        self.value = lambda value: f"\0%{op.operands.index(value)}\0"
        self.regions: list[tuple[int, dict[str, bool]]] = []

    def region(self, region: Region, **flags: bool) -> str:
        self.regions.append((self._op.regions.index(region), flags))
        return f"\0^{len(self.regions) - 1}\0"
