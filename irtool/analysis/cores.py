"""The compute cores of a Snitch cluster: how many there are, and what each runs for itself.

An op runs once for each core if an operand comes from `compute_core_index`. Any other op runs
once for the whole cluster.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from irtool.analysis.call_paths import CallPaths
from irtool.dialects.hal import ExecutableTarget
from irtool.dialects.quidditch_snitch import ComputeCoreIndex, L1MemoryView
from irtool.ir.attributes import (
    ArrayAttr,
    Attribute,
    DialectAttr,
    DictAttr,
    IntegerAttr,
    OpaqueAttr,
)
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike, SymbolTable
from irtool.ir.unknown import ForeignOp, Hole, UnregisteredOp
from irtool.syntax.attrs.parts import parts_of
from irtool.syntax.scanner import aliases_at

DEFAULT_CORES = 8
MAX_CORES = 1024
_COUNT = "compute_cores"


def cores_of_target(op: Operation) -> int | None:
    """`compute_cores` in the nearest target attribute around `op` that has it."""
    for outer in op.ancestors():
        if counts := set(_stated_counts(outer)):
            count = counts.pop()
            if counts or not 0 < count <= MAX_CORES:
                raise outer.error(f"needs 'compute_cores' to be one number from 1 to {MAX_CORES}")
            return count
    return None


def core_count(op: ComputeCoreIndex) -> int:
    return op.compute_cores or cores_of_target(op) or DEFAULT_CORES


def _stated_counts(op: Operation) -> Iterator[int]:
    if isinstance(op, ForeignOp):
        aliases = aliases_at(op.origin)
        parts = (str(aliases.get(t.name, " ")) if isinstance(t, Hole) else t for t in op.text)
        yield from _counts_in("".join(parts))
    elif isinstance(op, UnregisteredOp) and op.properties is not None:
        yield from _counts_in(op.properties)
    for attr in op.attrs.values():
        if isinstance(attr, OpaqueAttr | DialectAttr | ArrayAttr | DictAttr):
            yield from _counts_in(attr)


@lru_cache(maxsize=256)
def _counts_in(whole: Attribute | str) -> frozenset[int]:
    """Each stated count of cores; 0 for one that is no number, or is in an unreadable target."""
    counts = set()
    for part in parts_of(whole):
        if isinstance(part, ExecutableTarget) and part.configuration:
            for inner in parts_of(part.configuration):
                if isinstance(inner, DictAttr) and (count := inner.entries.get(_COUNT)):
                    counts.add(count.value if isinstance(count, IntegerAttr) else 0)
        elif isinstance(part, OpaqueAttr) and part.text.startswith(f"#{ExecutableTarget.name}<"):
            counts.update([0] if _COUNT in part.text else [])
    return frozenset(counts)


class Cores:
    """Covers the symbol table around an op. It sees later changes only through `around`."""

    def __init__(self, root: Operation) -> None:
        around = [root, *root.ancestors()]
        self._scope = next((op for op in around if isinstance(op, SymbolTable)), around[-1])
        self._root = root
        self.calls = CallPaths(self._scope)
        self._contents: dict[Operation, list[Operation]] = {}
        self._per_core: dict[Operation, ComputeCoreIndex] = {}
        """The ops that are certain to run for each core, with the index that they depend on."""
        self._uncertain: set[Operation] = set()
        """The functions in which a value that depends on the core is lost track of."""
        self._returning: set[Operation] = set()
        """The functions that return such a value."""
        self.views: dict[Operation, L1MemoryView] = {}
        """For each function that has laid out L1, a view of it."""
        self._add(self._scope.walk())

    @classmethod
    def around(cls, root: Operation, earlier: Cores | None) -> Cores:
        """A pass that runs on function after function hands in what it got for the last one.

        Only the functions from that one to `root` can have changed, so only they are read again.
        """
        op = earlier._root if earlier else None
        if earlier and isinstance(op, FunctionLike) and op.parent is root.parent and op is not root:
            while op is not None:
                if isinstance(op, FunctionLike):
                    earlier._remove(earlier._contents.get(op, []))
                    earlier._add(op.walk())
                if op is root:
                    earlier._root = root
                    return earlier
                op = op.next
        return cls(root)

    def _add(self, ops: list[Operation]) -> None:
        self.calls.add(ops)
        for op in ops:
            if isinstance(op, FunctionLike):
                self._contents[op] = op.walk()
            elif isinstance(op, L1MemoryView):
                self.views.setdefault(self.calls.function_of(op), op)
        pending = [(op.results[0], op) for op in ops if isinstance(op, ComputeCoreIndex)]
        found: dict[Operation, ComputeCoreIndex] = {}
        while pending:
            value, index = pending.pop()
            for user in value.users:
                if user not in found:
                    found[user] = index
                    pending += [(result, index) for result in user.results]
        self._per_core |= found
        for op in found:
            if op.is_terminator and not self.index_around(op):
                function = self.calls.function_of(op)
                (self._returning if op.parent_op is function else self._uncertain).add(function)

    def _remove(self, ops: list[Operation]) -> None:
        self.calls.remove(ops)
        self._uncertain.difference_update(ops)
        self._returning.difference_update(ops)
        for op in ops:
            self._per_core.pop(op, None)
            self.views.pop(op, None)

    def index_around(self, op: Operation) -> ComputeCoreIndex | None:
        """The index that makes an op around `op` run once for each core, if that is certain."""
        return next(filter(None, map(self._per_core.get, op.ancestors())), None)

    def index_among(self, op: Operation) -> ComputeCoreIndex | None:
        """An index on which `op`, or something inside it, depends."""
        return next(filter(None, map(self._per_core.get, op.walk())), None)

    def hidden_causes(self) -> Callable[[Operation], Operation | None]:
        """For an op: what may make each core run it for itself, though no op around shows that."""

        def at_call(call: Operation) -> Operation | None:
            is_spread = call in self._per_core or self.index_around(call)
            return call if is_spread else self._uncertain_around(call)

        among_callers = self.calls.upward(at_call)
        return lambda op: self._uncertain_around(op) or among_callers(op)

    def _uncertain_around(self, op: Operation) -> Operation | None:
        if self._returning:
            return self._scope
        return next(filter(self._uncertain.__contains__, op.ancestors()), None)
