"""What the branches and loops of a function depend on, as far as its text tells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from irtool.analysis.integers.affine_maps import evaluate
from irtool.analysis.integers.arithmetic import Known, integers_of
from irtool.analysis.integers.counters import bound_ranges
from irtool.analysis.integers.linear import Interval
from irtool.analysis.integers.ranges import Ranges, is_tracked
from irtool.check.functions import is_definition, reachable, symbols_used
from irtool.dialects import arith, cf, llvm, tt, ub
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.interp.machine import Program
from irtool.ir.affine import IntegerSet
from irtool.ir.attributes import IntegerSetAttr
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import DominatorTree
from irtool.ir.interfaces import AffineBound, CallLike, LoopLike, RegionBranch, runs_of
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import HasEdges, NoEffect, RecursiveEffects, constant_int
from irtool.ir.types import I1, Type, bit_width
from irtool.rewrite.decomposition import Decomposable, decomposition


@dataclass
class Slice:
    """All that some values are computed from."""

    ops: dict[Operation, None] = field(default_factory=dict)
    arguments: set[int] = field(default_factory=set)
    is_open: bool = False
    """Memory, a call or the grid plays a part, so any input may."""

    @property
    def is_fixed(self) -> bool:
        return not (self.arguments or self.is_open)


def conditions_of(op: Operation) -> Sequence[Value]:
    """The values that decide where control goes from `op`."""
    if isinstance(op, LoopLike) and op.bounds:
        parts = [part for bounds in op.bounds for part in bounds[:3]]
        groups = [part.operands if isinstance(part, AffineBound) else [part] for part in parts]
        return [value for group in groups for value in group if isinstance(value, Value)]
    if isinstance(op, LoopLike):
        own = [end.operands[: len(end.operands) - len(end.handed_on)] for end in op.exits]
        return [value for values in own for value in values] or op.results
    if isinstance(op, HasEdges):
        return op.operands[: len(op.operands) - sum(len(values) for _, values in op.edges)]
    return op.operands


def integer_set_of(op: Operation) -> IntegerSet | None:
    """The set that a branch tests its operands against."""
    sets = [attr.value for attr in op.attrs.values() if isinstance(attr, IntegerSetAttr)]
    return sets[0] if sets and isinstance(op, RegionBranch) else None


class _Graph:
    """The blocks of one region."""

    def __init__(self, region: Region) -> None:
        self.tree = DominatorTree(region)
        self.ways_in: dict[Block, list[Block]] = {block: [] for block in region.blocks}
        for block in region.blocks:
            for successor in block.successors:
                self.ways_in[successor].append(block)
        self._parents = {c: block for block, each in self.tree.children.items() for c in each}

    def branches_to(self, block: Block) -> list[Operation]:
        """The branches that decide by which way, and how often, control enters a block."""
        found, seen, parent = [block], {block}, self._parents.get(block)
        for each in found:
            if each is not parent:
                found += [other for other in dict.fromkeys(self.ways_in[each]) if other not in seen]
                seen.update(self.ways_in[each])
        repeats = any(each is not parent for each in self.ways_in[block])
        found = [each for each in found[not repeats :] if len(each.successors) > 1]
        if repeats and len(self.ways_in[block]) == 2:
            # With one way back, only the ways out of the loop decide how often it is taken.
            loop = {each for each in seen if self.tree.dominates(block, each)}
            if not loop.issuperset(self.ways_in[block]) and not loop.isdisjoint(
                self.ways_in[block]
            ):
                found = [
                    each
                    for each in found
                    if any(to not in loop and not aborts(to) for to in each.successors)
                ]
        return [each.terminator for each in found]


def _copied_to(value: Value) -> list[Value]:
    """If control flow hands `value` on: what it may be a copy of, and what decides which."""
    op = value.producer or (value.block.parent_op if value.block else None)
    if not isinstance(op, RegionBranch) or any(len(each.blocks) > 1 for each in op.regions):
        return []
    sources = [source for source, target in op.flows() if target is value]
    is_plain = op.runs != "concurrently" and sources
    return [*sources, *conditions_of(op)] if is_plain else []


def _is_in_body(argument: Value) -> bool:
    return argument.block is not None and argument.block.parent_op is None


def aborts(block: Block) -> bool:
    """Whether a run that enters the block is sure to be undefined."""
    seen = set()
    while block not in seen:
        seen.add(block)
        for op in block:
            if isinstance(op, ub.Unreachable | llvm.Unreachable):
                return True
            if isinstance(op, cf.Assert) and constant_int(op.condition) == 0:
                return True
        if len(block.successors) == 1:
            block = block.successors[0]
    return False


class Control:
    """Of one version of a function, with its callees and the ops that say what its ops mean."""

    def __init__(self, program: Program, function: FunctionLike) -> None:
        self.function = function
        self._program = program
        self._ranges = Ranges()
        self._graph = cache(_Graph)
        self._slices: dict[Operation, Slice] = {}
        self._users: dict[Region, list[Operation]] = {}
        """The ops that run a region which is not their own."""
        used = filter(is_definition, reachable(function, program.lookup))
        self.written = [op for each in used for op in each.walk()]
        self.ops = list(self.written)
        for op in self.ops:
            for region in self._runs_elsewhere(op):
                if region not in self._users and region.parent is None:
                    self.ops += region.walk()
                self._users.setdefault(region, []).append(op)

    def callees(self, op: Operation) -> list[Region]:
        used = symbols_used(op, self._program.lookup) if isinstance(op, CallLike) else ()
        return [each.regions[0] for each in used if is_definition(each)]

    def _runs_elsewhere(self, op: Operation) -> list[Region]:
        if isinstance(op, HasScalarBody) and (body := op.scalar_body):
            return [body.region]
        if isinstance(op, Decomposable) and (region := self._program.once(decomposition, op)):
            return [region]
        return self.callees(op)

    def deciders_of(self, op: Operation) -> list[Operation]:
        """Any branch on the way around a loop of blocks may decide whether it repeats."""
        if not op.successors or op.parent is None or op.parent.parent is None:
            return [op]
        graph = self._graph(op.parent.parent)
        heads = [block for block in op.successors if graph.tree.dominates(block, op.parent)]
        return [end for head in heads for end in graph.branches_to(head)]

    def slice(self, op: Operation) -> Slice:
        """What decides the course that `op` takes. It holds `op` too."""
        if op not in self._slices:
            self._slices[op] = self._trace_back(op)
        return self._slices[op]

    def _trace_back(self, start: Operation) -> Slice:
        known = set(self._known_conditions(start))
        found, seen = Slice({start: None}), set(known)
        pending = [] if self._is_decided(start) else list(conditions_of(start))
        branches = [op for op in start.ancestors() if runs_of(op) == "one of"]
        # Many ops share one scalar body. Its arguments are the operands of the op that led to it.
        is_written = start.enclosing(FunctionLike) is not None
        guards = [value for op in branches for value in conditions_of(op)]
        for value in pending:
            if value in seen or self._has_one_value(value):
                continue
            seen.add(value)
            if copied := _copied_to(value):
                pending += copied
            elif value.producer is None and not (is_written and _is_in_body(value)):
                pending += self._sources_of_argument(value, found)
            if (op := value.producer) is None:
                if value not in self.function.body.entry.args:
                    # A counter may have the value in question only on trips that skip `start`.
                    seen -= known
                    pending += [*guards, *known]
                    guards, known = [], set()
            elif not copied and (op not in found.ops or op is start):
                found.ops[op] = None
                found.is_open |= self._is_open(op)
                pending += self._sources(op)
        return found

    def _is_open(self, op: Operation) -> bool:
        if isinstance(op, tt.GetProgramId | tt.GetNumPrograms):
            return True
        return not isinstance(op, NoEffect | RecursiveEffects) and not self.callees(op)

    def _sources(self, op: Operation) -> list[Value]:
        return [*op.operands, *_handed_on([*op.regions, *self._runs_elsewhere(op)])]

    def _sources_of_argument(self, value: Value, found: Slice) -> list[Value]:
        block = value.block
        assert block is not None and block.parent is not None
        region, owner = block.parent, block.parent_op
        if block is not region.entry:
            graph = self._graph(region)
            ends = [each.terminator for each in dict.fromkeys(graph.ways_in[block])]
            if not all(isinstance(end, HasEdges) for end in ends):
                return _handed_on([region])
            edges = [edge for end in ends if isinstance(end, HasEdges) for edge in end.edges]
            choices = [each for end in graph.branches_to(block) for each in conditions_of(end)]
            return [*(values[value.index] for to, values in edges if to is block), *choices]
        if isinstance(owner, LoopLike) and owner.bounds and value in owner.induction_vars:
            return list(conditions_of(owner))
        if owner is self.function:
            found.arguments.add(value.index)
        if owner is None or isinstance(owner, FunctionLike):
            return [each for user in self._users.get(region, ()) for each in user.operands]
        return self._sources(owner)

    def _known_conditions(self, op: Operation) -> Iterator[Value]:
        """Those that were tested on the only way to `op`."""
        for inner in (op, *op.ancestors()):
            tests = [inner] if inner is not op and runs_of(inner) == "one of" else []
            block = inner.parent
            while block and block.parent:
                ways = self._graph(block.parent).ways_in[block]
                if len(ways) != 1 or ways[0].terminator in tests:
                    break
                block = ways[0]
                tests.append(block.terminator)
            for conditions in map(conditions_of, tests):
                if len(conditions) == 1 and conditions[0].type is I1:
                    yield conditions[0]

    def span(self, value: Value) -> Interval | None:
        return self._ranges.of(value).interval if is_tracked(value.type) else None

    def _has_one_value(self, value: Value) -> bool:
        if (span := self.span(value)) and span.point is not None:
            return True
        return value.producer is not None and self._is_decided(value.producer)

    def _is_decided(self, op: Operation) -> bool:
        """Whether the ranges of its operands leave a test only one outcome."""
        if isinstance(op, arith.CmpI) and is_tracked(op.lhs.type):
            a, b = map(self._ranges.of, op.operands)
            is_unsigned = op.predicate[0] == "u"
            if is_unsigned and min(a.interval.low, b.interval.low) < 0:
                least = b if op.predicate in ("ult", "uge") else a
                return a.form == b.form or least.interval.point == 0
            low, high = _difference(a, b, op.lhs.type)
            return low > 0 or high < 0 or {
                "lt": low >= 0, "ge": low >= 0, "gt": high <= 0, "le": high <= 0
            }.get(op.predicate[-2:], low == high)  # fmt: skip
        if (tested := integer_set_of(op)) is None:
            return False
        spans = [
            each.interval
            for each in evaluate(tested.left_sides, [*map(self._ranges.of, op.operands)])
        ]
        pairs = list(zip(spans, tested.is_equality, strict=True))
        return any(high < 0 or (equal and low > 0) for (low, high), equal in pairs) or all(
            low >= 0 and not (equal and high) for (low, high), equal in pairs
        )

    def stops_within(self, loop: Operation, trips: int) -> bool:
        """Whether the bounds of a loop allow no more than `trips`, which is 0 or 1."""
        if not isinstance(loop, LoopLike) or not loop.bounds:
            return False
        verdicts = []
        for counter, bounds in zip(loop.induction_vars, loop.bounds, strict=True):
            if not is_tracked(counter.type):
                return False
            lower, upper, (step,) = (bound_ranges(each, self._ranges.of) for each in bounds[:3])
            room = trips * max(step.interval.low, 1)
            verdicts.append(
                any(
                    _difference(stop, start, counter.type).high <= room
                    or (trips and _difference(stop, start, counter.type, step).high <= 0)
                    for start, stop in product(lower, upper)
                    if not bounds.unsigned or min(start.interval.low, stop.interval.low) >= 0
                )
            )
        return (all if trips else any)(verdicts)


def _difference(a: Known, b: Known, type: Type, less: Known | None = None) -> Interval:
    """Of `a - b - less`. One that is small but for a wrap-around is taken to be small."""
    integers = integers_of(type)
    wrapped = integers.subtract(a, b)
    plain = Interval(a.interval.low - b.interval.high, a.interval.high - b.interval.low)
    if less:
        wrapped = integers.subtract(wrapped, less)
        plain = Interval(plain.low - less.interval.high, plain.high - less.interval.low)
    is_small = max(map(abs, wrapped.interval)) < 1 << bit_width(type) // 2
    return wrapped.interval if is_small and wrapped.interval.within(plain) else plain


def _handed_on(regions: Iterable[Region]) -> list[Value]:
    ends = [block.last for region in regions for block in region.blocks]
    return [value for end in ends if end for op in end.walk() for value in op.operands]
