"""Affine expressions, maps and sets.

The operators simplify exactly as MLIR's do, no more and no less: the result shows in printed IR.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import gcd
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from irtool.ir.interning import Interned

if TYPE_CHECKING:
    from irtool.ir.types import StridesAndOffset

Kind = Literal["+", "*", "floordiv", "ceildiv", "mod"]
T = TypeVar("T")


class AffineExpr(Interned):
    """The base of affine expressions, with `+`, `-`, `*`, `floordiv`, `ceildiv` and `mod`.

    An expression `is_symbolic` if it names no dimension. Its `divisor` is its largest known factor.
    """

    __slots__ = ("divisor", "is_symbolic")
    is_symbolic: bool
    divisor: int

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        other = _lift(other)
        return _simplify_sum(self, other) or Binary("+", *_in_order(self, other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        other = _lift(other)
        return _simplify_product(self, other) or Binary("*", *_in_order(self, other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -other

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    def floordiv(self, other: AffineExpr | int) -> AffineExpr:
        other = _lift(other)
        return _simplify_quotient("floordiv", self, other) or Binary("floordiv", self, other)

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        other = _lift(other)
        return _simplify_quotient("ceildiv", self, other) or Binary("ceildiv", self, other)

    def mod(self, other: AffineExpr | int) -> AffineExpr:
        other = _lift(other)
        return _simplify_remainder(self, other) or Binary("mod", self, other)

    def combine(self, kind: Kind, other: AffineExpr) -> AffineExpr:
        """`self kind other`, simplified."""
        return _OPERATORS[kind](self, other)

    def walk(self) -> Iterator[AffineExpr]:
        """Every subexpression, operands first, ending with this one."""
        pending, order = [self], []
        while pending:
            order.append(expr := pending.pop())
            if isinstance(expr, Binary):
                pending += (expr.lhs, expr.rhs)
        return reversed(order)

    def reduce(self, leaf: Callable[[AffineExpr], T], binary: Callable[[Kind, T, T], T]) -> T:
        """Fold the tree bottom-up, without recursion."""
        stack: list[T] = []
        for expr in self.walk():
            if isinstance(expr, Binary):
                rhs = stack.pop()
                stack.append(binary(expr.kind, stack.pop(), rhs))
            else:
                stack.append(leaf(expr))
        return stack[0]

    def substitute(
        self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr] = ()
    ) -> AffineExpr:
        """Replace dimensions and symbols by position; those past the end of a list stay."""

        def replace(leaf: AffineExpr) -> AffineExpr:
            if isinstance(leaf, Dim) and leaf.position < len(dims):
                return dims[leaf.position]
            if isinstance(leaf, Symbol) and leaf.position < len(symbols):
                return symbols[leaf.position]
            return leaf

        return self.reduce(replace, lambda kind, lhs, rhs: lhs.combine(kind, rhs))


class Dim(AffineExpr):
    """The dimension with the number `position`, such as `d0`."""

    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls._intern(position)

    def _derived(self) -> dict[str, object]:
        return {"is_symbolic": False, "divisor": 1}


class Symbol(AffineExpr):
    """The symbol with the number `position`, such as `s0`."""

    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls._intern(position)

    def _derived(self) -> dict[str, object]:
        return {"is_symbolic": True, "divisor": 1}


class Constant(AffineExpr):
    """The integer `value` in an affine expression."""

    __slots__ = __match_args__ = ("value",)
    value: int

    def __new__(cls, value: int) -> Self:
        return cls._intern(int(value))

    def _derived(self) -> dict[str, object]:
        return {"is_symbolic": True, "divisor": abs(self.value)}


class Binary(AffineExpr):
    """`lhs` and `rhs`, joined by the `kind` "+", "*", "floordiv", "ceildiv" or "mod".

    Calling this class does not simplify. `a - b` is `a + b * -1`.
    """

    __slots__ = __match_args__ = ("kind", "lhs", "rhs")
    kind: Kind
    lhs: AffineExpr
    rhs: AffineExpr

    def __new__(cls, kind: Kind, lhs: AffineExpr, rhs: AffineExpr) -> Self:
        return cls._intern(kind, lhs, rhs)

    def _derived(self) -> dict[str, object]:
        lhs, rhs = self.lhs, self.rhs
        if self.kind == "*":
            divisor = lhs.divisor * rhs.divisor
        elif self.kind in ("+", "mod"):
            divisor = gcd(lhs.divisor, rhs.divisor)
        elif isinstance(rhs, Constant) and rhs.value and lhs.divisor % rhs.value == 0:
            divisor = lhs.divisor // rhs.divisor
        else:
            divisor = 1
        return {
            "is_symbolic": lhs.is_symbolic and rhs.is_symbolic,
            "divisor": divisor if divisor < 1 << 63 else 1,
        }


_OPERATORS: dict[Kind, Callable[[AffineExpr, AffineExpr], AffineExpr]] = {
    "+": AffineExpr.__add__,
    "*": AffineExpr.__mul__,
    "floordiv": AffineExpr.floordiv,
    "ceildiv": AffineExpr.ceildiv,
    "mod": AffineExpr.mod,
}


def _lift(value: AffineExpr | int) -> AffineExpr:
    return value if isinstance(value, AffineExpr) else Constant(value)


def _folded(value: int) -> Constant | None:
    """Constants have 64 bits; an operation that overflows them stays unfolded."""
    return Constant(value) if -(1 << 63) <= value < 1 << 63 else None


def _split(expr: AffineExpr, kind: Kind) -> tuple[AffineExpr, int] | None:
    """(e, c) if `expr` is `e kind c` for a constant c."""
    if isinstance(expr, Binary) and expr.kind == kind and isinstance(expr.rhs, Constant):
        return expr.lhs, expr.rhs.value
    return None


def _in_order(lhs: AffineExpr, rhs: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    """Two bare operands of `+` or `*` go dimensions first, then by position."""
    if isinstance(lhs, (Dim, Symbol)) and isinstance(rhs, (Dim, Symbol)):
        swap = (rhs.is_symbolic, rhs.position) < (lhs.is_symbolic, lhs.position)
        return (rhs, lhs) if swap else (lhs, rhs)
    return lhs, rhs


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, Constant) and isinstance(rhs, Constant):
        return _folded(lhs.value + rhs.value)
    if isinstance(lhs, Constant) or (lhs.is_symbolic and not rhs.is_symbolic):
        return rhs + lhs
    shifted = _split(lhs, "+")
    if isinstance(rhs, Constant):
        if rhs.value == 0:
            return lhs
        if shifted:  # (e + 2) + 3 = e + 5
            total = _folded(shifted[1] + rhs.value)
            return total and shifted[0] + total
    left, left_factor = _split(lhs, "*") or (lhs, 1)
    right, right_factor = _split(rhs, "*") or (rhs, 1)
    if left is right:  # e * 2 + e * 3 = e * 5
        total = _folded(left_factor + right_factor)
        return total and left * total
    if shifted:  # (e + 2) + f = (e + f) + 2
        return shifted[0] + rhs + shifted[1]
    return _recognize_remainder(lhs, rhs)


def _recognize_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """e - (e floordiv q) * q = e mod q"""
    match rhs:
        case Binary("*", Binary("*", Binary("floordiv", dividend, q), factor), Constant(-1)):
            if dividend is lhs and factor is q:
                return lhs.mod(q)
        case Binary("*", Binary("floordiv", dividend, q), factor):
            if dividend is lhs and isinstance(q, Constant) and q.value > 0 and q is -factor:
                return lhs.mod(q)
            if isinstance(lhs, Binary) and lhs.kind == "+":
                last = _simplify_sum(lhs.rhs, rhs)
                return last and lhs.lhs + last
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, Constant) and isinstance(rhs, Constant):
        return _folded(lhs.value * rhs.value)
    if not lhs.is_symbolic and not rhs.is_symbolic:
        return None
    if isinstance(lhs, Constant) or not rhs.is_symbolic:
        return rhs * lhs
    scaled = _split(lhs, "*")
    if isinstance(rhs, Constant):
        if rhs.value in (0, 1):
            return lhs if rhs.value else rhs
        if scaled:  # (e * 2) * 3 = e * 6
            factor = _folded(scaled[1] * rhs.value)
            return factor and scaled[0] * factor
    return scaled[0] * rhs * scaled[1] if scaled else None  # (e * 2) * s = (e * s) * 2


def _simplify_quotient(kind: Kind, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if not isinstance(rhs, Constant) or rhs.value == 0:
        return None
    by = rhs.value
    if isinstance(lhs, Constant):
        return _folded(lhs.value // by if kind == "floordiv" else -(-lhs.value // by))
    if by == 1:
        return lhs
    if (scaled := _split(lhs, "*")) and scaled[1] % by == 0:
        factor = _folded(scaled[1] // by)
        return factor and scaled[0] * factor
    if kind == "floordiv" and isinstance(lhs, Binary) and lhs.kind == "+":
        divides_a_term = lhs.lhs.divisor % by == 0 or lhs.rhs.divisor % by == 0
        return lhs.lhs.floordiv(by) + lhs.rhs.floordiv(by) if divides_a_term else None
    return None


def _simplify_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if not isinstance(rhs, Constant) or rhs.value < 1:
        return None
    by = rhs.value
    if isinstance(lhs, Constant):
        return Constant(lhs.value % by)
    if lhs.divisor % by == 0:
        return Constant(0)
    if isinstance(lhs, Binary) and lhs.kind == "+":
        if lhs.lhs.divisor % by == 0:
            return lhs.rhs.mod(by)
        if lhs.rhs.divisor % by == 0:
            return lhs.lhs.mod(by)
    if (inner := _split(lhs, "mod")) and inner[1] >= 1 and inner[1] % by == 0:
        return inner[0].mod(by)
    return None


class AffineMap(Interned):
    """A map from `dims` dimensions and `symbols` symbols to a tuple of expressions, its `results`.

    `is_identity`, `is_permutation` and `is_projected_permutation` mean what they do in MLIR.
    """

    __slots__ = __match_args__ = ("dims", "symbols", "results")
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    def __new__(cls, dims: int, symbols: int, results: Iterable[AffineExpr]) -> Self:
        return cls._intern(dims, symbols, tuple(results))

    @classmethod
    def identity(cls, rank: int) -> Self:
        return cls(rank, 0, map(Dim, range(rank)))

    @property
    def is_identity(self) -> bool:
        return self.results == tuple(map(Dim, range(self.dims)))

    @property
    def is_permutation(self) -> bool:
        return len(self.results) == self.dims and self._picks_distinct_dims()

    @property
    def is_projected_permutation(self) -> bool:
        return not self.symbols and self._picks_distinct_dims()

    @property
    def inputs_of_divisors(self) -> set[int]:
        """The numbers of the inputs that occur on the right of a division or a `mod`."""
        nodes = (node for result in self.results for node in result.walk())
        divisors = [n.rhs for n in nodes if isinstance(n, Binary) and n.kind not in ("+", "*")]
        leaves = (n for divisor in divisors for n in divisor.walk() if isinstance(n, Dim | Symbol))
        return {leaf.position + self.dims * isinstance(leaf, Symbol) for leaf in leaves}

    def _picks_distinct_dims(self) -> bool:
        return len({expr for expr in self.results if isinstance(expr, Dim)}) == len(self.results)

    def compose(self, inner: AffineMap) -> AffineMap:
        """This map applied to the results of `inner`, whose symbols come after its own."""
        moved = [Symbol(self.symbols + position) for position in range(inner.symbols)]
        arguments = [expr.substitute((), moved) for expr in inner.results]
        results = [expr.substitute(arguments) for expr in self.results]
        return AffineMap(inner.dims, self.symbols + inner.symbols, results)

    def strides_and_offset(self) -> StridesAndOffset | None:
        """The coefficients of a map with one linear result; None for any that is symbolic."""
        if len(self.results) != 1:
            return None
        coefficients: dict[AffineExpr | None, int | None] = {}
        pending: list[tuple[AffineExpr, int | None]] = [(self.results[0], 1)]
        while pending:
            expr, factor = pending.pop()
            match expr:
                case Binary("+", lhs, rhs):
                    pending += [(lhs, factor), (rhs, factor)]
                    continue
                case Binary("*", lhs, rhs) if rhs.is_symbolic:
                    scale = factor and factor * rhs.value if isinstance(rhs, Constant) else None
                    pending.append((lhs, scale))
                    continue
                case Binary():
                    return None
                case Constant(value):
                    factor = factor and factor * value
                case Symbol():
                    factor = None
            key = expr if isinstance(expr, Dim) else None
            known = coefficients.get(key, 0)
            coefficients[key] = None if known is None or factor is None else known + factor
        strides = tuple(coefficients.get(Dim(position), 0) for position in range(self.dims))
        return strides, coefficients.get(None, 0)


class IntegerSet(Interned):
    """The points where each constraint is zero (if `is_equality` says so) or else not negative."""

    __slots__ = __match_args__ = ("dims", "symbols", "constraints", "is_equality")
    dims: int
    symbols: int
    constraints: tuple[AffineExpr, ...]
    is_equality: tuple[bool, ...]

    def __new__(
        cls, dims: int, symbols: int, constraints: Iterable[AffineExpr], is_equality: Iterable[bool]
    ) -> Self:
        return cls._intern(dims, symbols, tuple(constraints), tuple(map(bool, is_equality)))

    @property
    def left_sides(self) -> AffineMap:
        """The constraints, as the results of a map."""
        return AffineMap(self.dims, self.symbols, self.constraints)
