"""Emits one tile: a few rows of vectors, which stay in registers while the reduced loops run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects import arith, linalg, tensor, vector
from irtool.ir.affine import Dim
from irtool.ir.core import Value
from irtool.ir.types import INDEX, TensorType, VectorType, element_of
from irtool.passes.tiles.registers.plan import crosses, runs_along, stride
from irtool.rewrite import Builder
from irtool.transforms.generics import Access
from irtool.transforms.index import Entry, apply, compute
from irtool.transforms.indexing_maps import dims_along
from irtool.transforms.lanes import Lanes, read, write


class Span(NamedTuple):
    """`size` iterations of a loop from `start`. Unless `is_full`, the last may not exist."""

    start: Entry
    size: int = 1
    is_full: bool = True


Spans = Mapping[int, Span]
Steps = Mapping[int, int]
"""A point of a tile: how far it is from the start of each unrolled loop."""


class Registers:
    """Reads and writes the vectors of a tile, within one block. Each read is made once."""

    def __init__(self, spans: Spans, lane: int, block: int | None, build: Builder) -> None:
        self._spans, self._lane, self._block, self._build = spans, lane, block, build
        self._lanes = Lanes([spans[lane].size], build)
        self._indices: dict[object, Value] = {}
        self._reads: dict[object, Value] = {}
        self._blocks: dict[Access, list[Value]] = {}

    def run(
        self,
        op: linalg.Structured,
        operands: Sequence[Access | Value],
        steps: Steps,
    ) -> list[Value]:
        """What `op` yields at one point. An operand is read, unless it is given as a value."""
        args = [
            each if isinstance(each, Value) else self.read(each, steps) if arg.users else None
            for each, arg in zip(operands, op.body.entry.args, strict=True)
        ]
        values = self._lanes.run(op, args, lambda loop: self._counter(loop, steps))
        return self._lanes.yielded(op, values)

    def total(self, init: Access, steps: Steps) -> Value:
        return self._lanes.spread(self.read(init, steps))

    def read(self, access: Access, steps: Steps) -> Value:
        """A vector, or a scalar if all lanes would hold the same."""
        base, map = access
        if not isinstance(base.type, TensorType):
            return base
        key = access, *(step for loop, step in steps.items() if dims_along(map, loop))
        if key not in self._reads:
            self._reads[key] = self._read(access, steps)
        return self._reads[key]

    def write(self, value: Value, access: Access, steps: Steps) -> Value:
        at, dims = self._at(access, steps), dims_along(access.map, self._lane)
        is_full = self._spans[self._lane].is_full
        return write(self._build, value, access.value, at, dims, is_full).results[0]

    def _read(self, access: Access, steps: Steps) -> Value:
        (base, map), build, span = access, self._build, self._spans[self._lane]
        if (element := uniform_element(base)) is not None:
            if isinstance(element, Value):
                return element
            return build.insert(arith.Constant.of(element)).result
        dims = dims_along(map, self._lane)
        if not dims:
            return build.insert(
                tensor.Extract.build(tensor=base, indices=self._at(access, steps))
            ).result
        block = self._block
        is_block = block is not None and block in steps and self._spans[block].size > 1
        if (
            block is not None
            and is_block
            and span.is_full
            and runs_along(map, block)
            and crosses(map, self._lane)
        ):
            return self._columns(access, block)[steps[block]]
        gap, at = stride(map.results[dims[0]], map, self._lane), self._at(access, steps)
        if gap == 1:
            return read(build, base, at, [span.size], dims, span.is_full)
        wide = read(build, base, at, [span.size << (gap - 1).bit_length()], dims, False)
        return self._shuffle(wide, wide, range(0, gap * span.size, gap))

    def _columns(self, access: Access, block: int) -> list[Value]:
        """For each step of `block`, its vector: a row is read for each lane, and all transposed."""
        if access not in self._blocks:
            lanes, count = self._spans[self._lane].size, self._spans[block].size
            last = [len(access.map.results) - 1]
            rows = [
                read(self._build, access.value, self._at(access, {self._lane: n}), [count], last)
                for n in range(lanes)
            ]
            self._blocks[access] = self._transposed(rows, lanes, count)
        return self._blocks[access]

    def _transposed(self, rows: list[Value], lanes: int, count: int) -> list[Value]:
        """By shuffles of two vectors, which LLVM does not find in a `vector.transpose`."""
        size = count
        while size != lanes:  # The same elements in the same order, in vectors of `lanes`.
            if size < lanes:
                size *= 2
                pairs = list(zip(rows[::2], rows[1::2], strict=True))
                rows = [self._shuffle(a, b, range(size)) for a, b in pairs]
            else:
                size //= 2
                rows = [self._shuffle(a, a, range(n, n + size)) for a in rows for n in (0, size)]
        for _ in range(count.bit_length() - 1):
            pairs = list(zip(rows[::2], rows[1::2], strict=True))
            rows = [self._shuffle(a, b, range(n, 2 * lanes, 2)) for n in (0, 1) for a, b in pairs]
        return rows

    def _shuffle(self, a: Value, b: Value, mask: range) -> Value:
        type = VectorType((len(mask),), element_of(a.type))
        op = vector.Shuffle.build(v1=a, v2=b, mask=list(mask), result=type)
        return self._build.insert(op).result

    def _at(self, access: Access, steps: Steps) -> list[Value]:
        map = access.map
        moved = [Dim(loop) + steps.get(loop, 0) for loop in range(map.dims)]
        starts = [self._spans.get(loop, Span(0)).start for loop in range(map.dims)]
        at = []
        for index in map.results:
            if (expr := index.substitute(moved)) not in self._indices:
                entry = apply(self._build, expr, starts)
                self._indices[expr] = arith.index_value(self._build, entry)
            at.append(self._indices[expr])
        return at

    def _counter(self, loop: int, steps: Steps) -> Value:
        build, start = self._build, self._spans.get(loop, Span(0)).start
        first = arith.index_value(build, apply(build, Dim(0) + steps.get(loop, 0), [start]))
        if loop != self._lane:
            return first
        offsets = build.insert(vector.Step([], [self._lanes.type(INDEX)])).result
        return arith.index_value(
            build, compute(build, arith.AddI, self._lanes.spread(first), offsets)
        )
