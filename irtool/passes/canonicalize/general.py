"""These two patterns apply to every dialect. They are tried first, and cannot be turned off."""

from __future__ import annotations

from typing import Any

from irtool.analysis.constants.evaluation import evaluate, why_not_evaluated
from irtool.ir.core import Value
from irtool.ir.traits import Commutative, ConstantLike, Elementwise, constant_of
from irtool.rewrite import Builder, Declined, Outcome, Pattern, pattern
from irtool.rewrite.constants import materialize_constant


@pattern
def fold_constants(op: Elementwise, build: Builder) -> Outcome:
    """An elementwise op whose operands are all constants is replaced by its result.

    The op stays if it is undefined or gives poison for those operands, as a division by zero does.

    Before: arith.addi(2, 3)
    After:  5
    """
    operands = []
    for value in op.operands:
        if (attr := constant_of(value)) is None:
            return None
        operands.append(attr)
    if (attrs := evaluate(op, operands)) is None:
        reason = why_not_evaluated(op, operands)
        return Declined(reason) if reason else None
    dialect = op.name.partition(".")[0]
    made = [
        materialize_constant(dialect, *pair) for pair in zip(attrs, op.result_types, strict=True)
    ]
    if None in made:
        return Declined("no constant op can hold its result")
    return [build.insert(constant).results[0] for constant in made if constant]


@pattern
def move_constants_right(op: Commutative, build: Builder) -> Outcome:
    """The constant operands of a commutative op move to the right.

    Before: arith.muli(3, %x)
    After:  arith.muli(%x, 3)
    """
    if not any(map(_is_constant, op.operands[:-1])):
        return None
    ordered = sorted(op.operands, key=_is_constant)
    if tuple(ordered) == op.operands:
        return None
    build.set_operands(op, ordered)
    return True


def _is_constant(value: Value) -> bool:
    return isinstance(value.producer, ConstantLike)


PATTERNS: list[Pattern[Any]] = [fold_constants, move_constants_right]
