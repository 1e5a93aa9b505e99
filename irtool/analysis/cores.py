"""The compute cores of a Snitch cluster: how many there are, and what each runs for itself.

An op runs once for each core if an operand comes from `compute_core_index`. Any other op runs
once for the whole cluster.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from irtool.dialects import affine, func, memref, scf
from irtool.dialects.quidditch_snitch import ComputeCoreIndex, Microkernel, Pipeline
from irtool.dialects.scf.branching import RunsOneRegion
from irtool.ir.attributes import OpaqueAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike, Symbols
from irtool.ir.unknown import ForeignOp, Hole, UnregisteredOp
from irtool.syntax.scanner import Document

DEFAULT_CORES = 8
MAX_CORES = 1024

RunsOnce = RunsOneRegion | affine.If | memref.AllocaScope | Microkernel
RunsInTurn = RunsOnce | scf.For | scf.While | affine.For
Control = RunsInTurn | Pipeline | FunctionLike
"""The ops that hand values through their regions without looking at them."""

_TARGET = "#hal.executable.target"
_COUNT = re.compile(r'"(?:[^"\\]|\\.)*"|\bcompute_cores\s*=\s*([^\s:,}]*)')


def cores_of_target(op: Operation) -> int | None:
    """`compute_cores` in the nearest target attribute around `op` that has it."""
    for outer in op.ancestors():
        texts = [text for text in _attribute_texts(outer) if _TARGET in text]
        counts = {found for text in texts for found in _COUNT.findall(text) if found}
        if not counts:
            continue
        count = counts.pop()
        if counts or not re.fullmatch(r"[0-9]{1,9}", count) or not 0 < int(count) <= MAX_CORES:
            raise outer.error(f"needs 'compute_cores' to be one number from 1 to {MAX_CORES}")
        return int(count)
    return None


def core_count(op: ComputeCoreIndex) -> int:
    return op.compute_cores or cores_of_target(op) or DEFAULT_CORES


def _attribute_texts(op: Operation) -> Iterator[str]:
    if isinstance(op, ForeignOp):
        source = op.origin[0] if op.origin else None
        aliases = source.attributes.aliases if isinstance(source, Document) else {}
        yield "".join(str(aliases.get(t.name, " ")) if isinstance(t, Hole) else t for t in op.text)
    elif isinstance(op, UnregisteredOp) and op.properties is not None:
        yield str(op.properties)
    yield from (str(attr) for attr in op.attrs.values() if isinstance(attr, OpaqueAttr))


class Cores:
    """Covers the whole program around an op, as it is when first asked about."""

    def __init__(self, op: Operation) -> None:
        self._top = [op, *op.ancestors()][-1]
        self._symbols = Symbols()
        self._by_kind: dict[type[Operation], list[Operation]] = {}
        self._uncertain: set[Operation] = set()
        """The functions in which a value that depends on the core is lost track of."""

    @cached_property
    def _ops(self) -> list[Operation]:
        return self._top.walk()

    @cached_property
    def _callers(self) -> dict[Operation, list[Operation]]:
        indirect: list[Operation] = [op for op in self._ops if isinstance(op, func.CallIndirect)]
        found: dict[Operation, list[Operation]] = {}
        for op in self._ops:
            calls: list[Operation]
            if isinstance(op, func.Call):
                callee, calls = self._symbols.lookup(op, op.callee), [op]
            elif isinstance(op, func.Constant):
                callee, calls = self._symbols.lookup(op, op.value), [*indirect]
            else:
                continue
            if callee is not None:
                found.setdefault(callee, []).extend(calls)
        return found

    @cached_property
    def _per_core(self) -> dict[Operation, ComputeCoreIndex]:
        """The ops that are certain to run for each core, with the index that they depend on."""
        pending = [(op.results[0], op) for op in self._ops if isinstance(op, ComputeCoreIndex)]
        found: dict[Operation, ComputeCoreIndex] = {}
        while pending:
            value, index = pending.pop()
            for user in value.users:
                if user not in found:
                    found[user] = index
                    pending += [(result, index) for result in user.results]
        for op in found:
            around = [each for each in op.ancestors() if each in found or each is self._top]
            if op.is_terminator and around[0] not in found:
                function = op.enclosing(FunctionLike)
                self._uncertain.add(self._top if op.parent_op is function else function or op)
        return found

    def index_around(self, op: Operation) -> ComputeCoreIndex | None:
        """The index for whose sake an op around `op` is certain to run once for each core."""
        return next(filter(None, map(self._per_core.get, op.ancestors())), None)

    def index_among(self, op: Operation) -> ComputeCoreIndex | None:
        """An index on which `op`, or something inside it, depends."""
        return next(filter(None, map(self._per_core.get, op.walk())), None)

    def hidden_cause(self, op: Operation) -> Operation | None:
        """What may make each core run `op` for itself, although no op around it shows that."""
        per_core = self._per_core
        for place in (op, *self.calls_leading_to(op)):
            if place is not op and (place in per_core or self.index_around(place)):
                return place
            if uncertain := self._uncertain.intersection(place.ancestors()):
                return uncertain.pop()
        return None

    def calls_leading_to(self, op: Operation) -> list[Operation]:
        """The calls during which `op` may run."""
        calls, seen = [op], set()
        for place in calls:
            function = place if isinstance(place, FunctionLike) else place.enclosing(FunctionLike)
            if function is not None and function not in seen:
                seen.add(function)
                calls += self._callers.get(function, ())
        return calls[1:]

    def first_reaching(self, scope: Operation, targets: list[Operation]) -> Operation | None:
        """A call in `scope` during which one of `targets` may run."""
        if not any(isinstance(op, func.Call | func.CallIndirect) for op in scope.walk()):
            return None
        functions = dict.fromkeys(op.enclosing(FunctionLike) or op for op in targets)
        calls = (call for function in functions for call in self.calls_leading_to(function))
        return next(filter(scope.contains, calls), None)

    def all_of(self, kind: type[Operation]) -> list[Operation]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [op for op in self._ops if isinstance(op, kind)]
        return self._by_kind[kind]
