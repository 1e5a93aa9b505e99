"""The flags, types and shapes of op that the arith and math dialects share."""

from __future__ import annotations

from irtool.ir.algebra import Algebraic
from irtool.ir.attributes import EnumAttr, Enumeration
from irtool.ir.constraints import ANY_FLOAT, SIGNLESS_OR_INDEX, elementwise, exactly
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import enum_of
from irtool.ir.traits import Elementwise, NoEffect, Pure
from irtool.ir.types import I1, ShapedType, Type

_FLAGS = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
FASTMATH = Enumeration("arith.fastmath", _FLAGS, flags=True, groups={"fast": _FLAGS})
OVERFLOW = Enumeration("arith.overflow", ("nsw", "nuw"), flags=True, separator=", ")

BOOL_LIKE = elementwise(exactly("an i1", I1))
INT_LIKE = elementwise(SIGNLESS_OR_INDEX)
FLOAT_LIKE = elementwise(ANY_FLOAT)


def bools_like(type: Type) -> Type:
    """The type that has an i1 for each element of `type`."""
    return type.with_element(I1) if isinstance(type, ShapedType) else I1


def fastmath_flags(op: Operation) -> frozenset[str]:
    """The fastmath flags of `op`. The set is empty if it cannot have any."""
    attr = op.attrs.get("fastmath") if "fastmath" in op.definition.property_keys else None
    return attr.cases if isinstance(attr, EnumAttr) else frozenset()


class HasFastMath(Operation):
    fastmath = Attr(enum_of(FASTMATH), default=FASTMATH())


class HasOverflow(Operation):
    """Gives poison on signed wrapping under `nsw`, and on unsigned wrapping under `nuw`."""

    overflow_flags = Attr(enum_of(OVERFLOW), key="overflowFlags", default=OVERFLOW())


class IntBinary(Algebraic, NoEffect):
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    result = Result(INT_LIKE, like="lhs")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class FloatUnary(HasFastMath, Elementwise, Pure):
    operand = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE, like="operand")

    syntax = "$operand angled(`fastmath`, $fastmath) attr-dict `:` type($operand)"


class FloatBinary(HasFastMath, Algebraic, Pure):
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, like="lhs")
    result = Result(FLOAT_LIKE, like="lhs")

    syntax = "$lhs `,` $rhs angled(`fastmath`, $fastmath) attr-dict `:` type($lhs)"

    @property
    def fastmath_flags(self) -> frozenset[str]:
        return self.fastmath.cases
