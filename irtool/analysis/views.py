"""Follows memref views. Unlike `aliases`, which builds on it, this loads no dialect."""

from __future__ import annotations

from collections.abc import Iterator

from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import ViewLike
from irtool.ir.types import AnyMemRef


def viewed(value: Value) -> Value | None:
    """The memref that `value` is a direct view of, if it is a view."""
    op = value.producer
    is_view = isinstance(value.type, AnyMemRef)
    return op.viewed(value) if is_view and isinstance(op, ViewLike) else None


def uses_through_views(memory: Value) -> Iterator[tuple[Operation, Value]]:
    """The ops that use `memory` or a view made of it, each with the value that it uses."""
    views, seen = [memory], {memory}
    for view in views:
        for op in view.users:
            made = [each for each in op.results if each not in seen and viewed(each) is view]
            views += made
            seen.update(made)
            yield op, view
