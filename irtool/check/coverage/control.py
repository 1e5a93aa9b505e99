"""What the branches and loops of a function depend on, as far as its text tells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from irtool.check.coverage.branches import BlockGraph, conditions_of
from irtool.check.coverage.outcomes import Outcomes
from irtool.check.functions import is_definition, reachable, symbols_used
from irtool.dialects import tt
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.interp.program import Program
from irtool.ir.core import Operation, Region, Value
from irtool.ir.interfaces import CallLike, LoopLike, RegionBranch, runs_of
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import HasEdges, NoEffect, RecursiveEffects
from irtool.ir.types import I1
from irtool.rewrite.decomposition import Decomposable, decomposition


@dataclass
class Slice:
    """All that some values are computed from."""

    ops: dict[Operation, None] = field(default_factory=dict)
    arguments: set[int] = field(default_factory=set)
    is_open: bool = False
    """Whether they depend on memory, an external call or the grid, and so perhaps on any input."""

    @property
    def is_fixed(self) -> bool:
        return not (self.arguments or self.is_open)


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


class Control:
    """The control flow of a function, its callees, scalar bodies and decompositions."""

    def __init__(self, program: Program, function: FunctionLike) -> None:
        self.function = function
        self._program = program
        self.outcomes = Outcomes()
        self._graph = cache(BlockGraph)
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
        """The backward slice of the conditions of `op`, with `op` itself."""
        if op not in self._slices:
            self._slices[op] = self._trace_back(op)
        return self._slices[op]

    def _trace_back(self, start: Operation) -> Slice:
        known = set(self._known_conditions(start))
        found, seen = Slice({start: None}), set(known)
        pending = [] if self.outcomes.is_decided(start) else list(conditions_of(start))
        branches = [op for op in start.ancestors() if runs_of(op) == "one of"]
        # Many ops share one scalar body. Its arguments are the operands of the op that led to it.
        is_written = start.enclosing(FunctionLike) is not None
        guards = [value for op in branches for value in conditions_of(op)]
        for value in pending:
            if value in seen or self.outcomes.has_one_value(value):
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


def _handed_on(regions: Iterable[Region]) -> list[Value]:
    ends = [block.last for region in regions for block in region.blocks]
    return [value for end in ends if end for op in end.walk() for value in op.operands]
