"""The analyses that all parts of a running pass share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self, cast

from irtool.ir.core import Operation

Shared = dict[type["Analysis"], "Analysis"]

_shared: ContextVar[Shared | None] = ContextVar("analyses", default=None)


class Analysis:
    """Remembers facts about the IR. `rewrite` tells it of the changes that patterns make."""

    @classmethod
    def shared(cls) -> Self:
        """The one instance of the running pass; a new one where no pass runs."""
        if (instances := _shared.get()) is None:
            return cls()
        if cls not in instances:
            instances[cls] = cls()
        return cast(Self, instances[cls])

    def forget(self, *ops: Operation) -> None:
        """`ops` changed or are gone: drop what was concluded from them."""
        self.clear()

    def clear(self) -> None:
        """Drop all conclusions."""
        raise NotImplementedError


@contextmanager
def sharing_analyses() -> Iterator[Shared]:
    """For a while, `shared` gives one instance of each class. A nested call joins the outer one."""
    outer = _shared.get()
    instances: Shared = {} if outer is None else outer
    token = _shared.set(instances)
    try:
        clear_all(instances)
        yield instances
    finally:
        clear_all(instances)
        _shared.reset(token)


def clear_all(instances: Shared) -> None:
    for analysis in instances.values():
        analysis.clear()
