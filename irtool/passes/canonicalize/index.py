"""The ops of this dialect also fold on constants and follow the algebraic laws above."""

from __future__ import annotations

from irtool.analysis.constants.evaluation import evaluate
from irtool.dialects import index
from irtool.dialects.scalar_bodies import laws_of
from irtool.ir.algebra import Associative
from irtool.ir.traits import constant_int, constant_of
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import variant


@canonical
def merge_constants(op: index.Binary, build: Builder) -> Outcome:
    """Two associative ops of one kind, each with a constant, become one op with one constant.

    Before: index.add(index.add(%x, 3), 4)
    After:  index.add(%x, 7)
    """
    inner, outer = op.lhs.producer, constant_of(op.rhs)
    if outer is None or type(inner) is not type(op) or not isinstance(laws_of(op), Associative):
        return None
    assert inner is not None
    if (first := constant_of(inner.operands[1])) is None or not (
        both := evaluate(op, [first, outer])
    ):
        return None
    merged = build.insert(index.Constant((), op.result_types, {"value": both[0]})).result
    return variant(op, lhs=inner.operands[0], rhs=merged)


@canonical
def cancel_equal_operands(op: index.Sub | index.XOr, build: Builder) -> Outcome:
    """The difference or xor of a value with itself is 0.

    Before: index.sub(%x, %x)
    After:  0
    """
    return index.Constant.build(value=0) if op.lhs is op.rhs else None


@canonical
def simplify_comparison(op: index.Cmp, build: Builder) -> Outcome:
    """A comparison of a value with itself is a constant.

    A test whether a difference is 0 compares the two operands instead. That holds only for `eq` and
    `ne`, because the difference may wrap.

    Before: index.cmp eq(index.sub(%x, %y), 0)
    After:  index.cmp eq(%x, %y)
    """
    if op.lhs is op.rhs:
        return index.BoolConstant.build(value=op.pred == "eq" or op.pred[1:] in ("le", "ge"))
    # The order of x - y and 0 is not that of x and y, since the difference may wrap.
    for one, other in (op.operands, op.operands[::-1]) if op.pred in ("eq", "ne") else ():
        if isinstance(difference := one.producer, index.Sub) and constant_int(other) == 0:
            return variant(op, lhs=difference.lhs, rhs=difference.rhs)
    return None
