"""Sorts the memrefs of a function into families: those that may hold the same heap buffer."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from irtool.analysis.aliases import Aliases
from irtool.analysis.views import viewed
from irtool.dialects import builtin, func, memref
from irtool.ir.core import Block, Operation, Value
from irtool.ir.effects import ALLOCATIONS, own_effects
from irtool.ir.interfaces import RegionBranch, ReturnLike, runs_of
from irtool.ir.symbols import Symbols
from irtool.ir.traits import Branch, NoEffect, RecursiveEffects
from irtool.ir.types import AnyMemRef, ComplexType, FloatType, IndexType, IntegerType, VectorType
from irtool.rewrite import Declined

_HARMLESS = AnyMemRef | ComplexType | FloatType | IndexType | IntegerType | VectorType
"""Results of other types, such as tensors and tokens, may go on using an operand's memory."""
_HIDING = memref.ExtractAlignedPointerAsIndex | builtin.UnrealizedConversionCast | memref.DmaStart


def memrefs(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, AnyMemRef)]


def is_sequential(op: Operation | None) -> bool:
    """Whether `op` is control flow whose regions run one after another."""
    return isinstance(op, RecursiveEffects) and runs_of(op) != "concurrently"


class Family:
    def __init__(self, first: Value) -> None:
        self.members = [first]
        self.is_heap = False
        """The function allocates a member, or gets one from a call."""
        self.is_borrowed = False
        """A member may be memory that the function must not free."""
        self.escape: Declined | None = None
        """Why the memory may be in use where no member is."""
        self.is_freed = False

    @property
    def is_followed(self) -> bool:
        return self.escape is None and not self.is_freed


class Summary(NamedTuple):
    """What the callers of a function must know."""

    shares: bool = False
    """A result may be other than a new buffer of its own."""
    keeps: bool = False
    """It may free an argument, or keep it for later."""


class Lifetime(NamedTuple):
    """The first and the last op of a block that use a family, perhaps in their regions."""

    first: Operation
    last: Operation


