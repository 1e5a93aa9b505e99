"""The patterns that follow from the laws that an op states, whatever its dialect."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects.scalar_bodies import HasScalarBody, laws_of
from irtool.ir.algebra import Algebraic, Idempotent
from irtool.ir.types import element_of
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def drop_special_operand(op: Algebraic | HasScalarBody, build: Builder) -> Outcome:
    """x op identity = x, and x op absorbing = absorbing."""
    declined = None
    for at, value in enumerate(op.operands):
        constant = uniform_scalar(value)
        if constant is None or constant.type is not element_of(value.type):
            continue
        if (laws := laws_of(op)) is None:
            return None
        for elements, result in ((laws.identity, op.operands[1 - at]), (laws.absorbing, value)):
            element = laws.find(elements, at, constant)
            if element is None or result.type is not op.results[0].type:
                continue
            if not (missing := ",".join(laws.missing_flags(element))):
                return result
            declined = Declined(f"folding its operand {constant.value} needs fastmath<{missing}>")
    return declined


@canonical
def fold_idempotent(op: Idempotent | HasScalarBody, build: Builder) -> Outcome:
    """x op x = x."""
    match op.operands:
        case (lhs, rhs) if lhs is rhs and lhs.type is op.results[0].type:
            return lhs if isinstance(laws_of(op), Idempotent) else None
    return None
