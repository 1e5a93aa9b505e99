"""How wide `index` is, by the data layouts around an op."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.attributes import IntegerAttr, TypeAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import SymbolTable
from irtool.ir.types import DEFAULT_INDEX_WIDTH, INDEX
from irtool.ir.unknown import UnknownOp

UNKNOWN_WIDTH = "has a data layout that irtool cannot read, or an index outside 8 to 64 bits"

_WIDTHS = range(8, DEFAULT_INDEX_WIDTH + 1)
_MAY_HAVE_LAYOUT = (SymbolTable, UnknownOp)


def index_width(op: Operation) -> int | None:
    """The bits of an index in `op`: the nearest layout that names it decides. None if unknown."""
    for scope in (op, *op.ancestors()):
        if widths := _stated_widths(scope):
            return widths.pop() if len(widths) == 1 else None
    return DEFAULT_INDEX_WIDTH


def has_one_index_width(root: Operation, scopes: Sequence[Operation] = ()) -> bool:
    """A caller that has `root.ops_with_regions()` at hand may pass that as `scopes`."""
    scopes = scopes or root.ops_with_regions()
    stating = [op for op in scopes if isinstance(op, _MAY_HAVE_LAYOUT) and _stated_widths(op)]
    return len({index_width(op) for op in (root, *stating)}) == 1


def _stated_widths(op: Operation) -> set[int | None]:
    widths: set[int | None] = set()
    if not (isinstance(op, UnknownOp) or (op.attrs and isinstance(op, SymbolTable))):
        return widths
    from irtool.syntax.dlti import specs_of

    for spec in specs_of(op):
        if spec is None:
            widths.add(None)
        elif (width := spec.get(TypeAttr(INDEX))) is not None:
            widths.add(
                width.value if isinstance(width, IntegerAttr) and width.value in _WIDTHS else None
            )
    return widths
