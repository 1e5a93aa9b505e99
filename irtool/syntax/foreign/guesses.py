"""Settles, once all is read, the names in foreign ops that could be uses of later values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from irtool.ir.core import Operation, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.traits import GraphRegions
from irtool.ir.unknown import ForeignOp, UnknownOp
from irtool.syntax.scanner import Document


class Guess(NamedTuple):
    """A name that was taken for the op's own only because it was out of scope."""

    op: ForeignOp
    position: int
    argument: tuple[int, int] | None
    """The region and number of the argument that it became, if any."""


def settle_guesses(document: Document, guesses: Iterable[Guess]) -> None:
    """Make each op correct whether its name is an argument or a use, or else refuse the input."""
    definitions: dict[Region, dict[str | None, Value]] = {}
    for op, position, argument in guesses:
        name = document.tokens[position]
        later = _later_value(op, name, definitions)
        if later is None or argument in op.shadows:
            continue
        # No pass moves or replaces a foreign op, so the name stays out of scope here.
        is_fixed = isinstance(later.producer, ForeignOp) and _may_be_graph(later.producer.parent_op)
        if argument is None or not is_fixed:
            raise IRError(
                f"cannot tell whether '{op.name}' defines {name} or uses the {name} that is "
                "defined later; rename one of them, or write this op in generic form",
                (document, position),
            )
        op.shadows[argument] = len(op.operands)
        op.set_operands((*op.operands, later))


def _may_be_graph(op: Operation | None) -> bool:
    return isinstance(op, GraphRegions | UnknownOp)


def _later_value(
    op: Operation, name: str, definitions: dict[Region, dict[str | None, Value]]
) -> Value | None:
    for inner in (op, *op.ancestors()):
        region = inner.parent.parent if inner.parent else None
        if region is None:
            break
        if region not in definitions:
            definitions[region] = {
                value.name: value
                for block in region.blocks
                for value in (*block.args, *(v for each in block for v in each.results))
            }
        value = definitions[region].get(name)
        if value is not None and (value.block is not inner.parent or _may_be_graph(region.parent)):
            return value
    return None