class Families:
    def __init__(
        self, function: func.Func, symbols: Symbols, summaries: dict[Operation, Summary]
    ) -> None:
        self.function = function
        self.callees: dict[func.Call, Operation] = {}
        self.new: set[Value] = set()
        """Each of these is a heap buffer that no earlier value holds."""
        self._symbols, self._summaries = symbols, summaries
        self._families: dict[Value, Family] = {}
        self._aliases = Aliases()
        self._same: dict[Value, Value] = {}
        self._joined: set[Value] = set()
        self.ops = function.walk()[1:]
        for op in self.ops:
            self._follow(op)
        blocks = [b for op in (function, *self.ops) for region in op.regions for b in region.blocks]
        values = memrefs(value for block in blocks for value in block.own_values())
        for op in self.ops:
            if op.successors and not isinstance(op, Branch):
                self._escape(values, op)  # No flag can go along its edges.
                break
        for value in values:
            self.of(value).is_borrowed |= value not in self._joined and value not in self.new
        for op in reversed(self.ops):
            if isinstance(op, RegionBranch) and is_sequential(op):
                self._find_unchanged(op)

    def of(self, value: Value) -> Family:
        if value not in self._families:
            self._families[value] = Family(value)
        return self._families[value]

    def root(self, value: Value) -> Value:
        """What `value` is under all views, and all regions that can only hand that on."""
        path = []
        while (value := self._aliases.root(value)) in self._same:
            path.append(value)
            value = self._same[value]
        self._same.update(dict.fromkeys(path, value))
        return value

    def lifetimes(self) -> dict[Block, dict[Family, Lifetime]]:
        found: dict[Block, dict[Family, Lifetime]] = {}
        for op in self.ops:
            for family in map(self.of, memrefs(op.operands)):
                for outer in (op, *op.ancestors()):
                    if outer is self.function or outer.parent is None:
                        break
                    lives = found.setdefault(outer.parent, {})
                    lives[family] = Lifetime(lives.get(family, (outer,))[0], outer)
        return found

    @property
    def summary(self) -> Summary:
        body, shares = self.function.body, False
        for block in body.blocks:
            if isinstance(block.last, func.Return):
                given = [self.of(value) for value in memrefs(block.last.operands)]
                shares |= any(each.is_borrowed or each.escape for each in given)
                roots = {self.root(value) for value in memrefs(block.last.operands)}
                is_distinct = len(set(given)) == len(given) or len(roots & self.new) == len(given)
                shares |= not is_distinct
        return Summary(shares, not all(self.of(v).is_followed for v in memrefs(body.entry.args)))

    def _join(self, source: Value, target: Value) -> None:
        self._joined.add(target)
        small, large = sorted((self.of(source), self.of(target)), key=lambda f: len(f.members))
        if small is not large:
            large.members += small.members
            large.is_heap |= small.is_heap
            large.is_borrowed |= small.is_borrowed
            large.is_freed |= small.is_freed
            large.escape = large.escape or small.escape
            self._families.update(dict.fromkeys(small.members, large))

    def _escape(self, values: Iterable[Value], op: Operation) -> None:
        for family in map(self.of, memrefs(values)):
            family.escape = family.escape or Declined(f"'{op.name}' may keep it", op)

    def _allocated(self, value: Value) -> None:
        self.new.add(value)
        self.of(value).is_heap = True

    def _follow(self, op: Operation) -> None:
        effects = own_effects(op)
        if isinstance(op, func.Call | func.CallIndirect):
            self._follow_call(op)
        elif isinstance(op, Branch):
            for block, values in op.edges:
                self._flow(zip(values, block.args, strict=True))
        elif isinstance(op, RegionBranch) and is_sequential(op):
            self._flow(op.flows())
        elif op.is_terminator:
            if not (isinstance(op, func.Return) or _is_exit(op)):
                self._escape(op.operands, op)
        elif views := [(source, each) for each in op.results if (source := viewed(each))]:
            self._flow(views)
            if isinstance(op, memref.MemorySpaceCast):
                self._escape(op.operands, op)
        elif effects is None and not isinstance(op, memref.Dealloc | memref.Prefetch):
            self._escape(op.all_operands(), op)
        elif memrefs((*op.operands, *op.results)):
            self._follow_access(op)

    def _flow(self, pairs: Iterable[tuple[Value, Value]]) -> None:
        for source, target in pairs:
            if isinstance(source.type, AnyMemRef):
                self._join(source, target)

    def _follow_access(self, op: Operation) -> None:
        effects, operands = own_effects(op) or (), memrefs(op.operands)
        touched = {value for _, value in effects}
        for kind, value in effects:
            if kind == "free":
                for freed in memrefs([value] if value else operands):
                    self.of(freed).is_freed = True
            elif kind == "allocate" and value is not None and value in memrefs(op.results):
                self._allocated(value)
        if isinstance(op, _HIDING) or not all(isinstance(t, _HARMLESS) for t in op.result_types):
            self._escape(operands, op)
        elif isinstance(op, NoEffect) and not op.regions:
            self._flow((source, target) for source in operands for target in memrefs(op.results))
        elif not isinstance(op, memref.Prefetch) and not any(k in ALLOCATIONS for k, _ in effects):
            # A memref that is neither read nor written is itself the data.
            is_data = [value for value in operands if value not in touched and not op.regions]
            self._escape(is_data, op)
        if any(arg.type is v.type for v in operands for arg in _region_args(op)):
            self._escape(operands, op)

    def _follow_call(self, op: func.Call | func.CallIndirect) -> None:
        """A function that is only declared is taken to keep the convention."""
        callee = self._symbols.lookup(op, op.callee) if isinstance(op, func.Call) else None
        summary = Summary(keeps=True)
        if isinstance(op, func.Call) and isinstance(callee, func.Func):
            self.callees[op] = callee
            is_defined = bool(callee.body.blocks)
            summary = self._summaries.get(callee, Summary(keeps=is_defined))
        if summary.keeps:
            self._escape(op.operands, op)
        results = memrefs(op.results)
        for result in results:
            if summary.shares:
                for other in (*memrefs(op.operands), results[0]):
                    self._join(other, result)
                self.of(result).is_heap = self.of(result).is_borrowed = True
            else:
                self._allocated(result)

    def _find_unchanged(self, op: RegionBranch) -> None:
        sources: dict[Value, list[Value]] = {}
        for source, target in op.flows():
            if isinstance(target.type, AnyMemRef):
                sources.setdefault(target, []).append(self.root(source))
        for target in sources:
            outer: set[Value] = set()
            reached, pending = {target}, [target]
            while pending and len(outer) < 2:
                for source in sources[pending.pop()]:
                    if source not in sources:
                        outer.add(source)
                    elif source not in reached:
                        reached.add(source)
                        pending.append(source)
            if len(outer) == 1 and not any(each.defines(*outer) for each in op.regions):
                self._same[target] = outer.pop()


def _is_exit(op: Operation) -> bool:
    return isinstance(op, ReturnLike) and is_sequential(op.parent_op)


def _region_args(op: Operation) -> list[Value]:
    return [arg for region in op.regions for block in region.blocks for arg in block.args]


def find_families(root: Operation) -> tuple[list[Families], dict[Operation, Summary]]:
    """Of each function that `root` is or holds."""
    functions = [op for op in root.walk() if isinstance(op, func.Func) and op.body.blocks]
    summaries: dict[Operation, Summary] = dict.fromkeys(functions, Summary())
    symbols, pending, waiting = Symbols(), deque(functions), set(functions)
    callers: dict[Operation, dict[func.Func, None]] = {}
    found: dict[func.Func, Families] = {}
    while pending:
        waiting.remove(function := pending.popleft())
        families = found[function] = Families(function, symbols, summaries)
        for callee in families.callees.values():
            callers.setdefault(callee, {})[function] = None
        if (summary := families.summary) != summaries[function]:
            summaries[function] = summary
            pending += [each for each in callers.get(function, ()) if each not in waiting]
            waiting.update(callers.get(function, ()))
    return list(found.values()), summaries
