"""What the indexing maps of a structured op say about its loops."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import linalg
from irtool.dialects.linalg.indexing import shape_of
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim
from irtool.ir.types import Shape, Type
from irtool.rewrite import Builder
from irtool.transforms.index import Entry, size_along


def loops_in(*indices: AffineExpr) -> set[int]:
    """The loops that these results of an indexing map depend on."""
    return {each.position for index in indices for each in index.walk() if isinstance(each, Dim)}


def dims_along(map: AffineMap, loop: int) -> list[int]:
    """The dimensions of an operand that `loop` moves along."""
    return [dim for dim, index in enumerate(map.results) if loop in loops_in(index)]


def init_maps(op: linalg.Structured) -> Sequence[AffineMap]:
    return op.indexing_maps[len(op.inputs) :]


def reduced_loops(op: linalg.Structured) -> list[int]:
    """The loops whose iterations meet in an element of an init, whatever the op calls them."""
    maps = init_maps(op)
    loops = range(len(op.iterator_types))
    return [loop for loop in loops if any(Dim(loop) not in map.results for map in maps)]


def loop_extents(op: linalg.Structured, build: Builder) -> list[Entry]:
    """How often each loop runs. A size that any operand's type states is a number."""
    return [
        size_along(build, op.operands[operand], dim) if size is None else size
        for size, (operand, dim) in zip(op.loop_sizes, op.loop_sources, strict=True)
    ]


def has_windows(op: linalg.Structured) -> bool:
    """Whether an index is more than one loop, as with a window, a stride or an offset.

    The slice of such an operand for an empty tile may be out of bounds, or have a negative size.
    """
    return not all(
        isinstance(index, Dim) or (isinstance(index, Constant) and index.value < (size or 0))
        for map, type in zip(op.indexing_maps, op.operand_types, strict=True)
        for index, size in zip(map.results, shape_of(type), strict=True)
    )


def claims_a_size(
    type: Type, old: Sequence[AffineExpr], new: Sequence[AffineExpr], loop_sizes: Shape
) -> bool:
    """Whether the `new` indices of an operand would tie it to a size that it may not have.

    A dimension that one loop indexes by itself must have exactly the size of that loop. Under any
    other index, such as `d0 * 2 + d1`, it may be longer than what the loops reach.
    """
    return any(
        isinstance(after, Dim)
        and not isinstance(before, Dim)
        and (size is None or size != loop_sizes[after.position])
        for before, after, size in zip(old, new, shape_of(type), strict=True)
    )
