"""These patterns follow from the algebraic laws that an op declares, whatever its dialect.

They also apply to an op whose scalar body is such an op, as that of `stablehlo.add` is.
"""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects.scalar_bodies import HasScalarBody, laws_of
from irtool.ir.algebra import Algebraic, Idempotent
from irtool.ir.traits import ConstantLike
from irtool.ir.types import element_of
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def drop_special_operand(op: Algebraic | HasScalarBody, build: Builder) -> Outcome:
    """An op with an identity element gives its other operand, and an absorbing element wins.

    For floats, `x + -0.0`, `x - 0.0`, `x * 1.0` and `x / 1.0` are `x`, and a NaN operand of these
    ops gives NaN. Folding `x + 0.0` needs the flag `nsz`, and folding `x * 0.0` needs `nsz` and
    `nnan`.

    Before: arith.addi(%x, 0), arith.muli(%x, 0)
    After:  %x, 0
    """
    declined = None
    for at, value in enumerate(op.operands):
        constant = uniform_scalar(value) if isinstance(value.producer, ConstantLike) else None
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
    """An idempotent op, such as `andi` or `maxsi`, of a value with itself is that value.

    Before: arith.andi(%x, %x)
    After:  %x
    """
    operands = op.operands
    if len(operands) != 2 or (value := operands[0]) is not operands[1]:
        return None
    is_law = value.type is op.results[0].type and isinstance(laws_of(op), Idempotent)
    return value if is_law else None
