"""The calls between a program's functions."""

from __future__ import annotations

from irtool.dialects import func
from irtool.ir.core import Operation
from irtool.ir.symbols import Symbols


class CallGraph:
    def __init__(self, root: Operation, symbols: Symbols) -> None:
        self.calls: dict[Operation, list[tuple[func.Call, func.Func]]] = {root: []}
        """Of the root and of each function: its calls, each with the callee."""
        self.as_values: dict[Operation, func.Constant] = {}
        """The functions that may be called indirectly."""
        for op in root.walk():
            if isinstance(op, func.Func):
                self.calls[op] = []
            elif isinstance(op, func.Call):
                if isinstance(callee := symbols.lookup(op, op.callee), func.Func):
                    self.calls.get(op.enclosing(func.Func) or root, []).append((op, callee))
            elif isinstance(op, func.Constant) and (callee := symbols.lookup(op, op.value)):
                self.as_values[callee] = op

    def callees_first(self) -> list[Operation]:
        """Each function after those that it calls, as far as recursion allows."""
        order: list[Operation] = []
        seen: set[Operation] = set()
        for first in self.calls:
            stack = [] if first in seen else [(first, iter(self.calls[first]))]
            seen.add(first)
            while stack:
                for _, callee in stack[-1][1]:
                    if callee not in seen and callee in self.calls:
                        seen.add(callee)
                        stack.append((callee, iter(self.calls[callee])))
                        break
                else:
                    order.append(stack.pop()[0])
        return order


def returns_of(function: func.Func) -> list[Operation]:
    return [block.last for block in function.body.blocks if isinstance(block.last, func.Return)]
