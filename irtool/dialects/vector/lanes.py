"""Vectors as lists of their elements in row-major order, which is how the ops decompose.

A decomposition uses `vector.to_elements` and `vector.from_elements`, ops on scalars, and `scf.if`.
Ops on scalable vectors have none.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod

from irtool.dialects.vector.rules import is_scalable, shape_of
from irtool.ir.core import Value
from irtool.ir.types import Type, VectorType, element_of
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable

Shape = Sequence[int]
Lane = tuple[int, int] | None
"""The number of an operand and of one of its elements, or None for poison."""


def points(shape: Shape) -> Iterator[tuple[int, ...]]:
    return product(*map(range, shape))


def offset_of(point: Iterable[int], shape: Shape) -> int:
    """The number of the element at `point`. Coordinates that it leaves off at the end are 0."""
    offset, coordinates = 0, iter(point)
    for size in shape:
        offset = offset * size + next(coordinates, 0)
    return offset


def strided(shape: Shape, strides: Iterable[int], start: int = 0) -> list[int]:
    """`start + sum(point * strides)` for each point of `shape`."""
    offsets = [start]
    for size, stride in zip(shape, strides, strict=True):
        offsets = [offset + step * stride for offset in offsets for step in range(size)]
    return offsets


def strides_of(shape: Shape) -> list[int]:
    return [prod(shape[dim + 1 :]) for dim in range(len(shape))]


def lanes_of(operand: int, offsets: Iterable[int]) -> list[Lane]:
    return [(operand, offset) for offset in offsets]


def unpack(build: Builder, value: Value) -> Sequence[Value]:
    """The elements of a vector. A scalar is its own only element."""
    if not isinstance(value.type, VectorType):
        return [value]
    types = [value.type.element] * prod(shape_of(value.type))
    return build.create("vector.to_elements", value, types=types).results


def pack(build: Builder, elements: Sequence[Value], type: Type) -> Value:
    if not isinstance(type, VectorType):
        return elements[0]
    return build.create("vector.from_elements", *elements, types=[type]).results[0]


def arith(build: Builder, name: str, *operands: Value, **attributes: object) -> Value:
    return build.create(f"arith.{name}", *operands, **attributes).results[0]  # type: ignore[arg-type]


def poison(build: Builder, type: Type) -> Value:
    return build.create("ub.poison", types=[type]).results[0]


class Rearranges(Decomposable):
    """Each element of each of its results is an unchanged element of an operand, or poison."""

    def lanes(self) -> Sequence[Sequence[Lane]] | None:
        """For each result, where its elements come from. None if run-time values decide that.

        Only for vectors of fixed length.
        """
        raise NotImplementedError

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        if is_scalable(self) or (lanes := self.lanes()) is None:
            return None
        elements = [unpack(build, operand) for operand in operands]
        results = []
        for picks, type in zip(lanes, self.result_types, strict=True):
            hole = [poison(build, element_of(type))] if None in picks else []
            picked = [hole[0] if lane is None else elements[lane[0]][lane[1]] for lane in picks]
            results.append(pack(build, picked, type))
        return results
