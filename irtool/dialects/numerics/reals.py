"""Floats of a scalar body with Python's operators, so that a formula reads as one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

from irtool.dialects.scalars import Scalars
from irtool.ir.core import Value
from irtool.ir.types import F32, F64, FloatType, Type, bit_width


class Condition:
    def __init__(self, b: Scalars, value: Value) -> None:
        self.b = b
        self.value = value

    def __and__(self, other: Condition) -> Condition:
        return Condition(self.b, self.b.andi(self.value, other.value))

    def __or__(self, other: Condition) -> Condition:
        return Condition(self.b, self.b.ori(self.value, other.value))

    def __invert__(self) -> Condition:
        return Condition(self.b, self.b.xori(self.value, 1))

    def select(self, if_true: Real | float, if_false: Real | float) -> Real:
        return Real(self.b, self.b.select(self.value, _scalar(if_true), _scalar(if_false)))


def _scalar(x: Real | float) -> Value | float:
    return x.value if isinstance(x, Real) else x


def _operator(name: str, *, reflected: bool = False) -> Callable[[Real, Real | float], Real]:
    def apply(x: Real, y: Real | float) -> Real:
        operands = [_scalar(y), x.value] if reflected else [x.value, _scalar(y)]
        return Real(x.b, x.b.results(name, *operands)[0])

    return apply


def _relation(name: str) -> Callable[[Real, Real | float], Condition]:
    return lambda x, y: Condition(x.b, x.b.compare(name, x.value, _scalar(y)))


class Real:
    """Every float op of arith and math is a method: `x.exp()`, `y.atan2(x)`."""

    def __init__(self, b: Scalars, value: Value) -> None:
        self.b = b
        self.value = value

    __add__, __radd__ = _operator("addf"), _operator("addf", reflected=True)
    __sub__, __rsub__ = _operator("subf"), _operator("subf", reflected=True)
    __mul__, __rmul__ = _operator("mulf"), _operator("mulf", reflected=True)
    __truediv__, __rtruediv__ = _operator("divf"), _operator("divf", reflected=True)
    __lt__, __le__ = _relation("lt"), _relation("le")
    __gt__, __ge__ = _relation("gt"), _relation("ge")
    equals = _relation("eq")

    def __getattr__(self, name: str) -> Callable[..., Real]:
        build = getattr(self.b, name)
        return lambda *others: Real(self.b, build(self.value, *map(_scalar, others)))

    def __neg__(self) -> Real:
        return self.negf()

    def __abs__(self) -> Real:
        return self.absf()

    def number(self, number: float) -> Real:
        """A constant of the same type."""
        return Real(self.b, self.b.constant(number, self.value.type))

    def is_nan(self) -> Condition:
        return ~self.equals(self)

    def is_infinite(self) -> Condition:
        return abs(self).equals(inf)

    def is_whole(self) -> Condition:
        return self.floor().equals(self)

    def polynomial(self, coefficients: Sequence[float]) -> Real:
        """Of degree 1 or more. The constant term comes first."""
        total = self * coefficients[-1] + coefficients[-2]
        for coefficient in reversed(coefficients[:-2]):
            total = total * self + coefficient
        return total


def at_least(b: Scalars, x: Value, type: FloatType = F32) -> Value:
    """The float `x`, extended to `type` if it is narrower."""
    return b.convert(x, type) if bit_width(x.type) < type.width else x


def rounded(b: Scalars, x: Value, type: Type) -> Value:
    """The float `x` as another. A type that has only numbers takes NaN as 0, and saturates."""
    if x.type is not type and isinstance(type, FloatType) and type.format.specials == "finite":
        wide, largest = Real(b, at_least(b, x)), type.format.decode(type.format.sign_bit - 1)
        x = wide.is_nan().select(0, wide.minimumf(largest).maximumf(-largest)).value
    return b.convert(x, type)


def in_precision(
    b: Scalars, formula: Callable[..., Real], *operands: Value, type: FloatType = F64
) -> Value:
    """`formula`, computed in at least `type` and rounded to the type of the operands."""
    result = formula(*[Real(b, at_least(b, x, type)) for x in operands])
    return rounded(b, result.value, operands[0].type)
