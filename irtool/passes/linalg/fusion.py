"""`--linalg-fuse-elementwise-ops`."""

from __future__ import annotations

from collections import Counter
from heapq import heappop, heappush
from typing import Any

from irtool.dialects import linalg
from irtool.dialects.linalg.indexing import loop_sources, scalar_types
from irtool.ir.affine import AffineMap, Dim
from irtool.ir.core import Block, Operation, Value
from irtool.ir.field_rules import counted
from irtool.passes.canonicalize import unordered_ops
from irtool.passes.linalg.clean_up import reshape_empty, reshape_fill, rewrite_and_tidy
from irtool.passes.linalg.expansion import expand_consumer, expand_producer
from irtool.passes.linalg.operands import (
    is_contraction,
    is_elementwise,
    is_on_tensors,
    maps_fit,
    producer_loops,
    read_from_source,
    release_overwritten_init,
    transpose_constant,
)
from irtool.rewrite import Builder, Declined, Pass, Pattern, Remarks, option
from irtool.transforms.generics import Access, accesses, copy_body, generic
from irtool.transforms.indexing_maps import (
    claims_a_size,
)

_PATTERNS: list[Pattern[Any]] = [
    transpose_constant,
    read_from_source,
    release_overwritten_init,
    expand_producer,
    expand_consumer,
    reshape_empty,
    reshape_fill,
]


