"""Whether an operand of an affine op is a symbol, from a look at its definition alone."""

from __future__ import annotations

from irtool.dialects.affine.validity import AffineArithmetic, AffineLoop
from irtool.ir.core import Value
from irtool.ir.traits import AffineScope
from irtool.ir.unknown import UnknownOp


def is_surely_symbol(value: Value) -> bool:
    return value.block is not None and isinstance(value.block.parent_op, AffineScope)


def may_be_dimension(value: Value) -> bool:
    """Whether it may vary with an affine loop in a way that `affine.apply` bars from a symbol."""
    owner = value.block and value.block.parent_op
    if value.producer is not None:
        return isinstance(value.producer, AffineArithmetic) and not isinstance(owner, AffineScope)
    if isinstance(owner, UnknownOp):  # It may stand for an outer value.
        return owner.enclosing(AffineLoop) is not None
    return isinstance(owner, AffineLoop)
