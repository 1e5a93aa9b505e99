"""Keeps replacing the operands of a very wide op, one by one, from taking quadratic time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from irtool.ir.core import Operation, Value


def replace_later(op: Operation, old: Value, new: Value) -> None:
    """Note a replacement, to be made together with all others when the operands are next read."""
    current: Any = op.operands
    base, log = (current.base, current.log) if isinstance(current, _Pending) else (current, [])
    log.append((old, new))
    op.operands = cast("tuple[Value, ...]", _Pending(op, base, log))


class _Pending(Sequence["Value"]):
    """Stands in for a tuple, and like one never changes: it ignores what `log` gains later."""

    def __init__(self, op: Operation, base: tuple[Value, ...], log: list[tuple[Value, Value]]):
        self.base, self.log = base, log
        self._op, self._count = op, len(log)
        self._values: tuple[Value, ...] | None = None

    def _read(self) -> tuple[Value, ...]:
        if self._values is None:
            final: dict[Value, Value] = {}
            for old, new in reversed(self.log[: self._count]):
                final[old] = final.get(new, new)
            self._values = tuple([final.get(value, value) for value in self.base])
            if cast(object, self._op.operands) is self:
                self._op.operands = self._values
        return self._values

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._read())

    def __add__(self, other: tuple[Value, ...]) -> tuple[Value, ...]:
        return self._read() + other

    def __radd__(self, other: tuple[Value, ...]) -> tuple[Value, ...]:
        return other + self._read()

    def __eq__(self, other: object) -> bool:
        return self._read() == other

    def __hash__(self) -> int:
        return hash(self._read())
