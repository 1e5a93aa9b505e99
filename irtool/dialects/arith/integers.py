"""Arithmetic on integers, which have no sign of their own: each op says how it reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.dialects.arith.families import BOOL_LIKE, INT_LIKE, HasOverflow, IntBinary
from irtool.ir.attributes import IntegerAttr
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import Flag, Operand, Result
from irtool.ir.traits import Commutative, Elementwise, Pure, constant_int, constant_of


class Wrapping(HasOverflow, IntBinary, Pure):
    syntax = "$lhs `,` $rhs angled(`overflow`, $overflow_flags) attr-dict `:` type($lhs)"


class MayBeExact(IntBinary):
    """With `exact`, gives poison where it would drop a remainder."""

    exact = Flag(key="isExact")

    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($lhs)"


class Division(IntBinary):
    """Undefined for a divisor of 0 and, if signed, for the least integer divided by -1."""

    is_signed: ClassVar[bool] = False

    @property
    def is_speculatable(self) -> bool:
        divisor = constant_of(self.rhs)
        if isinstance(divisor, DenseElementsAttr) and divisor.is_splat:
            divisor = divisor.element(0)
        if not isinstance(divisor, IntegerAttr):
            return False
        return divisor.signed != 0 and not (self.is_signed and divisor.signed == -1)


class SignedDivision(Division):
    is_signed = True


class WideProduct(Commutative, Elementwise, Pure):
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    low = Result(INT_LIKE, like="lhs", hint="low")
    high = Result(INT_LIKE, like="lhs", hint="high")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class AddI(Wrapping, Commutative, name="arith.addi"):
    """The sum, wrapped to the width of the type."""


class SubI(Wrapping, name="arith.subi"):
    """The difference, wrapped to the width of the type."""


class MulI(Wrapping, Commutative, name="arith.muli"):
    """The product, wrapped to the width of the type."""

    def result_hints(self) -> Sequence[str] | None:
        for scale, factor in (self.operands, self.operands[::-1]):
            is_vscale = scale.producer is not None and scale.producer.name == "vector.vscale"
            if is_vscale and (count := constant_int(factor)) is not None:
                return [f"c{count}_vscale"]
        return None


class AddUIExtended(Commutative, Elementwise, Pure, name="arith.addui_extended"):
    """The wrapped sum, and whether the unsigned addition carried."""

    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    sum = Result(INT_LIKE, like="lhs", hint="sum")
    overflow = Result(BOOL_LIKE, hint="overflow")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)"


class MulSIExtended(WideProduct, name="arith.mulsi_extended"):
    """The low and the high half of the full signed product."""


class MulUIExtended(WideProduct, name="arith.mului_extended"):
    """The low and the high half of the full unsigned product."""


class DivSI(MayBeExact, SignedDivision, name="arith.divsi"):
    """The signed quotient, rounded toward zero."""


class DivUI(MayBeExact, Division, name="arith.divui"):
    """The unsigned quotient, rounded down."""


class CeilDivSI(SignedDivision, name="arith.ceildivsi"):
    """The signed quotient, rounded up."""


class CeilDivUI(Division, name="arith.ceildivui"):
    """The unsigned quotient, rounded up."""


class FloorDivSI(SignedDivision, name="arith.floordivsi"):
    """The signed quotient, rounded down."""


class RemSI(SignedDivision, name="arith.remsi"):
    """The remainder of a signed division; it has the sign of `lhs`."""


class RemUI(Division, name="arith.remui"):
    """The remainder of an unsigned division."""


class AndI(IntBinary, Commutative, Pure, name="arith.andi"):
    """The bits that are set in both operands."""


class OrI(IntBinary, Commutative, Pure, name="arith.ori"):
    """The bits that are set in either operand."""


class XOrI(IntBinary, Commutative, Pure, name="arith.xori"):
    """The bits in which the operands differ."""


class ShLI(Wrapping, name="arith.shli"):
    """`lhs` shifted left; poison unless `rhs` is below the width."""


class ShRSI(MayBeExact, Pure, name="arith.shrsi"):
    """`lhs` shifted right, filled with its sign; poison unless `rhs` is below the width."""


class ShRUI(MayBeExact, Pure, name="arith.shrui"):
    """`lhs` shifted right, filled with zeros; poison unless `rhs` is below the width."""


class MaxSI(IntBinary, Commutative, Pure, name="arith.maxsi"):
    """The greater operand, read as signed."""


class MaxUI(IntBinary, Commutative, Pure, name="arith.maxui"):
    """The greater operand, read as unsigned."""


class MinSI(IntBinary, Commutative, Pure, name="arith.minsi"):
    """The lesser operand, read as signed."""


class MinUI(IntBinary, Commutative, Pure, name="arith.minui"):
    """The lesser operand, read as unsigned."""
