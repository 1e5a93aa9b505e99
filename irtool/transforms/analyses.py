"""What a pass may assume about the tensors and index lists that an op uses."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.traits import constant_int
from irtool.ir.types import TensorType
from irtool.rewrite import Declined

IndexLists = Sequence[Sequence[int | Value]]

UNORDERED = Declined("its block never runs, or uses a value ahead of its definition")


class Analyses:
    """What one run of a pass knows about the program."""

    def __init__(self) -> None:
        self.is_ordered = DefinitionOrder().holds_at
        self.ranges = Ranges.shared()
        self._lists: dict[Operation, tuple[tuple[Value, ...], IndexLists]] = {}
        self._spellings: dict[Hashable, IndexLists] = {}

    def refresh(self, *_: object) -> None:
        """What was known stays true after a sweep of rewrites, but more may be provable now."""
        self._lists.clear()

    def constant(self, entry: int | Value) -> int | None:
        """An entry of an index list, if it can have only one value."""
        if isinstance(entry, int):
            return entry
        number = constant_int(entry)
        return self.ranges.of(entry).interval.point if number is None else number

    def index_lists(self, op: tensor.Pad | tensor.ExtractSlice) -> IndexLists:
        """The amounts of a pad, or the offsets, sizes and strides of a slice, constants folded."""
        operands, lists = self._lists.get(op, (None, ()))
        if operands is not op.operands:
            # A model spells the same few lists over and over.
            spelling = op.parent, op.operands[1:], *op.attrs, *op.attrs.values()
            if (lists := self._spellings.get(spelling, ())) == ():
                lists = self._read_lists(op)
                if all(constant_int(value) is not None for value in op.operands[1:]):
                    self._spellings[spelling] = lists
            self._lists[op] = op.operands, lists
        return lists

    def _read_lists(self, op: tensor.Pad | tensor.ExtractSlice) -> IndexLists:
        given = (
            (op.low, op.high) if isinstance(op, tensor.Pad) else (op.offsets, op.sizes, op.strides)
        )
        return tuple(
            tuple(entry if (n := self.constant(entry)) is None else n for entry in entries)
            for entries in given
        )

    def identity(self, entry: int | Value) -> Hashable:
        """Entries of index lists are equal if this is."""
        form = entry if isinstance(entry, int) else self.ranges.of(entry).form
        return form if isinstance(form, int) else (frozenset(form.terms.items()), form.constant)

    def asked_dim(self, op: Operation | None) -> int | None:
        """The dimension that `op` asks for, if it is a `tensor.dim` with a constant index."""
        if isinstance(op, tensor.Dim):
            return op.dimension
        return None

    def uncast(self, value: Value) -> Value:
        """The ranked tensor that `value` is, under any casts."""
        while isinstance(cast := value.producer, tensor.Cast) and self.is_plain_cast(cast):
            value = cast.operands[0]
        return value

    def is_plain_cast(self, op: Operation) -> bool:
        return (
            isinstance(op, tensor.Cast)
            and keeps_encoding(op.operands[0], op.results[0])
            and self.is_ordered(op)
        )

    def producer(self, value: Value) -> Operation | None:
        """The op that makes `value`, under any casts."""
        op = value.producer
        while isinstance(op, tensor.Cast) and self.is_plain_cast(op):
            op = op.operands[0].producer
        return op


def keeps_encoding(source: Value, result: Value) -> bool:
    """Whether both are ranked tensors, with one encoding."""
    before, after = source.type, result.type
    return (
        isinstance(before, TensorType)
        and isinstance(after, TensorType)
        and before.encoding is after.encoding
    )
