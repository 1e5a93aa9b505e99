"""`--linalg-tile-chains`."""

from __future__ import annotations

from heapq import heappop, heappush

from irtool.dialects import linalg, tensor
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_dead, is_effect_free
from irtool.ir.field_rules import counted
from irtool.ir.types import TensorType, bit_width
from irtool.rewrite import Builder, Pass, Remarks, option
from irtool.transforms.arithmetic import is_plain_number
from irtool.transforms.indexing_maps import (
    dims_along,
    init_maps,
    loops_in,
    reduced_loops,
)
from irtool.transforms.loops import Range, Values, for_nest
from irtool.transforms.reshapes import empty_like
from irtool.transforms.tile_fusion import fuse_slice
from irtool.transforms.tiling import tile, tiling_obstacle

_LEAST_ROWS = 16
"""The fewest rows for a tile whose rows will go in the lanes of a vector."""
_TILES_IN_CACHE = 4

Chain = dict[linalg.Structured, int]
"""Each op, with its loop over the rows. Users come before their producers."""


class TileChains(Pass, name="linalg-tile-chains"):
    """Run a chain of structured ops a few rows at a time, so that its tensors stay in the cache.

    The rows are the first dimension of the last result. A producer joins the chain if only the
    chain uses it, and only row by row, so nothing is computed twice. Shapes must be static.
    """

    cache_bytes: int = option(1 << 20, "Leave alone a chain whose tensors are smaller than this.")

    def run(self, root: Operation, remarks: Remarks) -> None:
        ops = root.walk()
        order = {op: place for place, op in enumerate(ops)}
        while ops:
            op = ops.pop()
            if not isinstance(op, linalg.Structured) or op not in order or not _can_tile(op):
                continue
            chain = _chain_to(op, order)
            for member in chain:
                del order[member]
            if rows := self._rows(chain):
                producers = counted(len(chain) - 1, "producer")
                remarks.remark(op, f"runs with {producers} in tiles of {counted(rows, 'row')}")
                remarks.count("chains tiled")
                tiles = _replace(chain, rows, Builder(op, remarks))
                if rows == 1:  # The next dimension may take tiles too.
                    order |= {each: place for place, each in enumerate(tiles)}
                    ops += tiles

    def _rows(self, chain: Chain) -> int | None:
        """How many go in a tile, if tiles are worth it."""
        sizes = [_bytes(value) for op in list(chain)[1:] for value in op.results]
        if not sizes or max(sizes) < self.cache_bytes:
            return None
        last, loop = next(iter(chain.items()))
        extent = last.loop_sizes[loop] or 0
        fitting = extent * self.cache_bytes // _TILES_IN_CACHE // max(*sizes, 1)
        rows = 1 << max(fitting, 1).bit_length() - 1
        if any(_written_loops(op)[-1:] == [loop] for op, loop in chain.items()):
            rows = max(rows, _LEAST_ROWS)
        return rows if rows < extent else None


def _bytes(value: Value) -> int:
    type = value.type
    assert isinstance(type, TensorType)
    return (type.size or 0) * bit_width(type.element) // 8


def _written_loops(op: linalg.Structured) -> list[int]:
    loops = [min(loops_in(index)) for index in init_maps(op)[0].results]
    return [loop for loop in loops if op.loop_sizes[loop] != 1]


def _can_tile(op: linalg.Structured) -> bool:
    return (
        not tiling_obstacle(op)
        and all(type.is_static for type in op.operand_types if isinstance(type, TensorType))
        and all(map(is_plain_number, op.body.entry.arg_types))
        and is_effect_free(op)
    )


def _fits(op: linalg.Structured, loop: int) -> bool:
    """Whether `loop` can be the rows. In a matmul it is not, as register tiles serve it better."""
    reduced = set(reduced_loops(op))
    maps = op.indexing_maps[: len(op.inputs)]
    used = [loops_in(*map.results) for map in maps]
    is_shared = any(loop not in each and each & reduced and each - reduced for each in used)
    return loop not in reduced and not is_shared


