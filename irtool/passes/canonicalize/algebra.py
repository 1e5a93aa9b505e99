"""The patterns that follow from the laws that an op states, whatever its dialect."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.ir.algebra import Algebraic, Idempotent
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def drop_special_operand(op: Algebraic, build: Builder) -> Outcome:
    """x op identity = x, and x op absorbing = absorbing."""
    declined = None
    for at, value in enumerate(op.operands):
        if (constant := uniform_scalar(value)) is None:
            continue
        for elements, result in ((op.identity, op.operands[1 - at]), (op.absorbing, value)):
            element = op.find(elements, at, constant)
            if element is None or result.type is not op.results[0].type:
                continue
            if not (missing := ",".join(op.missing_flags(element))):
                return result
            declined = Declined(f"folding its operand {constant.value} needs fastmath<{missing}>")
    return declined


@canonical
def fold_idempotent(op: Idempotent, build: Builder) -> Outcome:
    lhs, rhs = op.operands
    return lhs if lhs is rhs and lhs.type is op.results[0].type else None
