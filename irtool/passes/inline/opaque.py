"""Which of the ops with unknown effects could allocate stack memory or call a function."""

from __future__ import annotations

from irtool.analysis.symbol_uses import names_in
from irtool.ir.core import Operation
from irtool.ir.effects import is_opaque
from irtool.ir.types import (
    AnyMemRef,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    Type,
    element_of,
)
from irtool.ir.unknown import UNKNOWN_TYPE, ForeignOp


def may_reach_memory(op: Operation) -> bool:
    """Whether `op` is opaque, and does more than compute on scalars and tensors of them."""
    if not is_opaque(op):
        return False
    types = [*op.operand_types, *op.result_types]
    if not types or names_in(op):
        return True
    # A foreign op's text may be all that tells the types of its values.
    if UNKNOWN_TYPE in types and isinstance(op, ForeignOp):
        pieces = (piece if isinstance(piece, str) else piece.name for piece in op.text)
        if any("!" in piece or "memref" in piece for piece in pieces):
            return True
    return not all(type is UNKNOWN_TYPE or _is_data(type) for type in types)


def _is_data(type: Type) -> bool:
    is_number = isinstance(element_of(type), IntegerType | IndexType | FloatType | ComplexType)
    return is_number and not isinstance(type, AnyMemRef)
