"""Arithmetic on integers, which have no sign of their own: each op says how it reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.dialects.arith.families import BOOL_LIKE, INT_LIKE, HasOverflow, IntBinary
from irtool.ir.algebra import Associative, Element, Idempotent, signed_max, signed_min
from irtool.ir.attributes import IntegerAttr
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import Flag, Operand, Result
from irtool.ir.traits import Commutative, Elementwise, Pure, constant_int, constant_of

_ZERO_ON_THE_LEFT = Element(0, "left", is_partial=True)


class Wrapping(HasOverflow, IntBinary, Pure):
    syntax = "$lhs `,` $rhs angled(`overflow`, $overflow_flags) attr-dict `:` type($lhs)"


class MayBeExact(IntBinary):
    """With `exact`, gives poison where it would drop a remainder."""

    exact = Flag(key="isExact")

    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($lhs)"


class Division(IntBinary):
    """Undefined for a divisor of 0 and, if signed, for the least integer divided by -1."""

    is_signed: ClassVar[bool] = False
    absorbing = (_ZERO_ON_THE_LEFT,)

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


class AddI(Wrapping, Commutative, Associative, name="arith.addi"):
    """The sum, wrapped to the width of the type."""

    identity = (Element(0),)


class SubI(Wrapping, name="arith.subi"):
    """The difference, wrapped to the width of the type."""

    identity = (Element(0),)


class MulI(Wrapping, Commutative, Associative, name="arith.muli"):
    """The product, wrapped to the width of the type."""

    identity = (Element(1),)
    absorbing = (Element(0),)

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


class SubUIExtended(Elementwise, Pure, name="arith.subui_extended"):
    """The wrapped difference, and whether the unsigned subtraction borrowed."""

    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    diff = Result(INT_LIKE, like="lhs", hint="diff")
    borrow = Result(BOOL_LIKE, hint="borrow")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($borrow)"


class MulSIExtended(WideProduct, name="arith.mulsi_extended"):
    """The low and the high half of the full signed product."""


class MulUIExtended(WideProduct, name="arith.mului_extended"):
    """The low and the high half of the full unsigned product."""


class DivSI(MayBeExact, SignedDivision, name="arith.divsi"):
    """The signed quotient, rounded toward zero."""

    identity = (Element(1),)


class DivUI(MayBeExact, Division, name="arith.divui"):
    """The unsigned quotient, rounded down."""

    identity = (Element(1),)


class CeilDivSI(SignedDivision, name="arith.ceildivsi"):
    """The signed quotient, rounded up."""

    identity = (Element(1),)


class CeilDivUI(Division, name="arith.ceildivui"):
    """The unsigned quotient, rounded up."""

    identity = (Element(1),)


class FloorDivSI(SignedDivision, name="arith.floordivsi"):
    """The signed quotient, rounded down."""

    identity = (Element(1),)


class RemSI(SignedDivision, name="arith.remsi"):
    """The remainder of a signed division; it has the sign of `lhs`."""


class RemUI(Division, name="arith.remui"):
    """The remainder of an unsigned division."""


class AndI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.andi"):
    """The bits that are set in both operands."""

    identity = (Element(-1),)
    absorbing = (Element(0),)


class OrI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.ori"):
    """The bits that are set in either operand."""

    identity = (Element(0),)
    absorbing = (Element(-1),)


class XOrI(IntBinary, Commutative, Pure, Associative, name="arith.xori"):
    """The bits in which the operands differ."""

    identity = (Element(0),)


class ShLI(Wrapping, name="arith.shli"):
    """`lhs` shifted left; poison unless `rhs` is below the width."""

    identity = (Element(0),)
    absorbing = (_ZERO_ON_THE_LEFT,)


class ShRSI(MayBeExact, Pure, name="arith.shrsi"):
    """`lhs` shifted right, filled with its sign; poison unless `rhs` is below the width."""

    identity = (Element(0),)
    absorbing = (_ZERO_ON_THE_LEFT,)


class ShRUI(MayBeExact, Pure, name="arith.shrui"):
    """`lhs` shifted right, filled with zeros; poison unless `rhs` is below the width."""

    identity = (Element(0),)
    absorbing = (_ZERO_ON_THE_LEFT,)


class MaxSI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.maxsi"):
    """The greater operand, read as signed."""

    identity = (Element(signed_min),)
    absorbing = (Element(signed_max),)


class MaxUI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.maxui"):
    """The greater operand, read as unsigned."""

    identity = (Element(0),)
    absorbing = (Element(-1),)


class MinSI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.minsi"):
    """The lesser operand, read as signed."""

    identity = (Element(signed_max),)
    absorbing = (Element(signed_min),)


class MinUI(IntBinary, Commutative, Pure, Associative, Idempotent, name="arith.minui"):
    """The lesser operand, read as unsigned."""

    identity = (Element(-1),)
    absorbing = (Element(0),)
