"""The part of a kernel that decides whether some ops run, and on which slots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from math import lcm

from irtool.dialects import arith, scf
from irtool.ir.core import Block, Operation, Value
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, IntegerType
from irtool.passes.consumer_release.analysis.counters import modulus
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
    slot_of,
)
from irtool.passes.consumer_release.analysis.steps import Kernel

_LONGEST_PERIOD = 64


def is_integer_op(op: Operation) -> bool:
    types = (*op.operand_types, *op.result_types)
    is_scalar = all(type is INDEX or isinstance(type, IntegerType) for type in types)
    return op.name.startswith("arith.") and is_scalar and bool(op.operands) and len(op.results) == 1


class Slice:
    """What must be followed to know the operands that `uses` lists for each op."""

    def __init__(
        self, kernel: Kernel, uses: dict[Operation, list[Value]], roots: Collection[Value]
    ) -> None:
        self.roots = roots
        self.values: set[Value] = set()
        self.plan: dict[Block, list[Operation]] = defaultdict(list)
        """The ops to run in each block."""
        self.last_use: dict[Value, int] = {}
        """The position of the last op before whose end each value may still be needed."""
        self.period = lcm(2, *(kernel.flow.depth(root) for root in roots))
        self._kernel = kernel
        self._ops: set[Operation] = set()
        self._pending = [(value, op) for op, values in uses.items() for value in values]
        for op in uses:
            self._include(op)
        while self._pending:
            self._need(*self._pending.pop())
        for op in sorted(self._ops, key=kernel.position.__getitem__):
            assert op.parent is not None
            self.plan[op.parent].append(op)

    def end_of(self, op: Operation) -> int:
        """The position of the last op inside `op`, or its own."""
        while ends := [b.last for region in op.regions for b in region.blocks if b.last]:
            op = ends[-1]
        return self._kernel.position[op]

    def _include(self, op: Operation) -> None:
        for each in (op, *op.ancestors()):
            if each in self._ops or each not in self._kernel.position:
                return
            self._ops.add(each)
            if isinstance(each, scf.If | scf.IndexSwitch):
                self._pending.append((each.operands[0], each))
            elif isinstance(each, scf.While):
                self._pending.append((each.condition_op.condition, each.condition_op))
            elif isinstance(each, scf.For):
                self._pending += [
                    (bound, each.body.entry.terminator) for bound in each.operands[:3]
                ]

    def _need(self, value: Value, user: Operation) -> None:
        value = self._kernel.flow.first_twin(value)
        if constant_int(value) is not None:
            return
        # A use inside a loop may come again until the loop ends.
        around = [op for op in (user, *user.ancestors()) if op in self._kernel.position]
        is_inner = value.block is not None and value.block.parent_op is user
        user = (
            user if is_inner else next((a for a in around if a.parent is value.block), around[-1])
        )
        self.last_use[value] = max(self.last_use.get(value, 0), self.end_of(user))
        if value in self.values:
            return
        self.values.add(value)
        owner = value.producer or (value.block.parent_op if value.block else None)
        if owner is not None and owner in self._kernel.position:
            self._include(owner)
            self._pending += self._inputs(value, owner)

    def _inputs(self, value: Value, owner: Operation) -> Iterator[tuple[Value, Operation]]:
        flow = self._kernel.flow
        is_memory = any(root in self.roots for root in flow.roots(value))
        inputs: Iterable[Value] = flow.sources.get(value, ())
        if isinstance(owner, arith.Select) or (is_memory and slot_of(owner)):
            inputs = owner.operands[: 3 if isinstance(owner, arith.Select) else 2]
        elif is_integer_op(owner):
            inputs = owner.operands
            number = constant_int(owner.operands[-1])
            if number and (divisor := modulus(owner, number)):
                longer = lcm(self.period, divisor)
                self.period = longer if longer <= _LONGEST_PERIOD else self.period
        elif is_memory and is_opaque(owner):
            inputs = [operand for operand in handed_to(owner) if flow.roots(operand)]
        for source in inputs:
            users = [user for user in source.users if user is owner or user.parent_op is owner]
            yield from ((source, user) for user in users or [owner])


def handed_to(op: Operation) -> list[Value]:
    """The operands of `op`, and those of the ops that end its regions."""
    ends = [block.last for region in op.regions for block in region.blocks if block.last]
    return [value for each in (op, *ends) for value in each.operands]
