"""These patterns use the freedom that poison and unreachable code give."""

from __future__ import annotations

from irtool.analysis.constants.table import SCALAR_RULES
from irtool.dialects import arith, cf, ub
from irtool.ir.core import Value
from irtool.ir.traits import Elementwise, constant_of
from irtool.ir.types import has_open_sizes
from irtool.passes.canonicalize.cf import jump
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


def _is_poison(value: Value) -> bool:
    return constant_of(value) is ub.POISON


@canonical
def spread_poison(op: Elementwise, build: Builder) -> Outcome:
    """Elementwise arithmetic on poison gives poison.

    The result must be a scalar or have a static shape. An `arith.select` with a poison operand is
    replaced by a value that it could have chosen.

    Before: arith.addi(%x, ub.poison), arith.select(%c, ub.poison, %y)
    After:  ub.poison, %y
    """
    if not any(map(_is_poison, op.operands)) or SCALAR_RULES.get(op) is None:
        return None
    if isinstance(op, arith.Select):
        return op.false_value if _is_poison(op.true_value) else op.true_value
    if any(map(has_open_sizes, op.result_types)):  # Another operand may still give the shape.
        return None
    return [build.insert(ub.Poison.build(result=type)).result for type in op.result_types]


@canonical
def avoid_unreachable(op: cf.CondBr, build: Builder) -> Outcome:
    """A `cf.cond_br` never takes an edge to a block that starts with `ub.unreachable`.

    Before: cf.cond_br %c, ^a, ^b; ^a: ub.unreachable
    After:  cf.br ^b
    """
    for index, block in enumerate(op.successors):
        if isinstance(block.first, ub.Unreachable):
            return jump(op, 1 - index)
    return None
