"""The users of a tensor, seen through casts, and how to hand them another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.passes.pads.emission import cast
from irtool.rewrite import Builder, Declined
from irtool.transforms.analyses import Analyses
from irtool.transforms.index import IndexBuilder

_MAY_NOT_READ = (tensor.Cast, tensor.Dim)


def readers(known: Analyses, value: Value) -> Iterator[Operation]:
    """The ops that need the elements of `value` or of a cast of it, and not only a size."""
    views = [value]
    for view in views:
        for user in view.users:
            if type(user) not in _MAY_NOT_READ:
                yield user
            elif known.is_plain_cast(user):
                views.append(user.results[0])
            elif known.asked_dim(user) is None:
                yield user


def only_reader(known: Analyses, value: Value) -> Operation | None:
    found = None
    for reader in readers(known, value):
        if found not in (None, reader):
            return None
        found = reader
    return found


def kept_alive(known: Analyses, op: Operation, by: Operation, what: str) -> Declined | None:
    """Why `op` would stay even if `by` did not read it. `what` names it."""
    for reader in readers(known, op.results[0]):
        if reader is not by:
            return Declined(f"{what} has other users", reader)
    return None


def revisit(known: Analyses, value: Value, build: Builder) -> None:
    """Have the patterns look again at what makes `value`, whose readers change."""
    if (producer := known.producer(value)) is not None:
        build.modified(producer)


class Retirement:
    """Ops to be removed together, once all that takes their place is built."""

    def __init__(self, known: Analyses, build: Builder) -> None:
        self._known = known
        self._build = build
        self._ops: list[Operation] = []
        self._successors: dict[Value, Value] = {}
        self._views: list[tuple[Value, Value, Operation]] = []

    def remove(self, op: Operation, sizes: IndexBuilder, shape: Sequence[Form]) -> None:
        """Only ops that go too read `op`, and those are named later. `shape` answers the rest."""
        for view in self._take(op):
            for user in list(view.users):
                if (dim := self._known.asked_dim(user)) is not None:
                    self._successors[user.results[0]] = sizes.value(shape[dim], op)
                    self._ops.append(user)

    def replace(self, op: Operation, new: Value) -> None:
        self._views += [(view, new, op) for view in self._take(op)]

    def _take(self, op: Operation) -> list[Value]:
        self._ops.append(op)
        views = [op.results[0]]
        for view in views:
            for user in view.users:
                if type(user) is tensor.Cast and self._known.is_plain_cast(user):
                    self._ops.append(user)
                    views.append(user.results[0])
        return views

    def commit(self) -> None:
        build, successors, gone = self._build, self._successors, set(self._ops)
        for view, new, op in self._views:
            if not gone.issuperset(view.users):
                successors[view] = cast(new, view.type, build.before(op))
        for old, new in successors.items():
            while new in successors:
                new = successors[new]
            assert old.producer is not None
            build.replace(old.producer, new)
        for op in reversed(self._ops):
            if op.parent is not None:
                build.erase(op)


def replace(op: Operation, new: Value, known: Analyses, build: Builder) -> None:
    """Give the users of `op`, and of its casts, `new` in the type that each had."""
    retirement = Retirement(known, build)
    retirement.replace(op, new)
    retirement.commit()
