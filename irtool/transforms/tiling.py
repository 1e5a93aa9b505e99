"""Runs an elementwise or structured op on a box of another size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from irtool.dialects import arith
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim
from irtool.ir.attributes import Attribute
from irtool.ir.cloning import Cloner
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import DestinationStyle, LoopNest
from irtool.ir.traits import Elementwise
from irtool.ir.types import ShapedType, TensorType, Type, element_of
from irtool.rewrite import Builder, Declined
from irtool.transforms.index import Entries, apply, compute
from irtool.transforms.slices import Box


class Tile(NamedTuple):
    """`op` computes the elements in `boxes` of the results of the op that was tiled."""

    op: Operation
    boxes: Sequence[Box]


def resize(
    op: Operation,
    operands: Sequence[Value],
    build: Builder,
    *,
    types: Sequence[Type] | None = None,
    attrs: Mapping[str, Attribute] | None = None,
    take_body: bool = False,
) -> Operation:
    """Insert an op like `op` on `operands`, which have other sizes than its own.

    The result `types` follow from the operands of an elementwise or destination-style op; give
    them for any other op, or to change an encoding. `attrs` replaces attributes that state a
    size. The regions are copied, or with `take_body` moved out of an op that is about to go.
    `linalg.index` counts from the start of the new operands; `tile` corrects for that.
    """
    regions = [each.take_blocks() if take_body else Cloner().region(each) for each in op.regions]
    new = op.remake(operands, _result_types(op, operands) if types is None else types, regions)
    if attrs is not None:
        new.attrs = attrs
    return build.insert(new)


def _result_types(op: Operation, operands: Sequence[Value]) -> list[Type]:
    if isinstance(op, DestinationStyle):
        return [init.type for init in operands[len(operands) - len(op.results) :]]
    like = next((value.type for value in operands if isinstance(value.type, TensorType)), None)
    assert isinstance(op, Elementwise) and like is not None, "the result types must be given"
    return [TensorType(like.shape, element_of(type), like.encoding) for type in op.result_types]


def tiling_obstacle(op: Operation) -> Declined | None:
    if not isinstance(op, LoopNest | Elementwise) or not op.results:
        return Declined(f"'{op.name}' is no elementwise or structured op on tensors", op)
    shaped = [type for type in op.operand_types if isinstance(type, ShapedType)]
    if not shaped or not all(isinstance(t, TensorType) and not t.encoding for t in shaped):
        return Declined("it needs operands that are ranked tensors without an encoding", op)
    maps = op.indexing_maps if isinstance(op, LoopNest) else ()
    if not all(_ascends(index) for map in maps for index in map.results):
        return Declined("an index is no sum of loops with positive factors", op)
    return None


def tile(op: Operation, box: Box, build: Builder, inits: Sequence[Value] = ()) -> Tile | Declined:
    """Insert `op` for the points in `box` alone, on slices of its tensors. `op` stays as it is.

    `box` has a dimension for each loop of a structured op, or for each dimension of an
    elementwise one. It must be in bounds and not empty. A tile of a reduced loop folds its
    part into the inits; whether the order of the parts matters is for the caller to know.
    `inits` stand in for those of `op`.
    """
    if declined := tiling_obstacle(op):
        return declined
    if box.dropped_dims or any(stride != 1 for stride in box.strides):
        return Declined("the box has a stride, or drops a dimension", op)
    if isinstance(op, LoopNest):
        boxes = [_image(box, map, build) for map in op.indexing_maps]
    else:
        boxes = [box] * len(op.operands)
    values: Sequence[Value[Any]] = [*op.operands[: len(op.operands) - len(inits)], *inits]
    parts = [
        own.extract(value, build).result if isinstance(value.type, TensorType) else value
        for value, own in zip(values, boxes, strict=True)
    ]
    new = resize(op, parts, build)
    if not isinstance(new, LoopNest):
        return Tile(new, [box] * len(op.results))
    _shift_indices(new, box.offsets, build)
    return Tile(new, boxes[-len(op.results) :])


def _ascends(index: AffineExpr) -> bool:
    return all(
        each.kind in ("+", "*")
        if isinstance(each, Binary)
        else isinstance(each, Dim) or (isinstance(each, Constant) and each.value >= 0)
        for each in index.walk()
    )


def loops_in(*indices: AffineExpr) -> set[int]:
    """The loops that these results of an indexing map depend on."""
    return {each.position for index in indices for each in index.walk() if isinstance(each, Dim)}


def dims_along(map: AffineMap, loop: int) -> list[int]:
    """The dimensions of an operand that `loop` moves along."""
    return [dim for dim, index in enumerate(map.results) if loop in loops_in(index)]


def _image(box: Box, map: AffineMap, build: Builder) -> Box:
    """The part of an operand that `map` itself indexes, if the loops count from the box's start.

    So a constant term does not move the part, but makes it longer.
    """
    origin = [Constant(0)] * map.dims
    last = [Dim(loop) - 1 for loop in range(map.dims)]
    return Box.at(
        [apply(build, index - index.substitute(origin), box.offsets) for index in map.results],
        [apply(build, index.substitute(last) + 1, box.sizes) for index in map.results],
    )


def _shift_indices(op: LoopNest, offsets: Entries, build: Builder) -> None:
    from irtool.dialects import linalg  # Only now is it sure to be loaded.

    for inner in op.walk():
        if isinstance(inner, linalg.Index) and inner.enclosing(LoopNest) is op:
            old, users = inner.results[0], set(inner.results[0].users)
            new = compute(build.after(inner), arith.AddI, old, offsets[inner.dim])
            build.replace_uses(old, arith.index_value(build, new), users.__contains__)
