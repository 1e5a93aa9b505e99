"""Computes, inside a loop over tiles, only the part of a producer that each tile reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.analysis.integers.ranges import Ranges
from irtool.analysis.sizes import same_size
from irtool.dialects import linalg, scf, tensor
from irtool.ir.affine import Dim
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_dead, is_effect_free
from irtool.ir.sizes import extents
from irtool.rewrite import Builder, Declined
from irtool.transforms.editing import cast_to
from irtool.transforms.index import Entries, Entry
from irtool.transforms.indexing_maps import (
    has_windows,
    init_maps,
    loop_extents,
    reduced_loops,
)
from irtool.transforms.slices import Box
from irtool.transforms.tile_loops import Tiled, tile_using_for, tile_using_forall, window_obstacle
from irtool.transforms.tiling import tile, tiling_obstacle


def fuse_slice(
    part: tensor.ExtractSlice, build: Builder, whole: Value | None = None, init: Value | None = None
) -> Operation | Declined:
    """Replace `part` with a tile of the op that makes its source, and return that tile.

    `whole` is a result that the source is known to equal there, and `init` stands in for its init.
    """
    whole = whole or part.source
    producer, box = whole.producer, Box.of(part)
    if declined := _obstacle(whole, box):
        return declined
    assert isinstance(producer, linalg.Structured)
    sizes: list[Entry] = loop_extents(producer, build.before(producer))
    offsets: list[Entry] = [0] * len(sizes)
    indices = init_maps(producer)[whole.index].results
    for index, offset, size in zip(indices, box.offsets, box.sizes, strict=True):
        assert isinstance(index, Dim)
        offsets[index.position], sizes[index.position] = offset, size
    build = build.before(part)
    new = tile(producer, offsets, sizes, build, [init] if init else ())
    value = cast_to(build, new.op.results[whole.index], part.result.type)
    assert value is not None
    build.replace(part, value)
    return new.op


def _obstacle(whole: Value, box: Box) -> Declined | None:
    producer = whole.producer
    if not isinstance(producer, linalg.Structured) or not is_effect_free(producer):
        return Declined("the tensor does not come from a structured op without effects", whole)
    if box.dropped_dims or any(stride != 1 for stride in box.strides):
        return Declined("the slice has a stride, or drops a dimension", whole)
    if declined := tiling_obstacle(producer) or window_obstacle(producer):
        return declined
    written, maps = init_maps(producer)[whole.index], init_maps(producer)
    running = [m for n, m in enumerate(maps, len(producer.inputs)) if producer.reads_elements(n)]
    for index, size, extent in zip(written.results, box.sizes, extents(whole), strict=True):
        # A running total for another result must start at the first iteration.
        if any(index not in map.results for map in running) and not same_size(size, extent):
            return Declined("the slice cuts a loop along which it reduces another result", whole)
    return None


def fuse_into_containing_op(
    producer: Operation, loop: Operation, build: Builder
) -> list[Operation] | Declined:
    """Replace each slice of `producer` inside `loop` with a tile of it. Returns the tiles.

    `producer` goes if nothing else uses it.
    """
    tiles: list[Operation] = []
    miss = Declined("the loop takes no slice of it", producer)
    for whole in producer.results:
        sources = [whole]
        if isinstance(loop, scf.Forall):
            pairs = zip(loop.initial_values, loop.iter_args, strict=True)
            sources += [shared for init, shared in pairs if init is whole]
        for user in [user for source in sources for user in source.users]:
            if isinstance(user, tensor.ExtractSlice) and loop in user.ancestors():
                new = _empty_tile(producer, user) or fuse_slice(user, build, whole)
                if isinstance(new, Declined):
                    miss = new
                else:
                    tiles.append(new)
    if tiles and is_dead(producer):
        build.erase(producer)
    return tiles or miss


def _empty_tile(producer: Operation, part: tensor.ExtractSlice) -> Declined | None:
    if not isinstance(producer, linalg.Structured) or not has_windows(producer):
        return None
    ranges = Ranges.shared()
    least = [size if isinstance(size, int) else ranges.of(size).interval.low for size in part.sizes]
    if any(size < 1 for size in least):
        return Declined("it slides a window, and the slice may be empty", part)
    return None


def fuse(
    op: linalg.Structured,
    sizes: Entries,
    build: Builder,
    order: Sequence[int] = (),
    *,
    use_forall: bool = False,
    wanted: Callable[[linalg.Structured, tensor.ExtractSlice], bool] = lambda producer, part: True,
) -> Tiled | Declined:
    """Tile `op`, and fuse its producers and theirs, as far as each is `wanted` for its slice."""
    if use_forall:
        tiled = tile_using_forall(op, sizes, build)
    else:
        tiled = tile_using_for(op, sizes, build, order)
    if isinstance(tiled, Declined) or not tiled.loops:
        return tiled
    outer = tiled.loops[0]
    assert isinstance(outer, scf.For | scf.Forall)
    # Only a tile that is visited once may start from the producer of its init.
    visits_once = all(sizes[loop] == 0 for loop in reduced_loops(tiled.op) if loop < len(sizes))
    pending: list[Operation] = [tiled.op]
    for consumer in pending:
        for value in consumer.operands:
            part = value.producer
            if not isinstance(part, tensor.ExtractSlice) or part.parent is not tiled.op.parent:
                continue
            whole: Value = part.source
            carried = None
            if visits_once and whole in (args := build.before(part).block.args):
                carried = whole.index - len(args)
                whole = outer.operands[carried]
            producer = whole.producer
            if not isinstance(producer, linalg.Structured) or not wanted(producer, part):
                continue
            if carried is not None and len(producer.results) != 1:
                continue
            new = fuse_slice(part, build, whole, None if carried is None else part.source)
            if isinstance(new, Declined):
                continue
            pending.append(new)
            if carried is not None:
                build.set_operand(outer, len(outer.operands) + carried, producer.inits[0])
            if is_dead(producer):
                build.erase(producer)
    return tiled
