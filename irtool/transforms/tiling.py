"""Runs a structured op on one box of the points of its loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.dialects import arith, linalg
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim
from irtool.ir.core import Value
from irtool.ir.types import ShapedType, TensorType
from irtool.rewrite import Builder, Declined
from irtool.transforms.generics import generalize
from irtool.transforms.index import Entries, apply, compute
from irtool.transforms.indexing_maps import init_maps
from irtool.transforms.resizing import resize
from irtool.transforms.slices import Box


class Tile(NamedTuple):
    """`op` computes the elements in `boxes` of the results of the op that was tiled."""

    op: linalg.Structured
    boxes: Sequence[Box]


def tiling_obstacle(op: linalg.Structured) -> Declined | None:
    shaped = [type for type in op.operand_types if isinstance(type, ShapedType)]
    if not op.results or not all(isinstance(t, TensorType) and not t.encoding for t in shaped):
        return Declined("it needs operands that are ranked tensors without an encoding", op)
    if not all(_ascends(index) for map in op.indexing_maps for index in map.results):
        return Declined("an index is not a sum of loop counters with positive factors", op)
    if not all(map.is_projected_permutation for map in init_maps(op)):
        return Declined("the tiles of an init would overlap", op)
    if 0 in op.loop_sizes:
        return Declined("a loop is empty", op)
    return None


def tile(
    op: linalg.Structured,
    offsets: Entries,
    sizes: Entries,
    build: Builder,
    inits: Sequence[Value] = (),
) -> Tile:
    """Insert `op` for a part of each loop, on slices of its tensors. `op` stays as it is.

    There must be no `tiling_obstacle`. The parts must be in bounds, and if the op `has_windows`,
    not empty. A tile of a reduced loop folds its part into the inits; whether the order of the
    parts matters is for the caller to know. `inits` stand in for those of `op`.
    """
    boxes = [_image(offsets, sizes, map, build) for map in op.indexing_maps]
    values: Sequence[Value[Any]] = [*op.operands[: len(op.operands) - len(inits)], *inits]
    parts = [
        box.extract(value, build).result if isinstance(value.type, TensorType) else value
        for value, box in zip(values, boxes, strict=True)
    ]
    new = resize(op, parts, build)
    if isinstance(new, linalg.ImplicitBody) and new.uses_indices:
        new = generalize(new, build)  # A named op is printed without its body.
    for inner in list(new.body.entry):
        if isinstance(inner, linalg.Index):
            users = set(inner.result.users)
            moved = compute(build.after(inner), arith.AddI, inner.result, offsets[inner.dim])
            build.replace_uses(inner.result, arith.index_value(build, moved), users.__contains__)
    return Tile(new, boxes[-len(op.results) :])


def _ascends(index: AffineExpr) -> bool:
    return all(
        each.kind in ("+", "*")
        if isinstance(each, Binary)
        else isinstance(each, Dim) or (isinstance(each, Constant) and each.value >= 0)
        for each in index.walk()
    )


def _image(offsets: Entries, sizes: Entries, map: AffineMap, build: Builder) -> Box:
    """The part of an operand that `map` itself indexes, if the loops count from `offsets`.

    So a constant term does not move the part, but makes it longer.
    """
    origin = [Constant(0)] * map.dims
    last = [Dim(loop) - 1 for loop in range(map.dims)]
    return Box.at(
        [apply(build, index - index.substitute(origin), offsets) for index in map.results],
        [apply(build, index.substitute(last) + 1, sizes) for index in map.results],
    )
