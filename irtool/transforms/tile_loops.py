"""Turns a structured op into loops over its tiles, and reorders its loops."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from irtool.dialects import affine, arith, linalg
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, Symbol
from irtool.ir.attributes import Attribute
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.rewrite import Builder, Declined
from irtool.transforms.index import Entries, Entry, apply, compute, sizes_of
from irtool.transforms.loops import Range, Values, for_nest, forall
from irtool.transforms.slices import Box
from irtool.transforms.tiling import Tile, loops_in, tile, tiling_obstacle


class Tiled(NamedTuple):
    """`op` computes one tile, inside `loops`, of which the outermost comes first."""

    op: linalg.Structured
    loops: Sequence[Operation]


def loop_extents(op: linalg.Structured, build: Builder) -> list[Entry]:
    """How often each loop runs. A size that any operand's type states is a number."""
    extents: dict[int, Entry] = {}
    for map, type in zip(op.indexing_maps, op.operand_types, strict=True):
        for index, size in zip(map.results, getattr(type, "shape", ()), strict=False):
            if isinstance(index, Dim) and size is not None:
                extents.setdefault(index.position, size)
    asked: dict[int, Entries] = {}
    for loop, (operand, dim) in enumerate(op.loop_sources):
        if loop not in extents:
            if operand not in asked:
                asked[operand] = sizes_of(build, op.operands[operand])
            extents[loop] = asked[operand][dim]
    return [extents[loop] for loop in range(len(extents))]


def init_maps(op: linalg.Structured) -> Sequence[AffineMap]:
    return op.indexing_maps[len(op.inputs) :]


def reduced_loops(op: linalg.Structured) -> list[int]:
    """The loops whose iterations meet in an element of an init, whatever the op calls them."""
    maps = init_maps(op)
    loops = range(len(op.iterator_types))
    return [loop for loop in loops if any(Dim(loop) not in map.results for map in maps)]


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
    op: Operation, sizes: Entries, build: Builder, order: Sequence[int] = ()
) -> Tiled | Declined:
    """Replace `op` with an `scf.for` for each size that is not 0, nested in `order`.

    The last tile of a loop may be smaller. `keeps_order` tells whether sums keep their bits.
    """
    if declined := _obstacle(op, sizes):
        return declined
    assert isinstance(op, linalg.Structured)
    count = len(op.iterator_types)
    if sorted(order := _completed(order, count)) != list(range(count)):
        return Declined(f"the interchange is no permutation of its {count} loops", op)
    cut = [loop for loop in order if loop < len(sizes) and sizes[loop] != 0]
    if not cut:
        return Tiled(op, [])
    build = build.on_behalf_of(op)
    extents = loop_extents(op, build)
    tiles: list[Tile] = []

    def body(inside: Builder, counters: Values, carried: Values) -> Values:
        box = _box(dict(zip(cut, counters, strict=True)), sizes, extents, inside)
        tiles.append(part := _tile(op, box, inside, carried))
        parts = zip(part.boxes, part.op.results, carried, strict=True)
        return [own.insert(value, whole, inside).result for own, value, whole in parts]

    ranges = [Range(0, extents[loop], sizes[loop]) for loop in cut]
    build.replace(op, for_nest(build, ranges, body, op.inits))
    return _tiled(tiles[0], len(cut))


def tile_using_forall(
    op: Operation,
    sizes: Entries,
    build: Builder,
    *,
    counts_threads: bool = False,
    mapping: Sequence[Attribute] | None = None,
) -> Tiled | Declined:
    """Replace `op` with one `scf.forall`. With `counts_threads`, `sizes` are numbers of tiles."""
    if declined := _obstacle(op, sizes):
        return declined
    assert isinstance(op, linalg.Structured)
    cut = [loop for loop, size in enumerate(sizes) if size != 0]
    if shared := set(cut) & set(reduced_loops(op)):
        return Declined(f"threads would race for the elements that loop {min(shared)} reduces", op)
    if not cut:
        return Tiled(op, [])
    build = build.on_behalf_of(op)
    extents, steps = loop_extents(op, build), list(sizes)
    for loop in cut if counts_threads else ():
        steps[loop] = _positive(_tiles_in(extents[loop], sizes[loop], build), build)
    tiles: list[Tile] = []

    def body(inside: Builder, counters: Values, outs: Values) -> Sequence[tuple[Value, Box]]:
        offsets = {
            loop: apply(inside, Dim(0) * step, [counter])
            if isinstance(step := steps[loop], int)
            else compute(inside, arith.MulI, counter, step)
            for loop, counter in zip(cut, counters, strict=True)
        }
        tiles.append(part := _tile(op, _box(offsets, steps, extents, inside), inside, outs))
        return list(zip(part.op.results, part.boxes, strict=True))

    ranges = [Range(0, _tiles_in(extents[loop], steps[loop], build)) for loop in cut]
    build.replace(op, forall(build, ranges, body, op.inits, mapping))
    return _tiled(tiles[0], 1)


