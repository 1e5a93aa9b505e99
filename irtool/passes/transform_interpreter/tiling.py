"""The transforms that tile structured ops, and fuse their producers into the loops."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, linalg, scf, vector
from irtool.dialects.transform import structured as ops
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_dead, is_effect_free
from irtool.ir.field_rules import counted
from irtool.ir.traits import HasParent, may_be_isolated
from irtool.ir.types import INDEX
from irtool.passes.transform_interpreter.operands import (
    number_rows,
    order_obstacle,
    size_rows,
    structured_targets,
)
from irtool.passes.transform_interpreter.script import (
    TRANSFORMS,
    Payload,
    Script,
    failure,
    joined,
    require,
)
from irtool.rewrite import Declined
from irtool.transforms.index import Entries, compute
from irtool.transforms.tile_fusion import fuse, fuse_into_containing_op
from irtool.transforms.tile_loops import (
    Tiled,
    at_least_one,
    keeps_order,
    tile_using_for,
    tile_using_forall,
)

_LARGEST = 1 << 31


@TRANSFORMS.register(ops.TileUsingFor)
def _tile_using_for(script: Script, op: ops.TileUsingFor) -> Sequence[Payload]:
    (listed,), rows, order = op.size_lists, [], op.interchange or ()
    for target, given in zip(
        structured_targets(script, op), size_rows(script, op, listed), strict=True
    ):
        _require_loops(op, sum(size != 0 for size in given))
        sizes = _usable_sizes(script, op, target, given, order, listed.scalable(op))
        rows.append(_row(op, target, tile_using_for(target, sizes, script.builder(target), order)))
    return joined(rows, len(op.results))


@TRANSFORMS.register(ops.TileUsingForall)
def _tile_using_forall(script: Script, op: ops.TileUsingForall) -> Sequence[Payload]:
    lists = [size_rows(script, op, each) for each in op.size_lists]
    rows = []
    for target, threads, tiles in zip(structured_targets(script, op), *lists, strict=True):
        count = sum(size != 0 for size in threads or tiles)
        if (threads and tiles) or not count:
            raise op.error("needs either 'num_threads' or 'tile_sizes', with an entry above 0")
        if op.mapping and len(op.mapping) != count:
            raise failure(op, f"needs a mapping for each of its {counted(count, 'loop')}")
        sizes, build = _usable_sizes(script, op, target, threads or tiles), script.builder(target)
        tiled = tile_using_forall(
            target, sizes, build, counts_threads=bool(threads), mapping=op.mapping or None
        )
        rows.append(_row(op, target, tiled))
    return joined(rows, 2)


@TRANSFORMS.register(ops.Fuse)
def _fuse(script: Script, op: ops.Fuse) -> Sequence[Payload]:
    lists = size_rows(script, op, op.size_lists[0]), number_rows(script, op, op.size_lists[1])
    rows = []
    for target, given, order in zip(structured_targets(script, op), *lists, strict=True):
        count = sum(size != 0 for size in given)
        _require_loops(op, min(count, 1) if op.use_forall else count)
        sizes, build = _usable_sizes(script, op, target, given, order), script.builder(target)
        tiled = fuse(target, sizes, build, order, use_forall=op.use_forall)
        rows.append(_row(op, target, tiled))
    return joined(rows, len(op.results))


def _require_loops(op: Operation, count: int) -> None:
    if count != len(op.results) - 1:
        raise op.error(f"makes {counted(count, 'loop')}, so it needs {count + 1} results")


def _row(op: Operation, target: Operation, outcome: Tiled | Declined) -> Sequence[Payload]:
    tiled = require(op, target, outcome)
    return [[each] for each in (tiled.op, *tiled.loops)]


def _usable_sizes(
    script: Script,
    op: Operation,
    target: linalg.Structured,
    sizes: Entries,
    order: Sequence[int] = (),
    scalable: Sequence[int] = (),
) -> Entries:
    """Fails unless `target` can be tiled so. A dynamic size is raised to at least 1."""
    loops = len(target.iterator_types)
    if len(sizes) > loops:
        raise failure(op, f"has {len(sizes)} sizes for {counted(loops, 'loop')}", target)
    if sorted(order) != list(range(len(order))) or len(order) > loops:
        raise failure(op, "needs an interchange that is a permutation of its first loops", target)
    for size in sizes:
        if isinstance(size, int) and not 0 <= size < _LARGEST:
            raise failure(op, "needs sizes from 0 to below 2^31")
        if isinstance(size, Value) and not _is_available(size, target):
            raise failure(op, f"needs sizes that are defined before '{target.name}'", size)
    build, usable = script.builder(target), list(sizes)
    for loop, size in enumerate(sizes):
        if size != 0 and any(scalable[loop : loop + 1]):
            factor = arith.index_value(build, size)
            scale = build.insert(vector.VScale([], [INDEX])).results[0]
            usable[loop] = compute(build, arith.MulI, factor, scale)
        if isinstance(size, Value):
            usable[loop] = at_least_one(usable[loop], build)
    require(op, target, order_obstacle(script, target, keeps_order(target, usable, order)))
    return usable


def _is_available(value: Value, op: Operation) -> bool:
    """Whether a result is defined before `op`, in its block or one around it."""
    for place in (op, *op.ancestors()):
        if place is not op and may_be_isolated(place):
            break
        if value.producer and place.parent is value.block:
            return value.producer.is_before(place)
    return False


@TRANSFORMS.register(ops.FuseIntoContainingOp)
def _fuse_into(script: Script, op: ops.FuseIntoContainingOp) -> Sequence[Payload]:
    pending, containers = dict.fromkeys(script.ops(op, op.target)), script.ops(op, op.container)
    if len(containers) != 1:
        raise op.error(f"needs one op to fuse into, but its handle holds {len(containers)}")
    (container,) = containers
    fused: list[Operation] = []
    while pending:
        # Fusing one producer brings the uses of its own producers into the container.
        producer = next((each for each in pending if _users_in(each, container)), None)
        if producer is None:
            first = next(iter(pending))
            raise failure(op, f"finds no use of '{first.name}' in '{container.name}'", first)
        del pending[producer]
        fused += require(op, producer, _compute_inside(producer, container, script))
    return [fused, containers]


def _users_in(producer: Operation, container: Operation) -> list[Operation]:
    if container in producer.ancestors():
        return []
    users = dict.fromkeys(user for result in producer.results for user in result.users)
    return [user for user in users if user is container or container in user.ancestors()]


def _compute_inside(
    producer: Operation, container: Operation, script: Script
) -> Sequence[Operation] | Declined:
    if not is_effect_free(producer) or isinstance(producer, HasParent):
        return Declined("it has effects, or cannot leave the op that it is in")
    build = script.builder(producer)
    tiles = fuse_into_containing_op(producer, container, build)
    users = [user for user in _users_in(producer, container) if user is not container]
    if not isinstance(tiles, Declined) or not users:
        return tiles
    if not isinstance(container, scf.For | scf.Forall):
        return Declined("only an 'scf.for' or an 'scf.forall' can take all of it", container)
    copy = build.at_start(container.regions[0].entry).clone(producer)
    for old, new in zip(producer.results, copy.results, strict=True):
        build.replace_uses(old, new, users.__contains__)
    if is_dead(producer):
        build.erase(producer)
    return [copy]
