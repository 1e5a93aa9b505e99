"""The laws of an elementwise op with two operands. An op states them, and passes ask for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import ClassVar, Literal, NamedTuple

from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.traits import Commutative, Elementwise
from irtool.ir.types import FloatType, IndexType, IntegerType, Type, bit_width


def signed_min(width: int) -> int:
    return -(1 << width >> 1)


def signed_max(width: int) -> int:
    return ~signed_min(width)


class Element(NamedTuple):
    """A value of one operand for which a law holds, whatever the other operand is.

    `number` is an `int` for integer types, or a `float` for float types. `side` says which operand
    it is.
    """

    number: float | Callable[[int], int]
    """An int, or a function of the width, is for integer types and wraps: -1 has all bits set.

    A float is for the float types that hold it exactly. The zeros differ; a NaN is any NaN.
    """
    side: Literal["left", "right"] = "right"
    """Which operand it is. In a `Commutative` op it may be either."""
    needs: Sequence[str] = ()
    """The fastmath flags without which the law is false."""
    is_partial: bool = False
    """Even without flags the op may be undefined or give poison here, as 0 / x does for x = 0."""

    def of(self, type: Type) -> IntegerAttr | FloatAttr | None:
        """This element as a constant of the scalar `type`, if the type has it."""
        number = self.number
        if not isinstance(number, float):
            if not isinstance(type, IntegerType | IndexType):
                return None
            return IntegerAttr(number if isinstance(number, int) else number(bit_width(type)), type)
        if not isinstance(type, FloatType):
            return None
        attr = FloatAttr.of(number, type)
        return attr if attr.value == number or (math.isnan(number) and is_nan(attr)) else None

    def matches(self, constant: Attribute) -> bool:
        if isinstance(constant, IntegerAttr):
            return self.of(constant.type) is constant
        if not isinstance(constant, FloatAttr):
            return False
        if math.isnan(value := constant.value):
            return is_nan(self.of(constant.type))
        return value == self.number and self.of(constant.type) is constant


def is_nan(constant: Attribute | None) -> bool:
    return isinstance(constant, FloatAttr) and math.isnan(constant.value)


class Algebraic(Elementwise):
    """An elementwise op with two operands, no effect, and the laws that it states.

    Its operands and its result have one element type. `identity` and `absorbing` list its identity
    and absorbing elements. For example, `identity = (Element(0),)` is all that `--canonicalize`
    needs to drop the op where its right operand is 0. An op whose scalar body is one algebraic op
    has that op's laws without stating them.
    """

    identity: ClassVar[Sequence[Element]] = ()
    """With one of these as an operand, the result is the other operand."""
    absorbing: ClassVar[Sequence[Element]] = ()
    """With one of these as an operand, the result is that operand."""

    @property
    def fastmath_flags(self) -> frozenset[str]:
        """The flags of this op, to hold against what an element `needs`."""
        return frozenset()

    def find(self, elements: Sequence[Element], operand: int, value: Attribute) -> Element | None:
        """The one of `elements` that this operand is, if it has `value`. Mind `missing_flags`."""
        side, is_either = ("left", "right")[operand], isinstance(self, Commutative)
        found = [e for e in elements if (is_either or e.side == side) and e.matches(value)]
        return min(found, key=lambda element: len(self.missing_flags(element))) if found else None

    def missing_flags(self, element: Element) -> list[str]:
        return sorted(set(element.needs) - self.fastmath_flags)


class Associative(Algebraic):
    """(a op b) op c = a op (b op c), but for the rounding of floats and for flags that poison.

    A reduction may group its terms in any way. Elsewhere, floats need the flag `reassoc`.
    """


class Idempotent(Algebraic):
    """x op x = x."""
