"""What may run during a call, and during which calls an op may run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from irtool.analysis.search import Search
from irtool.dialects import func
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike, Symbols

T = TypeVar("T")
OpSet = dict[Operation, None]


class CallPaths:
    """The calls among the ops that were added. An indirect call may reach any `func.constant`."""

    def __init__(self, scope: Operation) -> None:
        self._scope = scope
        self._symbols = Symbols()
        self._named: dict[Operation, Operation] = {}
        """The function that each direct call, and each constant, names."""
        self._direct: dict[Operation, OpSet] = defaultdict(dict)
        self._indirect: OpSet = {}
        self._constants: OpSet = {}

    def add(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            if isinstance(op, func.CallIndirect):
                self._indirect[op] = None
            elif isinstance(op, func.Call) and (callee := self._symbols.lookup(op, op.callee)):
                self._named[op], self._direct[callee][op] = callee, None
            elif isinstance(op, func.Constant) and (callee := self._symbols.lookup(op, op.value)):
                self._named[op], self._constants[op] = callee, None

    def remove(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            self._indirect.pop(op, None)
            self._constants.pop(op, None)
            if callee := self._named.pop(op, None):
                self._direct[callee].pop(op, None)

    def function_of(self, op: Operation) -> Operation:
        """The scope stands in for a function, for the ops outside of all."""
        return op if isinstance(op, FunctionLike) else op.enclosing(FunctionLike) or self._scope

    def calls_to(self, function: Operation) -> list[Operation]:
        is_value = any(self._named[op] is function for op in self._constants)
        return [*self._direct[function], *(self._indirect if is_value else ())]

    def _callees(self, op: Operation) -> list[Operation]:
        if isinstance(op, func.CallIndirect):
            return [self._named[each] for each in self._constants]
        return [self._named[op]] if isinstance(op, func.Call) and op in self._named else []

    def upward(self, test: Callable[[Operation], T | None]) -> Callable[[Operation], T | None]:
        """For an op: what `test` finds at one of the calls during which that op may run."""
        search: Search[Operation, T] = Search(
            lambda function: next(filter(None, map(test, self.calls_to(function))), None),
            lambda function: map(self.function_of, self.calls_to(function)),
        )
        return lambda op: search(self.function_of(op))

    def downward(
        self, test: Callable[[Operation], bool]
    ) -> Callable[[Operation], Operation | None]:
        """For an op: a call inside it, during which an op that passes `test` may run."""
        search: Search[Operation, Operation] = Search(
            lambda function: next(filter(test, function.walk()), None),
            lambda function: (callee for op in function.walk() for callee in self._callees(op)),
        )
        return lambda scope: next(
            (op for op in scope.walk() if any(map(search, self._callees(op)))), None
        )