def interchange(op: Operation, order: Sequence[int], build: Builder) -> linalg.Generic | Declined:
    """Replace `op` with a `linalg.generic` whose loop n is its loop `order[n]`."""
    if not isinstance(op, linalg.Structured):
        return Declined(f"'{op.name}' is no structured op", op)
    count = len(op.iterator_types)
    if sorted(order) != list(range(count)):
        return Declined(f"the interchange is no permutation of its {count} loops", op)
    renamed = AffineMap(count, 0, [Dim(list(order).index(loop)) for loop in range(count)])
    new = linalg.Generic.build(
        inputs=op.inputs,
        inits=op.inits,
        indexing_maps=[map.compose(renamed) for map in op.indexing_maps],
        iterator_types=[op.iterator_types[loop] for loop in order],
        body=clone(op.body),
    )
    build.on_behalf_of(op).replace(op, new)
    for inner in new.body.entry:
        if isinstance(inner, linalg.Index):
            build.replace(inner, linalg.Index.build(dim=list(order).index(inner.dim)))
    return new


def _completed(order: Sequence[int], count: int) -> list[int]:
    return [*order, *range(len(order), count)]


def _obstacle(op: Operation, sizes: Entries) -> Declined | None:
    if not isinstance(op, linalg.Structured):
        return Declined(f"'{op.name}' is no structured op", op)
    if len(sizes) > len(op.iterator_types):
        return Declined(f"there are {len(sizes)} tile sizes for {len(op.iterator_types)} loops", op)
    if any(isinstance(size, int) and size < 0 for size in sizes):
        return Declined("a tile size is negative", op)
    if 0 in op.loop_sizes:
        return Declined("a loop is empty", op)
    if not all(map.is_projected_permutation for map in init_maps(op)):
        return Declined("the tiles of an init would overlap", op)
    return tiling_obstacle(op)


def may_slice_past_the_end(op: linalg.Structured, sizes: Entries) -> bool:
    """Whether a window or a stride is sliced although a loop that is not tiled may be empty."""
    windows = any(len(loops_in(i)) > 1 for map in op.indexing_maps for i in map.results)
    pairs = zip_longest(sizes, op.loop_sizes, fillvalue=0)
    may_be_empty = any(size == 0 and extent is None for size, extent in pairs)
    return may_be_empty and (windows or has_strides(op))


def has_strides(op: linalg.Structured) -> bool:
    """Whether an index multiplies a loop, so that an empty tile would have a negative size."""
    parts = (each for map in op.indexing_maps for index in map.results for each in index.walk())
    return any(isinstance(each, Binary) and each.kind == "*" for each in parts)


def _tile(op: Operation, box: Box, build: Builder, inits: Values) -> Tile:
    part = tile(op, box, build, inits)
    assert isinstance(part, Tile), "the obstacles are known before the loops are built"
    return part


def _tiled(part: Tile, depth: int) -> Tiled:
    assert isinstance(part.op, linalg.Structured)
    return Tiled(part.op, list(part.op.ancestors())[:depth][::-1])


def _tiles_in(extent: Entry, size: Entry, build: Builder) -> Entry:
    if isinstance(size, int):
        return apply(build, Dim(0).ceildiv(size), [extent], as_symbols=True)
    return compute(build, arith.CeilDivSI, extent, size)


def _positive(entry: Entry, build: Builder) -> Entry:
    if isinstance(entry, int):
        return max(1, entry)
    map = AffineMap(0, 1, [Symbol(0), Constant(1)])
    return build.insert(affine.Max.build(map=map, inputs=[entry])).results[0]


def _box(offsets: dict[int, Entry], sizes: Entries, extents: Entries, build: Builder) -> Box:
    lengths = list(extents)
    for loop, offset in offsets.items():
        lengths[loop] = _tile_size(offset, sizes[loop], extents[loop], build)
    return Box.at([offsets.get(loop, 0) for loop in range(len(extents))], lengths)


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
