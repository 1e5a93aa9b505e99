"""Moves the read and the write of an accumulator out of a loop, which then carries it."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.aliases import Aliases
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import scf, tensor, vector
from irtool.ir.core import Operation, Value
from irtool.ir.effects import effects_of, is_speculatable
from irtool.ir.traits import constant_int
from irtool.ir.types import MemRefType
from irtool.rewrite import Builder, Declined
from irtool.rewrite.regions import is_outer
from irtool.transforms.slices import Box


def hoist_accumulators(loop: scf.For, build: Builder) -> tuple[scf.For, int, Declined | None]:
    """Hoist each pair of a read and a write of one place that does not move with `loop`.

    A pair is two vector transfers on a memref or a carried tensor, or two slices of the latter.
    Returns the new loop, the number of pairs, and why one more pair stayed.
    """
    count = 0
    while True:
        miss = None
        for read, write in _pairs(loop):
            if not (miss := _obstacle(read, write, loop)):
                loop, count = _hoist(read, write, loop, build), count + 1
                break
        else:
            return loop, count, miss


def _pairs(loop: scf.For) -> list[tuple[Operation, Operation]]:
    block = loop.body.entry
    return [
        (read, write)
        for write in block
        if isinstance(write, vector.TransferWrite | tensor.InsertSlice)
        for read in write.operands[1].users
        if read.parent is block and read.is_before(write) and _same_place(read, write)
        if all(is_outer(value, loop) for value in (*read.operands[1:], *write.operands[2:]))
    ]


def _same_place(read: Operation, write: Operation) -> bool:
    if not read.results or read.results[0].type is not write.operands[0].type:
        return False
    if isinstance(read, tensor.ExtractSlice) and isinstance(write, tensor.InsertSlice):
        return Box.of(read).key == Box.of(write).key and not Box.of(read).may_repeat
    return (
        isinstance(read, vector.TransferRead)
        and isinstance(write, vector.TransferWrite)
        and read.permutation_map is write.permutation_map
        and Box.whole(read.indices).key == Box.whole(write.indices).key
        and all([*read.in_bounds, *write.in_bounds])
        and not (read.is_masked or write.is_masked)
    )


def _obstacle(read: Operation, write: Operation, loop: scf.For) -> Declined | None:
    base = read.operands[0]
    if isinstance(base.type, MemRefType):
        if not is_outer(base, loop):
            return Declined("the loop makes the memref", base)
        if other := _other_access(base, loop, (read, write)):
            return Declined(f"'{other.name}' may touch the same memory", other)
    elif base not in loop.iter_args:
        return Declined("the loop does not carry the tensor", base)
    elif len(base.uses()) != 2 or write.results[0].uses() != [
        (loop.body.entry.terminator, base.index - 1)
    ]:
        return Declined("the loop has another use for the tensor", base)
    if not _runs(loop) and not _may_run_early(read):
        return Declined("the loop may not run, and then the place may be out of bounds", loop)
    return None


def _other_access(base: Value, loop: scf.For, pair: Sequence[Operation]) -> Operation | None:
    aliases = Aliases()
    for op in loop.body.entry:
        effects = () if op in pair else effects_of(op)
        if effects is None or any(
            effect.value is None or aliases.may_alias(effect.value, base) for effect in effects
        ):
            return op
    return None


def _runs(loop: scf.For) -> bool:
    lower, upper = (Ranges.shared().of(value).interval for value in loop.operands[:2])
    return lower.high < upper.low and (not loop.unsigned or lower.low >= 0)


def _may_run_early(read: Operation) -> bool:
    """Never true of a memref: writing it back is unsafe if the memory is constant or shared."""
    if isinstance(read, vector.TransferRead) and not isinstance(read.base.type, MemRefType):
        reach = dict(zip(read.dims, read.vector_type.shape, strict=False))
        return all(
            constant_int(index) == 0 and (size or 0) >= (reach.get(dim) or 1)
            for dim, (index, size) in enumerate(
                zip(read.indices, read.base.type.shape, strict=True)
            )
        )
    return is_speculatable(read)


def _hoist(read: Operation, write: Operation, loop: scf.For, build: Builder) -> scf.For:
    base, block, part = read.operands[0], loop.body.entry, read.results[0]
    carried, end = block.add_arg(part.type), block.terminator
    build.replace_uses(part, carried)
    build.set_operands(end, [*end.operands, write.operands[0]])
    build.before(loop).move(read)
    regions = [loop.body.take_blocks()]
    new = loop.remake([*loop.operands, part], [*loop.result_types, part.type], regions)
    build.before(loop).insert(new)
    build.after(new).move(write)
    results = list(new.results[:-1])
    build.set_operand(write, 0, new.results[-1])
    if write.results:
        position = base.index - 1
        build.set_operand(end, position, base)
        build.set_operand(read, 0, new.inits[position])
        build.set_operand(write, 1, new.results[position])
        results[position] = write.results[0]
    build.replace(loop, results)
    return new
