"""How values flow through a kernel, and which buffers, barriers or tokens each may refer to."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence

from irtool.analysis.views import viewed
from irtool.dialects import arith, nvws, ub
from irtool.dialects.ttg.protocol import (
    Access,
    Action,
    Allocates,
    Retires,
    Signal,
    TaskId,
    View,
)
from irtool.ir.core import Block, Operation, Value
from irtool.ir.interfaces import RegionBranch
from irtool.ir.types import AnyMemRef, FloatType, TensorType, Type, element_of
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
    is_view,
    leading_dimensions,
    signals_of,
    slot_of,
)

_MOST_SLOTS = 32
"""A longer first dimension counts the rows of one tile, not slots."""

_NAMING_A_SLOT = (Action.ACQUIRE, Action.WAIT, Action.RELEASE)

Edge = tuple[Value, Value]


class Aliases:
    """A *root* is an allocation, or memory that comes from outside the kernel."""

    def __init__(self, kernel: Operation) -> None:
        self.ops = kernel.walk()[1:]
        self.sources: dict[Value, list[Value]] = defaultdict(list)
        """The values that each may be a copy or a view of."""
        self._targets: dict[Value, list[Value]] = defaultdict(list)
        for op in self.ops:
            for source, target in _edges(op):
                self.sources[target].append(source)
                self._targets[source].append(target)
        self._roots: dict[Value, dict[Value, None]] = {}
        for root in self._find_roots():
            if root not in self._roots:
                self._spread(root)
        self._depths = self._find_depths()
        self._twins = self._find_twins()

    def roots(self, value: Value) -> Sequence[Value]:
        return tuple(self._roots.get(value, ()))

    def depth(self, root: Value) -> int:
        """How many slots `root` has."""
        return self._depths.get(root, 1)

    def first_twin(self, value: Value) -> Value:
        """The earliest value in scope that is computed just as this one is."""
        return self._twins.get(value, value)

    def chain(self, root: Value, end: Value) -> list[Value]:
        """A shortest way from `root` to `end`, with both."""
        before: dict[Value, Value | None] = {root: None}
        queue = deque([root])
        while queue and end not in before:
            value = queue.popleft()
            for target in self._next(value):
                if target not in before:
                    before[target] = value
                    queue.append(target)
        chain = [end]
        while (previous := before.get(chain[-1])) is not None:
            chain.append(previous)
        return chain[::-1]

    def _next(self, value: Value) -> Iterator[Value]:
        yield from self._targets.get(value, ())
        for user in filter(is_opaque, value.users):
            arguments = [arg for region in user.regions for b in region.blocks for arg in b.args]
            results = list(user.results)
            parent = user.parent_op
            if user.next is None and parent is not None and is_opaque(parent):
                results += parent.results
            for alias in (*results, *arguments):
                if not _is_data(alias.type):
                    yield alias

    def _find_roots(self) -> list[Value]:
        """Allocations first, so that what an unknown op makes of one is not taken for a root."""
        allocations: list[Value] = []
        used: list[Value] = []
        for op in self.ops:
            if isinstance(op, Allocates):
                allocations.append(op.results[0])
            else:
                used += _memory_used(op)
        seen = dict.fromkeys(used)
        while used:
            fresh = [source for source in self.sources.get(used.pop(), ()) if source not in seen]
            seen.update(dict.fromkeys(fresh))
            used += fresh
        leaves = [value for value in seen if not self.sources.get(value)]
        order = {op: place for place, op in enumerate(self.ops, 1)}
        leaves.sort(key=lambda value: order.get(value.producer, 0) if value.producer else 0)
        return allocations + [v for v in leaves if not isinstance(v.producer, ub.Poison)]

    def _spread(self, root: Value) -> None:
        stack = [root]
        while stack:
            value = stack.pop()
            roots = self._roots.setdefault(value, {})
            if root not in roots:
                roots[root] = None
                stack += self._next(value)

    def _find_depths(self) -> dict[Value, int]:
        sizes: dict[Value, int] = {}
        slotted: set[Value] = set()
        for op in self.ops:
            is_token = isinstance(op, Signal) and op.action in _NAMING_A_SLOT
            for root in self.roots(op.operands[0]) if is_token or is_view(op) else ():
                sizes.setdefault(root, next(iter(leading_dimensions(op)), 1))
                if is_token or slot_of(op):
                    slotted.add(root)
        return {root: sizes[root] for root in slotted if 0 < sizes[root] <= _MOST_SLOTS}

    def _find_twins(self) -> dict[Value, Value]:
        twins: dict[Value, Value] = {}
        seen: dict[tuple[Block | None, Hashable], Value] = {}
        for op in self.ops:
            is_repeatable = op.name.startswith("arith.") or isinstance(op, TaskId)
            if not is_repeatable or len(op.results) != 1:
                continue
            operands = tuple(twins.get(value, value) for value in op.operands)
            own = tuple(op.attrs.get(name) for name in ("value", "predicate"))
            key = (op.name, own, operands, op.results[0].type)
            for around in (op, *op.ancestors()):
                if twin := seen.get((around.parent, key)):
                    twins[op.results[0]] = twin
                    break
            else:
                seen[op.parent, key] = op.results[0]
        return twins


def _memory_used(op: Operation) -> Sequence[Value]:
    """The operands that `op` shows to be buffers, barriers, tokens or arefs."""
    if isinstance(op, Access):
        return [v for _, v in op.accesses if v and not isinstance(v.type, TensorType)]
    return op.operands[:1] if isinstance(op, View) else signals_of(op)


def _is_data(type: Type) -> bool:
    """Whether a value of it cannot hold an address."""
    is_memory = isinstance(type, AnyMemRef)
    return not is_memory and isinstance(element_of(type), FloatType)


def _edges(op: Operation) -> Iterator[Edge]:
    """Pairs of a value and a copy or view of it that `op` makes."""
    if isinstance(op, RegionBranch):
        yield from op.flows()
    elif isinstance(op, arith.Select):
        yield from ((choice, op.result) for choice in op.operands[1:])
    elif isinstance(op, Retires):
        yield from zip(op.operands, op.results, strict=False)
    elif is_view(op) or isinstance(op, nvws.ArefGetEnter):
        yield from ((op.operands[0], result) for result in op.results)
    elif isinstance(op, nvws.ArefBuffer):
        yield from ((op.token, result) for result in op.results)
    else:
        yield from ((source, result) for result in op.results if (source := viewed(result)))