def _chain_to(last: linalg.Structured, order: dict[Operation, int]) -> Chain:
    loops = _written_loops(last)
    if not loops or not _fits(last, loops[0]):
        return {}
    chain: Chain = {}
    seen, pending = {last}, [(0, last)]
    while pending:
        op = heappop(pending)[1]
        loop = loops[0] if op is last else _row_loop(op, chain)
        if loop is None or not _fits(op, loop):
            continue
        chain[op] = loop
        for value in op.inputs:
            producer = value.producer
            is_new = producer in order and producer not in seen
            if is_new and isinstance(producer, linalg.Structured) and producer.parent is op.parent:
                seen.add(producer)
                heappush(pending, (-order[producer], producer))
    return chain


def _row_loop(op: linalg.Structured, chain: Chain) -> int | None:
    """The loop of `op` that writes the rows which the chain reads, if it reads nothing else."""
    if not _can_tile(op):
        return None
    found = set()
    for value, written in zip(op.results, init_maps(op), strict=True):
        for user, number in value.uses():
            if not isinstance(user, linalg.Structured) or user not in chain:
                return None
            map = user.indexing_maps[number]
            dims = dims_along(map, chain[user])
            is_plain = map.is_projected_permutation and number < len(user.inputs)
            if not is_plain or len(dims) != 1:
                return None
            found |= loops_in(written.results[dims[0]])
    return found.pop() if len(found) == 1 else None


def _replace(chain: Chain, rows: int, build: Builder) -> list[Operation]:
    """Returns the new ops of the chain."""
    last, loop = next(iter(chain.items()))
    extent, made = last.loop_sizes[loop] or 0, list[Operation]()
    fills = [_fill_of(init) for init in last.inits]

    def emit(inside: Builder, start: int | Value, count: int, outs: Values) -> Values:
        tiles: dict[Value, Value] = {}
        for op, loop in reversed(chain.items()):
            offsets = [start if n == loop else 0 for n in range(len(op.loop_sizes))]
            sizes = [count if n == loop else size or 0 for n, size in enumerate(op.loop_sizes)]
            part = tile(op, offsets, sizes, inside, outs if op is last else ())
            for number, (old, new) in enumerate(zip(op.operands, part.op.operands, strict=True)):
                if isinstance(cut := new.producer, tensor.ExtractSlice) and new is not old:
                    if old in tiles:
                        inside.replace(cut, tiles[old])
                    elif number >= len(op.inputs):
                        _start_anew(cut, old, op is last, inside)
            tiles.update(zip(op.results, part.op.results, strict=True))
            made.append(part.op)
        parts = zip(part.boxes, part.op.results, outs, strict=True)
        return [box.insert(value, out, inside).result for box, value, out in parts]

    outs = [fill.inits[0] if fill else init for fill, init in zip(fills, last.inits, strict=True)]
    split = extent - extent % rows
    results = for_nest(
        build, [Range(0, split, rows)], lambda b, at, outs: emit(b, at[0], rows, outs), outs
    )
    if split < extent:
        results = emit(build, split, extent - split, results)
    starts = [init.producer for op in chain for init in op.inits]
    build.replace(last, results)
    for op in [*list(chain)[1:], *starts]:
        if op is not None and op.parent is not None and is_dead(op):
            build.erase(op)
    return made


def _fill_of(init: Value) -> linalg.Structured | None:
    """The fill or the copy that writes all of `init`."""
    op = init.producer
    if not isinstance(op, linalg.Structured) or op.uniform_element() is None:
        return None
    return op if _can_tile(op) and not op.reads_elements(len(op.inputs)) else None


def _start_anew(cut: tensor.ExtractSlice, init: Value, is_carried: bool, build: Builder) -> None:
    """Give a tile a small init of its own, where the op had an empty or a filled one."""
    if _fill_of(init):
        fill = fuse_slice(cut, build, init, cut.source if is_carried else None)
        assert isinstance(fill, Operation)
        if is_carried:
            return
        build.set_operand(
            fill, len(fill.operands) - 1, empty_like(build.before(fill), fill.results[0])
        )
    elif isinstance(init.producer, tensor.Empty) and not is_carried:
        build.replace(cut, empty_like(build.before(cut), cut.result))
