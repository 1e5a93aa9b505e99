"""What follows from poison, and from a block that is never reached."""

from __future__ import annotations

from irtool.analysis.constants.table import SCALAR_RULES
from irtool.dialects import arith, cf, ub
from irtool.ir.core import Value
from irtool.ir.traits import Elementwise, constant_of
from irtool.ir.types import RankedType, ShapedType
from irtool.passes.canonicalize.cf import jump
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


def _is_poison(value: Value) -> bool:
    return constant_of(value) is ub.POISON


@canonical
def spread_poison(op: Elementwise, build: Builder) -> Outcome:
    if not any(map(_is_poison, op.operands)) or SCALAR_RULES.get(op) is None:
        return None
    if isinstance(op, arith.Select):
        return op.false_value if _is_poison(op.true_value) else op.true_value
    for type_ in op.result_types:
        # Another operand may still say what the shape is.
        if isinstance(type_, ShapedType) and not (
            isinstance(type_, RankedType) and type_.is_static
        ):
            return None
    return [build.insert(ub.Poison.build(result=type_)).result for type_ in op.result_types]


@canonical
def avoid_unreachable(op: cf.CondBr, build: Builder) -> Outcome:
    for index, block in enumerate(op.successors):
        if isinstance(block.first, ub.Unreachable):
            return jump(op, 1 - index)
    return None
