"""Ops that compute each element by itself, as a pad that crosses one sees them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from irtool.analysis.integers.linear import Form
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.interfaces import LoopNest
from irtool.ir.traits import Elementwise
from irtool.ir.types import ShapedType, TensorType
from irtool.passes.pads import emission
from irtool.passes.pads.bodies import Body
from irtool.passes.pads.fills import Fill, uniform
from irtool.passes.pads.margins import NO_EDGE, Edge
from irtool.rewrite import Builder, Declined
from irtool.transforms import resizing
from irtool.transforms.analyses import Analyses
from irtool.transforms.index import Entries, IndexBuilder
from irtool.transforms.slices import Box

T = TypeVar("T")
MaybeElementwise = LoopNest | Elementwise


class Input(NamedTuple):
    """An operand. `axes` has, for each of its dimensions, that of the result; None for index 0."""

    value: Value[Any]
    axes: tuple[int | None, ...]
    arg: Value | None
    """What stands for its elements in the body; None if they are not read."""
    fill: Fill | None
    """The value of all its elements, if they have one."""

    @property
    def varies(self) -> bool:
        return self.arg is not None and self.fill is None

    def pick(self, entries: Sequence[T], otherwise: T) -> list[T]:
        """For each of its dimensions, the entry that the result's has."""
        return [otherwise if axis is None else entries[axis] for axis in self.axes]

    def part(self, offsets: Entries, counts: Entries, build: Builder) -> Value[TensorType]:
        """Its elements for a box of the result."""
        return Box.at(self.pick(offsets, 0), self.pick(counts, 1)).extract(self.value, build).result

    def spread(self, edges: Sequence[Edge], rank: int) -> tuple[Edge, ...] | None:
        """Its own edges, as those of the result."""
        placed = dict(zip(self.axes, edges, strict=True))
        if any(edge.is_padded for axis, edge in zip(self.axes, edges, strict=True) if axis is None):
            return None
        return tuple(placed.get(axis, NO_EDGE) for axis in range(rank))


class ElementwiseView(NamedTuple):
    op: Operation
    type: TensorType
    inputs: Sequence[Input]
    body: Body

    def broadcast_miss(self, edges: Sequence[Edge]) -> Declined | None:
        padded = {axis for axis, edge in enumerate(edges) if edge.is_padded}
        for each in self.inputs:
            if each.varies and not padded.issubset(each.axes):
                return Declined("an operand is broadcast along a padded dimension", each.value)
        return None

    def shape(self, shape_of: Callable[[Input], Sequence[Form]]) -> list[Form]:
        """The size of each dimension, by the first input that has it; a constant if any knows."""
        found: dict[int | None, Form] = {}
        for each in sorted(self.inputs, key=lambda each: not each.varies):
            for axis, size in zip(each.axes, shape_of(each) if each.axes else (), strict=True):
                if axis not in found or (
                    isinstance(size, int) and not isinstance(found[axis], int)
                ):
                    found[axis] = size
        return [found[axis] for axis in range(self.type.rank)]

    def resized(
        self,
        shape: Sequence[Form],
        operand: Callable[[Input], Value],
        sizes: IndexBuilder,
        at: Operation,
        build: Builder,
    ) -> Value[Any]:
        """A new op that takes over the body. `operand` gives each input whose elements vary."""
        static = [size if isinstance(size, int) else None for size in shape]
        made: dict[tuple[Value, tuple[int | None, ...], bool], Value[Any]] = {}
        operands = []
        for each in self.inputs:
            key = each.value, each.axes, each.arg is None
            if key not in made:
                made[key] = self._resized_input(each, shape, operand, sizes, at, build)
            new = made[key]
            if isinstance(old := each.value.type, TensorType):
                own = zip(each.axes, new.type.shape, strict=True)
                type = old.with_shape([n if axis is None else static[axis] for axis, n in own])
                new = made[key] = emission.cast(new, type, build)
            operands.append(new)
        return resizing.resize(self.op, operands, build, take_body=True).results[0]

    def _resized_input(
        self,
        each: Input,
        shape: Sequence[Form],
        operand: Callable[[Input], Value],
        sizes: IndexBuilder,
        at: Operation,
        build: Builder,
    ) -> Value:
        type = each.value.type
        if each.varies:
            return operand(each)
        if not isinstance(type, TensorType) or not type.rank:
            return each.value
        entries = [sizes.entry(size, at) for size in each.pick(shape, 1)]
        if each.arg is None or each.fill is None:
            return emission.empty(entries, type, build)
        return emission.splat(each.fill, entries, type, build)


def elementwise(known: Analyses, op: Operation | None) -> ElementwiseView | Declined | None:
    """None if `op` is of another kind; a reason if it is one that no pad can cross."""
    if not isinstance(op, MaybeElementwise) or not op.results:
        return None
    type = op.results[0].type
    if not isinstance(type, TensorType):
        return None
    if isinstance(op, LoopNest):
        # Most pads feed a convolution, whose maps are slow to work out.
        axes = None if op.slides_windows else _axes_for(tuple(op.indexing_maps))
        if axes is None:
            return None
        block = op.regions[0].blocks[0]
        *ops, end = block
        args: list[Value | None] = [arg if arg.users else None for arg in block.args]
        body = Body(known, op, ops, end.operands[0])
    else:
        axes = [tuple(range(type.rank * isinstance(t, ShapedType))) for t in op.operand_types]
        args, body = list(op.operands), Body(known, op, [op], op.results[0])
        if isinstance(op, HasScalarBody):
            if (stated := op.scalar_body) is None or not stated.is_plain:
                return Declined(
                    f"the '{op.name}' uses types other than signless integers and floats", op
                )
            args, body = list(stated.args), Body(known, op, stated.ops, stated.results[0])
    if miss := _obstacle(op, body):
        return miss
    inputs = [
        Input(value, own, arg, uniform(value) if arg else None)
        for value, own, arg in zip(op.operands, axes, args, strict=True)
    ]
    return ElementwiseView(op, type, inputs, body)


def _obstacle(op: Operation, body: Body) -> Declined | None:
    if len(op.results) > 1:
        return Declined(f"the '{op.name}' has several results", op)
    for type in (*op.operand_types, *op.result_types):
        if isinstance(type, ShapedType) and (not isinstance(type, TensorType) or type.encoding):
            return Declined(f"the '{op.name}' has an unranked value, or one with an encoding", op)
    for inner in body.ops:
        if inner.name == "linalg.index":
            return Declined("the body reads 'linalg.index'", inner)
        if inner.regions or not is_effect_free(inner):
            return Declined(f"the body holds '{inner.name}', which has effects or regions", inner)
    return None


@lru_cache(maxsize=256)
def _axes_for(maps: tuple[AffineMap, ...]) -> list[tuple[int | None, ...]] | None:
    """None unless each loop is a dimension of the result, and no operand shifts or repeats one."""
    if not maps[-1].is_permutation:
        return None
    place: dict[AffineExpr, int | None] = {e: axis for axis, e in enumerate(maps[-1].results)}
    place[Constant(0)] = None
    found = []
    for map in maps:
        loops = [expr for expr in map.results if isinstance(expr, Dim)]
        if len(set(loops)) != len(loops) or not all(expr in place for expr in map.results):
            return None
        found.append(tuple(place[expr] for expr in map.results))
    return found
