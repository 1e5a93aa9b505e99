"""Turns a structured op into loops over its tiles, and reorders its loops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import affine, arith, linalg
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Symbol
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, Value
from irtool.rewrite import Builder, Declined
from irtool.transforms.generics import Access, accesses, rebuilt
from irtool.transforms.index import Entries, Entry, apply, compute
from irtool.transforms.indexing_maps import (
    has_windows,
    loop_extents,
    reduced_loops,
)
from irtool.transforms.loops import Range, Values, for_nest, forall
from irtool.transforms.slices import Box
from irtool.transforms.tiling import Tile, tile, tiling_obstacle


class Tiled(NamedTuple):
    """`op` computes one tile, inside `loops`, of which the outermost comes first."""

    op: linalg.Structured
    loops: Sequence[Operation]


def keeps_order(op: linalg.Structured, sizes: Entries, order: Sequence[int] = ()) -> bool:
    """Whether each element is still updated in the same order, so that no rounding changes."""
    extents = op.loop_sizes
    reduced = [loop for loop in reduced_loops(op) if extents[loop] != 1]
    cuts = {
        loop: size
        for loop, (size, extent) in enumerate(zip(sizes, extents, strict=False))
        if size != 0 and not (isinstance(size, int) and extent and size >= extent)
    }
    nest = [loop for loop in _completed(order, len(extents)) if loop in reduced and loop in cuts]
    nest += [loop for loop in reduced if cuts.get(loop) != 1]
    return nest == sorted(nest)


def tile_using_for(
    op: linalg.Structured, sizes: Entries, build: Builder, order: Sequence[int] = ()
) -> Tiled | Declined:
    """Replace `op` with an `scf.for` for each size that is not 0, nested in `order`.

    No size is negative. The last tile of a loop may be smaller.
    `keeps_order` tells whether sums keep their bits.
    """
    if declined := tiling_obstacle(op) or window_obstacle(op, sizes):
        return declined
    count = len(op.iterator_types)
    if sorted(order := _completed(order, count)) != list(range(count)):
        return Declined(f"the interchange is not a permutation of its {count} loops", op)
    cut = [loop for loop in order if loop < len(sizes) and sizes[loop] != 0]
    if not cut:
        return Tiled(op, [])
    build = build.on_behalf_of(op)
    extents = loop_extents(op, build)
    tiles: list[Tile] = []

    def body(inside: Builder, counters: Values, carried: Values) -> Values:
        offsets = dict(zip(cut, counters, strict=True))
        tiles.append(part := _tile_at(op, offsets, sizes, extents, inside, carried))
        parts = zip(part.boxes, part.op.results, carried, strict=True)
        return [own.insert(value, whole, inside).result for own, value, whole in parts]

    ranges = [Range(0, extents[loop], sizes[loop]) for loop in cut]
    build.replace(op, for_nest(build, ranges, body, op.inits))
    return _tiled(tiles[0], len(cut))


def tile_using_forall(
    op: linalg.Structured,
    sizes: Entries,
    build: Builder,
    *,
    counts_threads: bool = False,
    mapping: Sequence[Attribute] | None = None,
) -> Tiled | Declined:
    """Replace `op` with one `scf.forall`. With `counts_threads`, `sizes` are numbers of tiles."""
    if declined := tiling_obstacle(op) or window_obstacle(op, sizes):
        return declined
    cut = [loop for loop, size in enumerate(sizes) if size != 0]
    if shared := set(cut) & set(reduced_loops(op)):
        return Declined(f"threads would race for the elements that loop {min(shared)} reduces", op)
    if not cut:
        return Tiled(op, [])
    build = build.on_behalf_of(op)
    extents, steps = loop_extents(op, build), list(sizes)
    for loop in cut if counts_threads else ():
        steps[loop] = at_least_one(_tiles_in(extents[loop], sizes[loop], build), build)
    tiles: list[Tile] = []

    def body(inside: Builder, counters: Values, outs: Values) -> Sequence[tuple[Value, Box]]:
        offsets = {
            loop: apply(inside, Dim(0) * step, [counter])
            if isinstance(step := steps[loop], int)
            else compute(inside, arith.MulI, counter, step)
            for loop, counter in zip(cut, counters, strict=True)
        }
        tiles.append(part := _tile_at(op, offsets, steps, extents, inside, outs))
        return list(zip(part.op.results, part.boxes, strict=True))

    ranges = [Range(0, _tiles_in(extents[loop], steps[loop], build)) for loop in cut]
    build.replace(op, forall(build, ranges, body, op.inits, mapping))
    return _tiled(tiles[0], 1)


def interchange(op: linalg.Generic, order: Sequence[int], build: Builder) -> linalg.Generic:
    """Replace `op` with one whose loop n is its loop `order[n]`."""
    count = len(op.iterator_types)
    renamed = AffineMap(count, 0, [Dim(list(order).index(loop)) for loop in range(count)])
    operands = [Access(value, map.compose(renamed)) for value, map in accesses(op)]
    kinds, first = [op.iterator_types[loop] for loop in order], len(op.inputs)
    build = build.on_behalf_of(op)
    new = rebuilt(op, operands[:first], operands[first:], kinds, renamed.results, build)
    build.replace(op, new)
    return new


def _completed(order: Sequence[int], count: int) -> list[int]:
    return [*order, *range(len(order), count)]


def window_obstacle(op: linalg.Structured, sizes: Entries = ()) -> Declined | None:
    """A loop that is tiled by `sizes` gives no empty tile, but any other loop may."""
    pairs = zip_longest(sizes, op.loop_sizes, fillvalue=0)
    if any(size == 0 and extent is None for size, extent in pairs) and has_windows(op):
        return Declined("it slides a window, and a loop that is not tiled may be empty", op)
    return None


def at_least_one(entry: Entry, build: Builder) -> Entry:
    if isinstance(entry, Value) and Ranges.shared().of(entry).interval.low >= 1:
        return entry
    return compute(build, arith.MaxSI, entry, 1)


def _tiled(part: Tile, depth: int) -> Tiled:
    return Tiled(part.op, list(part.op.ancestors())[:depth][::-1])


def _tiles_in(extent: Entry, size: Entry, build: Builder) -> Entry:
    if isinstance(size, int):
        return apply(build, Dim(0).ceildiv(size), [extent], as_symbols=True)
    return compute(build, arith.CeilDivSI, extent, size)


def _tile_at(
    op: linalg.Structured,
    offsets: Mapping[int, Entry],
    sizes: Entries,
    extents: Entries,
    build: Builder,
    inits: Values,
) -> Tile:
    lengths = list(extents)
    for loop, offset in offsets.items():
        lengths[loop] = _tile_size(offset, sizes[loop], extents[loop], build)
    return tile(op, [offsets.get(loop, 0) for loop in range(len(extents))], lengths, build, inits)


def _tile_size(offset: Entry, size: Entry, extent: Entry, build: Builder) -> Entry:
    """The lesser of `size` and what is left of the loop."""
    if isinstance(size, int) and isinstance(extent, int):
        if size >= extent or extent % size == 0:
            return min(size, extent)
    elif size == 1:
        return 1
    values = list(dict.fromkeys(each for each in (extent, size) if isinstance(each, Value)))

    def leaf(entry: Entry) -> AffineExpr:
        return Constant(entry) if isinstance(entry, int) else Symbol(values.index(entry))

    map = AffineMap(1, len(values), [Dim(0) * -1 + leaf(extent), leaf(size)])
    return build.insert(affine.Min.build(map=map, inputs=[offset, *values])).results[0]
