"""How values enter and leave the regions of scf ops."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Region
from irtool.ir.field_rules import counted
from irtool.ir.fields import Operands
from irtool.ir.interfaces import ReturnLike
from irtool.ir.traits import Pure, Terminator, require_types
from irtool.ir.types import Type
from irtool.syntax.ops.state import Argument, OperationState


class Yield(Terminator, ReturnLike, Pure, name="scf.yield"):
    """Ends a region, and hands `values` to the op around it."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


def require_yields(op: Operation, region: Region, wanted: Sequence[Type]) -> None:
    for block in region.blocks:
        if isinstance(end := block.last, Yield):
            require_types(op, "the values that it yields", end.operand_types, wanted)


def require_arguments(op: Operation, region: Region, wanted: Sequence[Type]) -> None:
    if region.blocks:
        require_types(op, "its region's arguments", region.entry.arg_types, wanted)


def typed_arguments(
    state: OperationState, names: Sequence[int], types: Sequence[Type]
) -> list[Argument]:
    """The block arguments of an assignment list, once its types have been read."""
    if len(names) != len(types):
        raise state.error(f"carries {counted(len(names), 'value')}, so it needs as many types")
    return list(map(Argument, names, types))
