"""Scalars and tensors as terms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from irtool.ir.types import INDEX, IntegerType, RankedType, Type, bit_width
from irtool.smt.logic import floats, integers
from irtool.smt.logic.terms import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    Sort,
    Term,
    all_equal,
    all_of,
    equal,
    implies,
    integer,
    ite,
    symbol,
)

SIZE_LIMIT = 1 << 31
"""A proof assumes that the sizes of the original are below this."""

Point = tuple[Term, ...]


class Scalar(NamedTuple):
    term: Term
    poison: Term = FALSE
    """Whether it is poison or uninitialized."""


class Tensor:
    """A tensor, a vector or what some memory holds: a function from a point to an element.

    Outside `shape` it gives anything.
    """

    def __init__(self, shape: Sequence[Term], element: Callable[[Point], Scalar]) -> None:
        self.shape = tuple(shape)
        self._element = element
        self.known: dict[Point, Scalar] = {}
        """The elements that were asked for."""

    def at(self, point: Sequence[Term]) -> Scalar:
        point = tuple(point)
        if point not in self.known:
            self.known[point] = self._element(point)
        return self.known[point]


def splat(shape: Sequence[Term], element: Scalar) -> Tensor:
    return Tensor(shape, lambda _: element)


def listed(shape: Sequence[Term], count: int, element: Callable[[int], Scalar]) -> Tensor:
    """`element` gives each of `count` elements by its number in row-major order."""

    def among(place: Term, start: int, stop: int) -> Scalar:
        if stop - start == 1:
            return element(start)
        middle = (start + stop) // 2
        halves = lambda: among(place, start, middle), lambda: among(place, middle, stop)
        return either(place < middle, *halves)

    return Tensor(shape, lambda point: among(flattened(point, shape), 0, count))


def select(condition: Term, a: Scalar, b: Scalar) -> Scalar:
    return Scalar(integers.choose(condition, a.term, b.term), ite(condition, a.poison, b.poison))


def either(condition: Term, first: Callable[[], Scalar], second: Callable[[], Scalar]) -> Scalar:
    """`select`, without building what cannot be chosen."""
    if condition.op == "constant":
        return first() if condition is TRUE else second()
    return select(condition, first(), second())


def refines(new: Scalar, old: Scalar) -> Term:
    """Whether `new` may stand for `old`."""
    return implies(~old.poison, ~new.poison & integers.equal(old.term, new.term))


def is_integer(type: Type) -> bool:
    return type is INDEX or (isinstance(type, IntegerType) and type.width > 0)


def unknown(name: Hashable, type: Type, is_number: bool = False, point: Point = ()) -> Term:
    """Any value of a scalar type. With `is_number`, an integer is a whole number and not bits."""
    if not is_integer(type):
        return symbol(name, floats.SORTS.get(type) or Sort("opaque", type), *point)
    width = bit_width(type)
    if width == 1:
        return integers.from_truth(symbol(name, BOOL, *point))
    if is_number:
        return symbol(name, INT, *point, low=-(1 << width - 1), high=(1 << width - 1) - 1)
    return symbol(name, integers.bits_of_width(width), *point)


def poison(type: Type) -> Scalar:
    return Scalar(integer(0) if is_integer(type) else unknown("poison", type), TRUE)


def static_shape(type: RankedType) -> Point:
    return tuple(integer(size or 0) for size in type.shape)


def inside(point: Sequence[Term], shape: Sequence[Term]) -> Term:
    return all_of((at >= 0) & (at < size) for at, size in zip(point, shape, strict=True))


def has_type(shape: Sequence[Term], type: Type) -> Term:
    if not isinstance(type, RankedType):
        return TRUE
    if len(shape) != type.rank:
        return FALSE
    pairs = zip(shape, type.shape, strict=True)
    return all_of(equal(size, stated) for size, stated in pairs if stated is not None)


def flattened(point: Sequence[Term], shape: Sequence[Term]) -> Term:
    """The position of `point` in row-major order."""
    place = integer(0)
    for at, size in zip(point, shape, strict=True):
        place = place if size.known == 1 else place * size + at
    return place


def unflattened(place: Term, shape: Sequence[Term]) -> Point:
    digits = []
    for size in reversed(shape[1:]):
        digits.append(place % size)
        place = place // size
    return (place, *digits[::-1])[: len(shape)]


def reshaped(source: Tensor, shape: Sequence[Term]) -> Tensor:
    if all_equal(source.shape, shape) is TRUE:
        return source
    return Tensor(shape, lambda at: source.at(unflattened(flattened(at, shape), source.shape)))


def broadcast(source: Scalar | Tensor, shape: Point) -> Tensor:
    """The last dimensions line up, and those of size 1 are repeated."""
    if isinstance(source, Scalar):
        return splat(shape, source)

    def element(point: Point) -> Scalar:
        pairs = zip(point[len(shape) - len(source.shape) :], source.shape, strict=True)
        return source.at([ite(equal(size, 1), integer(0), at) for at, size in pairs])

    return Tensor(shape, element)
