"""Which values may name the same memory.

Views are followed to their *root*. A root that a select, a region, a call or an unknown op hands
over may be any memory at all.
"""

from __future__ import annotations

from typing import Literal

from irtool.analysis.views import viewed
from irtool.dialects import memref
from irtool.dialects.function_syntax import argument_attrs
from irtool.ir.core import Value
from irtool.ir.effects import ALLOCATIONS, own_effects
from irtool.ir.symbols import FunctionLike

Origin = Literal["allocation", "global", "argument"]


def origin(root: Value) -> Origin | None:
    """Where the memory of a root comes from; None if it could be from anywhere."""
    if (op := root.producer) is None:
        block = root.block
        is_entry = block and block.parent and block is block.parent.entry
        return (
            "argument" if block and is_entry and isinstance(block.parent_op, FunctionLike) else None
        )
    if isinstance(op, memref.GetGlobal):
        return "global"
    is_new = any(kind in ALLOCATIONS and at is root for kind, at in own_effects(op) or ())
    return "allocation" if is_new else None


class Aliases:
    """Remembers what it has followed, so make a new one after giving a view another source."""

    def __init__(self) -> None:
        self._traces: dict[Value, tuple[Value, Value | None]] = {}

    def root(self, value: Value) -> Value:
        """What `value` is under all views."""
        return self._trace(value)[0]

    def may_alias(self, a: Value, b: Value) -> bool:
        """Whether a write through one may change what the other shows, where both are in scope.

        Two views of one root always may, whatever their offsets.
        """
        (first, promise), (second, other) = self._trace(a), self._trace(b)
        if first is second:
            return True
        if promise and other and promise.producer is other.producer:
            return False
        origins = origin(first), origin(second)
        if None in origins:
            return True
        if "allocation" in origins or _is_noalias(first) or _is_noalias(second):
            return False
        one, two = first.producer, second.producer
        if isinstance(one, memref.GetGlobal) and isinstance(two, memref.GetGlobal):
            return one.symbol == two.symbol
        return True

    def _trace(self, value: Value) -> tuple[Value, Value | None]:
        """The root, and the last result of a `memref.distinct_objects` on the way from it."""
        path: dict[Value, None] = {}
        while value not in self._traces and value not in path and (source := viewed(value)):
            path[value] = None
            value = source
        root, promise = self._traces.get(value, (value, None))
        for view in reversed(path):
            promise = view if isinstance(view.producer, memref.DistinctObjects) else promise
            self._traces[view] = root, promise
        return root, promise


def _is_noalias(root: Value) -> bool:
    function = root.block.parent_op if root.block and root.producer is None else None
    return "llvm.noalias" in argument_attrs(function, root.index)
