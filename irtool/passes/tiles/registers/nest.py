"""Emits the loops around the tiles of one op, with the remainder of each loop split off."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects import arith, linalg
from irtool.dialects.linalg.attributes import PARALLEL
from irtool.dialects.linalg.indexing import projection
from irtool.ir.affine import AffineMap, Dim
from irtool.ir.core import Block, Value
from irtool.passes.tiles.registers.plan import Epilogue, Plan, Target
from irtool.passes.tiles.registers.tile import Registers, Span, Spans
from irtool.rewrite import Builder
from irtool.transforms.generics import Access, accesses, generic
from irtool.transforms.index import Entry, compute
from irtool.transforms.indexing_maps import (
    loop_extents,
    loops_in,
)
from irtool.transforms.loops import Range, Values, for_nest
from irtool.transforms.remainders import full_tiles_end
from irtool.transforms.reshapes import empty
from irtool.transforms.slices import Box

_MOST_ROWS = 8
Body = Callable[[Builder, Spans, Values], Values]


class Nest:
    """The loops that take the place of one op, as its plan orders them."""

    def __init__(
        self, op: linalg.Structured, plan: Plan, epilogue: Epilogue | None, target: Target
    ) -> None:
        self._op, self._plan, self._epilogue, self._target = op, plan, epilogue, target
        self._last = epilogue.op if epilogue else op
        self._outs = (epilogue.operands if epilogue else accesses(op))[len(self._last.inputs) :]
        self._extents: list[Entry] = []
        self.copies: list[linalg.Structured] = []
        """The new ops that fill panels."""

    def replace(self, build: Builder) -> None:
        """Put the loops in the place of the op, or of its epilogue."""
        build = build.before(self._last)
        self._extents = loop_extents(self._op, build)
        inits = [_destination(each.value) for each in self._outs]
        build.replace(self._last, self._loops(self._plan.outer, self._panel, build, {}, inits))
        if self._epilogue:
            build.erase(self._op)

    def _loops(
        self, loops: Sequence[int], body: Body, build: Builder, spans: Spans, carried: Values
    ) -> Values:
        if not loops:
            return body(build, spans, carried)
        for start, end, count, is_full in self._pieces(loops[0], spans, build):

            def inner(
                inside: Builder,
                counters: Values,
                values: Values,
                span: Span = Span(start, count, is_full),  # noqa: B008
            ) -> Values:
                span = span._replace(start=counters[0]) if counters else span
                return self._loops(loops[1:], body, inside, {**spans, loops[0]: span}, values)

            runs_once = isinstance(start, int) and isinstance(end, int) and end - start <= count
            carried = for_nest(
                build, [] if runs_once else [Range(start, end, count)], inner, carried
            )
        return carried

    def _pieces(
        self, loop: int, spans: Spans, build: Builder
    ) -> Iterator[tuple[Entry, Entry, int, bool]]:
        """The parts of a loop: where each starts and ends, its step, and if its steps are whole."""
        plan, extent = self._plan, self._extents[loop]
        step = self._step(loop, spans)
        split = extent if step == 1 else full_tiles_end(0, extent, step, build)
        if split != 0:
            yield 0, split, step, True
        if split == extent:
            return
        if not isinstance(extent, int) or not isinstance(split, int):
            yield split, extent, plan.lanes if loop == plan.lane else 1, loop != plan.lane
            return
        while rest := extent - split:
            # LLVM splits a vector into single lanes unless its size is a power of two.
            below, above = 1 << rest.bit_length() - 1, 1 << (rest - 1).bit_length()
            if loop == plan.lane:
                count = above if above - rest < plan.lanes else below
            else:
                count = below if loop == plan.block else rest
            yield split, min(split + count, extent), count, count <= rest
            split = min(split + count, extent)

    def _step(self, loop: int, spans: Spans) -> int:
        plan = self._plan
        if loop == plan.lane:
            return plan.width
        if loop == plan.block:
            return plan.lanes
        if loop != plan.row:
            return 1
        # Half of the registers hold totals, and the rest what is read.
        per_row = max(spans[plan.lane].size // plan.lanes, 1) * len(self._op.inits)
        return max(min(self._target.vector_registers // 2 // per_row, _MOST_ROWS), 1)

    def _panel(self, build: Builder, spans: Spans, outs: Values) -> Values:
        operands = accesses(self._op)
        for number in self._plan.packed:
            operands[number] = self._packed(operands[number], spans, build)

        def tile(inside: Builder, spans: Spans, outs: Values) -> Values:
            return self._tile(operands, inside, spans, outs)

        return self._loops(self._plan.inner, tile, build, spans, outs)

    def _packed(self, access: Access, spans: Spans, build: Builder) -> Access:
        """A dense copy of what the lanes read of an input, with the lanes last."""
        lane, (source, map) = self._plan.lane, access
        loops = [min(loops_in(index)) for index in map.results]
        sizes = {n: 1 if n in spans else self._extents[n] for n in loops}
        start, count, is_full = spans[lane]
        sizes[lane] = count
        if not is_full:
            rest = compute(build, arith.SubI, self._extents[lane], start)
            sizes[lane] = compute(build, arith.MinSI, rest, count)
        kept = [loop for loop in loops if loop == lane or loop in self._plan.reduced]
        dropped = [dim for dim, loop in enumerate(loops) if loop not in kept]
        offsets = [spans.get(loop, Span(0)).start for loop in loops]
        part = Box.at(offsets, [sizes[n] for n in loops], dropped).extract(source, build).result
        order = sorted(kept, key=lambda loop: (loop == lane, loop))
        panel = empty(build, [sizes[loop] for loop in order], source.type.element)
        body = Block([source.type.element] * 2)
        body.insert(linalg.Yield(body.args[:1]))
        rank = len(order)
        reads = [Access(part, projection(rank, [order.index(loop) for loop in kept]))]
        copy = generic(reads, [Access(panel, AffineMap.identity(rank))], [PARALLEL] * rank, body)
        self.copies.append(build.insert(copy))
        # One more dimension of the map stands for where the panel starts.
        indices = [Dim(n) - Dim(map.dims) if n == lane else Dim(n) for n in order]
        return Access(copy.results[0], AffineMap(map.dims + 1, 0, indices))

    def _tile(self, operands: list[Access], build: Builder, spans: Spans, outs: Values) -> Values:
        op, plan = self._op, self._plan
        spans = {**spans, len(self._extents): Span(spans[plan.lane].start)}
        rows = [{}] if plan.row is None else [{plan.row: n} for n in range(spans[plan.row].size)]
        inputs, inits = operands[: len(op.inputs)], operands[len(op.inputs) :]
        count, own = len(inits), Registers(spans, plan.lane, plan.block, build)
        carried = [
            each if uniform_element(each.value) is not None else Access(out, each.map)
            for each, out in zip(self._outs, outs, strict=True)
        ]
        inits = inits if self._epilogue else carried

        def reduce(inside: Builder, spans: Spans, totals: Values) -> Values:
            registers, totals = Registers(spans, plan.lane, plan.block, inside), list(totals)
            last = plan.reduced[-1]
            for step, (n, row) in product(range(spans[last].size), enumerate(rows)):
                mine = slice(n * count, (n + 1) * count)
                totals[mine] = registers.run(op, [*inputs, *totals[mine]], {**row, last: step})
            return totals

        if plan.reduced:
            totals: Values = [own.total(init, row) for row in rows for init in inits]
            totals = self._loops(plan.reduced, reduce, build, spans, totals)
        else:
            totals = [value for row in rows for value in own.run(op, [*inputs, *inits], row)]
        results = [totals[n * count : (n + 1) * count] for n in range(len(rows))]
        if self._epilogue:
            user, reads = self._epilogue
            reads = [*reads[: len(user.inputs)], *carried]
            results = [
                own.run(user, [total if r.value is op.results[0] else r for r in reads], row)
                for row, (total,) in zip(rows, results, strict=True)
            ]
        for row, values in zip(rows, results, strict=True):
            outs = [
                own.write(value, Access(out, each.map), row)
                for value, out, each in zip(values, outs, self._outs, strict=True)
            ]
        return outs


def _destination(init: Value) -> Value:
    """Skips a fill: the tiles start from its scalar, and overwrite every element."""
    fill = init.producer
    is_fill = isinstance(fill, linalg.Structured) and uniform_element(init) is not None
    return fill.operands[-1] if fill and is_fill else init
