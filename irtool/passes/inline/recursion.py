"""Which functions may be called again before they return."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from irtool.ir.core import Operation
from irtool.ir.interfaces import CallLike
from irtool.ir.symbols import FunctionLike, Symbols
from irtool.passes.inline.opaque import may_reach_memory


def callee_of(op: Operation, symbols: Symbols) -> Operation | None:
    name = op.callee_name if isinstance(op, CallLike) else None
    return None if name is None else symbols.lookup(op, name)


class Recursion:
    def __init__(self, root: Operation, symbols: Symbols) -> None:
        callees: dict[Operation, list[Operation]] = {}
        callers: dict[Operation, list[Operation]] = {}
        calling_out: list[Operation] = []
        for call in root.walk():
            if not (isinstance(call, CallLike) or may_reach_memory(call)):
                continue
            if (caller := call.enclosing(FunctionLike)) is None:
                continue
            callee = callee_of(call, symbols)
            if isinstance(callee, FunctionLike) and callee.body.blocks:
                callees.setdefault(caller, []).append(callee)
                callers.setdefault(callee, []).append(caller)
            else:
                calling_out.append(caller)
        self.certain = _on_cycles(callees, callers)
        """The functions on a cycle of direct calls."""
        self.possible = self.certain.union(_postorder(calling_out, callers, set()))
        """Those, and all that lead to a call that cannot be followed: it may call back."""


def _on_cycles(
    callees: Mapping[Operation, list[Operation]], callers: Mapping[Operation, list[Operation]]
) -> set[Operation]:
    """By Kosaraju's two searches."""
    found = {function for function, called in callees.items() if function in called}
    seen: set[Operation] = set()
    for function in reversed(_postorder(callees, callees, set())):
        if len(component := _postorder([function], callers, seen)) > 1:
            found.update(component)
    return found


def _postorder(
    starts: Iterable[Operation], edges: Mapping[Operation, list[Operation]], seen: set[Operation]
) -> list[Operation]:
    order: list[Operation] = []
    path: list[Operation] = []
    choices = [iter(starts)]
    while choices:
        if (node := next((each for each in choices[-1] if each not in seen), None)) is not None:
            seen.add(node)
            path.append(node)
            choices.append(iter(edges.get(node, ())))
        else:
            choices.pop()
            order += path[-1:]
            del path[-1:]
    return order
