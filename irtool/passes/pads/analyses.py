"""What the pad passes may assume about the values that an op uses."""

from __future__ import annotations

from collections.abc import Hashable

from irtool.analysis.ranges import Ranges
from irtool.analysis.visibility import Visibility
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.ir.traits import constant_int
from irtool.ir.types import TensorType


class Analyses:
    """What one run of a pass knows about the program."""

    def __init__(self) -> None:
        self.visibility = Visibility()
        self.sees = self.visibility.sees
        self.ranges = Ranges(self.visibility)

    def constant(self, user: Operation, entry: int | Value) -> int | None:
        """An entry of one of `user`'s index lists, if it can have only one value."""
        if isinstance(entry, int):
            return entry
        if not self.sees(user, entry):
            return None
        number = constant_int(entry)
        return self.ranges.at(user, entry).interval.point if number is None else number

    def identity(self, user: Operation, entry: int | Value) -> Hashable:
        """Entries of index lists are equal if this is."""
        form = entry if isinstance(entry, int) else self.ranges.at(user, entry).form
        return form if isinstance(form, int) else (frozenset(form.terms.items()), form.constant)

    def asked_dim(self, op: Operation | None) -> int | None:
        """The dimension that `op` asks for, if it is a `tensor.dim` with a constant index."""
        if isinstance(op, tensor.Dim) and all(self.sees(op, value) for value in op.operands):
            return op.dimension
        return None

    def uncast(self, user: Operation, value: Value) -> Value:
        """The ranked tensor that `value` is, under any casts."""
        while self.sees(user, value) and (cast := value.producer) and self.is_plain_cast(cast):
            user, value = cast, cast.operands[0]
        return value

    def is_plain_cast(self, op: Operation) -> bool:
        return (
            isinstance(op, tensor.Cast)
            and keeps_encoding(op.operands[0], op.results[0])
            and self.sees(op, op.operands[0])
        )

    def producer(self, user: Operation, value: Value) -> Operation | None:
        """The op that makes `value`, under any casts."""
        return self.uncast(user, value).producer if self.sees(user, value) else None


def keeps_encoding(source: Value, result: Value) -> bool:
    """Whether both are ranked tensors, with one encoding."""
    before, after = source.type, result.type
    return (
        isinstance(before, TensorType)
        and isinstance(after, TensorType)
        and before.encoding is after.encoding
    )