class FuseElementwiseOps(Pass, name="linalg-fuse-elementwise-ops"):
    """Compute elementwise `linalg.generic` ops on tensors inside the op that uses them.

    This saves the tensors between them. Splats and fills become scalars, and broadcasts and
    transposes become indexing maps. For named ops, run `--linalg-generalize-named-ops` first.

    # What it leaves alone

    No element is ever computed more often than before. So a producer stays in these cases:

    - Its user is in another block, which may run more often.
    - Its user would compute each element several times, as after a broadcast.
    - It has other users, unless `multi-use` is set and those users come later.

    It also stays if its user is a contraction, such as a matmul, or if only its result tells the
    size of one of the user's loops.
    """

    into_reductions: bool = option(True, "Also fuse into ops that reduce, such as a sum of rows.")
    multi_use: bool = option(
        False, "Also fuse a producer that has later users, which get a result of the fused op."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        rewrite_and_tidy(root, _PATTERNS, remarks)
        ops = root.walk()
        order, unordered = {op: at for at, op in enumerate(ops)}, unordered_ops(ops)
        misses: dict[Operation, Declined] = {}
        for op in reversed(ops):
            if op.parent is not None and op not in unordered and is_on_tensors(op):
                group = _Group(op, order, self)
                misses |= group.grow()
                group.fuse(Builder(op, remarks))
        for op in ops if remarks.enabled else ():
            if op in misses:
                remarks.declined(op, misses[op])
        rewrite_and_tidy(root, [read_from_source], remarks)


class _Group:
    """A consumer and the producers that join it. All are fused at once, to take linear time."""

    def __init__(
        self, consumer: linalg.Generic, order: dict[Operation, int], options: FuseElementwiseOps
    ) -> None:
        self.consumer, self.order, self.options = consumer, order, options
        self.sizes = consumer.loop_sizes
        self.members = {consumer: AffineMap.identity(len(self.sizes))}
        """The loops of each op in terms of the consumer's. Users come before their producers."""
        self.inits = accesses(consumer)[len(consumer.inputs) :]
        self.kept: list[Value] = []
        """The results of producers that other ops need."""
        self._reads: dict[Operation, list[Access]] = {}
        self._pending: list[tuple[int, Operation]] = []
        self._sized: Counter[int] = Counter()
        """For each loop, how many operands give its size."""
        for init in self.inits:
            self._sized.update(_sized_loops(init))
        self._read(self._inputs(consumer))

    def _inputs(self, op: linalg.Generic) -> list[Access]:
        """What a member reads. The init of a producer counts if its elements are used."""
        if op is self.consumer:
            return accesses(op)[: len(op.inputs)]
        return self._inputs_at(op, self.members[op])

    @staticmethod
    def _inputs_at(op: linalg.Generic, loops: AffineMap) -> list[Access]:
        return [
            Access(value, map.compose(loops))
            for number, (value, map) in enumerate(accesses(op))
            if number < len(op.inputs) or op.reads_elements(number)
        ]

    def _read(self, inputs: list[Access]) -> None:
        for read in inputs:
            self._sized.update(_sized_loops(read))
            if isinstance(op := read.value.producer, linalg.Generic):
                if op not in self._reads:
                    heappush(self._pending, (-self.order[op], op))
                self._reads.setdefault(op, []).append(read)

    def grow(self) -> dict[Operation, Declined]:
        """Take in producers, the latest first. Returns why others stay out."""
        misses: dict[Operation, Declined] = {}
        while self._pending:
            op = heappop(self._pending)[1]
            if is_elementwise(op) and (reason := self._join(op)):
                misses[op] = Declined(reason, self.consumer)
        return misses

    def _join(self, op: linalg.Generic) -> str | None:
        consumer, reads = self.consumer, self._reads[op]
        if op.parent is not consumer.parent:
            return "its user is in another block, which may run more often"
        if is_contraction(consumer):
            return "its user is a contraction"
        if consumer.has_reduction and not self.options.into_reductions:
            return "its user is a reduction"
        loops, *others = dict.fromkeys(map(producer_loops, reads))
        if others or any(s != 1 and Dim(n) not in loops.results for n, s in enumerate(self.sizes)):
            return "its user would compute each element several times"
        kept = [value for value in op.results if self._is_needed_outside(value)]
        if kept and not self._can_keep(kept, loops):
            return "it has other users, so its work would be done twice"
        if any(
            claims_a_size(value.type, map.results, map.compose(loops).results, self.sizes)
            for value, map in accesses(op)
        ):
            return "an input may be longer than the window that its user would read of it"
        inputs = self._inputs_at(op, loops)
        written = accesses(op)[len(op.inputs) :]
        inits = [Access(written[v.index].value, written[v.index].map.compose(loops)) for v in kept]
        sized = self._sized.copy()
        sized.subtract(loop for read in reads for loop in _sized_loops(read))
        sized.update(loop for init in inits for loop in _sized_loops(init))
        given = {loop for read in inputs for loop in _sized_loops(read)}
        if not all(sized[loop] or loop in given for loop in range(len(self.sizes))):
            return "only its result gives a loop of its user a size"
        self.members[op], self._sized = loops, sized
        self.kept += kept
        self.inits += inits
        self._read(inputs)
        return None

    def _is_needed_outside(self, value: Value) -> bool:
        return any(user not in self.members or _updates(user, value) for user in value.users)

    def _can_keep(self, values: list[Value], loops: AffineMap) -> bool:
        consumer = self.consumer
        if not (self.options.multi_use and loops.is_permutation and is_elementwise(consumer)):
            return False
        return all(
            not _updates(user, value) if user in self.members else self._comes_later(user)
            for value in values
            for user in value.users
        )

    def _comes_later(self, user: Operation) -> bool:
        # An op inside the consumer's body has a later number too.
        is_later = self.order.get(user, -1) > self.order[self.consumer]
        return is_later and self.consumer not in user.ancestors()

    def _outer_inputs(self) -> list[Access]:
        """The inputs of each producer stand where its result did."""
        found: dict[Access, None] = {}
        seen, stack = set(), self._inputs(self.consumer)[::-1]
        while stack:
            op: Any = (read := stack.pop()).value.producer
            if op not in self.members:
                found[read] = None
            elif op not in seen:
                seen.add(op)
                stack += self._inputs(op)[::-1]
        return list(found)

    def fuse(self, build: Builder) -> None:
        consumer = self.consumer
        if len(self.members) == 1:
            return
        inputs = self._outer_inputs()
        if not maps_fit(consumer, [*inputs, *self.inits]):
            return
        body = Block(scalar_types(each.value.type for each in (*inputs, *self.inits)))
        new = build.insert(generic(inputs, self.inits, consumer.iterator_types, body))
        self.order[new] = self.order[consumer]
        args = dict(zip(inputs, body.args, strict=False))
        computed: dict[Value, Value] = {}
        inside = build.at_end(body)
        for op, loops in reversed(self.members.items()):
            elements = [
                computed.get(value) or args.get(Access(value, map.compose(loops)))
                for value, map in accesses(op)
            ]
            if op is consumer:
                elements[len(op.inputs) :] = body.args[len(inputs) :][: len(op.inits)]
            yielded = copy_body(op, elements, loops.results, inside)
            computed.update(zip(op.results, yielded, strict=True))
        results = [*consumer.results, *self.kept]
        inside.insert(linalg.Yield([computed[value] for value in results]))
        self.order.update(dict.fromkeys(new.walk(), self.order[consumer]))
        for old, value in zip(results, new.results, strict=True):
            value.name = old.name
            old.replace_uses(value)
        build.remark(f"fused {counted(len(self.members) - 1, 'producer')} into this op")
        build.remarks.count("producers fused", len(self.members) - 1)
        for op in self.members:
            op.erase()


def _sized_loops(access: Access) -> list[int]:
    return list(loop_sources([access.map]))


def _updates(op: Operation, value: Value) -> bool:
    return isinstance(op, linalg.Structured) and value in op.inits
