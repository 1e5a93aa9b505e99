"""Memory. Each buffer holds a tensor, and a memref maps its own points to those of a buffer.

Arguments may overlap in any way, so their addresses are uninterpreted functions of their points.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, NamedTuple

from irtool.ir.types import MemRefType, Type
from irtool.smt.logic.terms import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    NoProof,
    Term,
    all_equal,
    integer,
    product_of,
    symbol,
)
from irtool.smt.values import Point, Scalar, Tensor, either, inside, is_integer

State = dict[Hashable, Any]
"""What each `Buffer` holds, whether it is `Alive`, and the entries below."""
WORLD = "world"
"""All else that an op may see or change, such as what was printed."""
HEAP = "heap"
"""The number of allocations less the number of deallocations."""

Owner = Literal["caller", "global", "heap", "stack", "constant", "tensor"]
_ANY = 1 << 63


class Buffer:
    def __init__(self, name: Hashable, type: MemRefType, shape: Point, owner: Owner) -> None:
        self.name, self.type, self.shape, self.owner = name, type, shape, owner
        self.is_shared = owner in ("caller", "global")
        """It is there before the function runs, and is the same in both versions."""
        self.is_apart = not self.is_shared
        """It overlaps no other."""
        self.is_injective = not self.is_shared or _is_injective(type)
        self.escaped_at: int | None = None
        """The step at which an op without an encoding first got hold of its address."""

    def address(self, point: Point) -> Term:
        return symbol((self.name, "address"), INT, *point, high=_ANY)

    def point_at(self, address: Term) -> Point:
        axes = range(len(self.shape))
        return tuple(symbol((self.name, axis), INT, address, low=-1, high=_ANY) for axis in axes)

    def is_address(self, term: Term) -> bool:
        return term.op == "symbol" and term.value == (self.name, "address")

    def is_point_at(self, term: Term) -> bool:
        return term.op == "symbol" and term.value in [
            (self.name, n) for n in range(len(self.shape))
        ]

    def may_overlap(self, other: Buffer) -> bool:
        """Whether a point of this one may be the same memory as another point of `other`."""
        if self is other:
            return not self.is_injective
        if self.is_apart or other.is_apart or self.type.memory_space is not other.type.memory_space:
            return False
        if self.owner == other.owner == "global":
            return False
        elements = self.type.element, other.type.element
        return elements[0] is elements[1] or all(map(is_integer, elements))


class Alive(NamedTuple):
    buffer: Buffer


def overlaps_itself(type: MemRefType) -> bool:
    """Whether the strides that the type states may make two elements meet."""
    return not _is_injective(type, stated_only=True)


def _is_injective(type: MemRefType, *, stated_only: bool = False) -> bool:
    if type.layout is None or not type.shape:
        return True
    reach, strides = 0, (type.strides_and_offset() or [[None] * type.rank])[0]
    pairs = [(by, size) for by, size in zip(strides, type.shape, strict=True) if size != 1]
    if stated_only:
        pairs = [(by, size or 2) for by, size in pairs if by is not None]
    for count, (stride, size) in enumerate(sorted(pairs, key=lambda pair: abs(pair[0] or 0)), 1):
        if stride is None or abs(stride) <= reach or (size is None and count < len(pairs)):
            return False
        reach += abs(stride) * ((size or 1) - 1)
    return True


class Layout(NamedTuple):
    strides: Point
    offset: Term


class Memref(NamedTuple):
    buffer: Buffer
    shape: Point
    layout: Layout
    place: Callable[[Point], Point] = tuple
    """The point of the buffer that a point of the memref is."""
    find: Callable[[Point], tuple[Term, Point]] = lambda point: (TRUE, point)
    """Whether a point of the buffer is one of the memref, and which."""
    is_view: bool = False

    def viewed(
        self,
        shape: Sequence[Term],
        layout: Layout,
        place: Callable[[Point], Point],
        find: Callable[[Point], tuple[Term, Point]],
    ) -> Memref:
        """`place` and `find` go between the points of the view and those of this memref."""

        def find_in_view(point: Point) -> tuple[Term, Point]:
            is_here, here = self.find(point)
            is_there, there = find(here)
            return is_here & is_there, there

        return Memref(
            self.buffer, tuple(shape), layout, lambda at: self.place(place(at)), find_in_view, True
        )


def row_major(shape: Sequence[Term]) -> Point:
    return tuple(product_of(shape[axis + 1 :]) for axis in range(len(shape)))


def whole(buffer: Buffer) -> Memref:
    """What its type leaves open of the layout is any number."""
    type = buffer.type
    if type.layout is None:
        return Memref(buffer, buffer.shape, Layout(row_major(buffer.shape), integer(0)))
    if (stated := type.strides_and_offset()) is None:
        raise NoProof(f"the layout of {type} has no encoding")
    if not buffer.is_shared and (
        overlaps_itself(type) if buffer.owner == "tensor" else not _is_injective(type)
    ):
        raise NoProof(f"the elements of a {type} may overlap")
    offset, *strides = [
        symbol((buffer.name, "layout", n), INT, low=-_ANY, high=_ANY - 1)
        if number is None
        else integer(number)
        for n, number in enumerate([stated[1], *stated[0]])
    ]
    return Memref(buffer, buffer.shape, Layout(tuple(strides), offset))


def contents(state: State, memref: Memref) -> Tensor:
    held: Tensor = state[memref.buffer]
    return Tensor(memref.shape, lambda at: held.at(memref.place(at))) if memref.is_view else held


def is_alive(state: State, buffer: Buffer) -> Term:
    alive: Scalar = state[Alive(buffer)]
    return alive.term


def overlapping(state: State, buffer: Buffer) -> list[Buffer]:
    found = [key for key in state if isinstance(key, Buffer) and buffer.may_overlap(key)]
    for other in found:
        if other.type.element is not buffer.type.element:
            types: tuple[Type, Type] = buffer.type.element, other.type.element
            raise NoProof("memory of {} may overlap memory of {} (--no-alias)".format(*types))
    return found


def same_memory(a: Memref, first: Point, b: Memref, second: Point) -> Term:
    here, there = a.place(first), b.place(second)
    if a.buffer.may_overlap(b.buffer):
        return all_equal([a.buffer.address(here)], [b.buffer.address(there)])
    return all_equal(here, there) if a.buffer is b.buffer else FALSE


def stored(state: State, memref: Memref, point: Point, element: Scalar) -> State:
    def after(buffer: Buffer) -> Tensor:
        old, all_of_it = state[buffer], Memref(buffer, buffer.shape, memref.layout)
        return Tensor(
            buffer.shape,
            lambda at: either(
                same_memory(memref, point, all_of_it, at), lambda: element, lambda: old.at(at)
            ),
        )

    return state | {
        each: after(each) for each in [memref.buffer, *overlapping(state, memref.buffer)]
    }


def written(state: State, memref: Memref, value: Tensor) -> State:
    """The state after `value` is put in all of `memref`."""
    target = memref.buffer

    def through_address(buffer: Buffer, old: Tensor) -> Tensor:
        def element(at: Point) -> Scalar:
            address = buffer.address(at)
            place = target.point_at(address)
            is_in_view, point = memref.find(place)
            is_same = inside(place, target.shape) & all_equal([target.address(place)], [address])
            return either(is_same & is_in_view, lambda: value.at(point), lambda: old.at(at))

        return Tensor(buffer.shape, element)

    state = state | {b: through_address(b, state[b]) for b in overlapping(state, target)}
    rest: Tensor = state[target]

    def element(at: Point) -> Scalar:
        is_in_view, point = memref.find(at)
        return either(is_in_view, lambda: value.at(point), lambda: rest.at(at))

    return state | {target: Tensor(target.shape, element)}


def freed(state: State, buffer: Buffer) -> State:
    """An argument may lie in the same allocation as another."""
    state = state | {Alive(buffer): Scalar(FALSE)}
    for other in [key for key in state if isinstance(key, Buffer) and key is not buffer]:
        if buffer.may_overlap(other):
            is_same = symbol(frozenset([buffer.name, other.name]), BOOL)
            state[Alive(other)] = Scalar(is_alive(state, other) & ~is_same)
    return state
