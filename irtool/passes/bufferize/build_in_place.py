"""`--build-in-place`: the producer of a pad's or concat's operand writes into its slice.

The pad or concat becomes a `tensor.empty`, a slice of it as the destination of each producer, and
a `tensor.insert_slice` for each operand, which bufferization finds to have nothing to move.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irtool.dialects import arith, linalg, tensor
from irtool.dialects.shaped.rules import mixed_shape
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import constant_int
from irtool.ir.types import Shape, TensorType
from irtool.passes.bufferize.dialects.linalg import overwrites
from irtool.rewrite import Builder, Declined, Pass, Remarks

Whole = tensor.Pad | tensor.Concat


class Part(NamedTuple):
    offsets: Sequence[int]
    shape: Shape


class Head(NamedTuple):
    """The init of `op` from which a chain of updates starts."""

    op: Operation
    init: int
    start: Operation | None = None
    """The op that makes that init, if others use it too: the chain gets a clone of its own."""


class Assembly(NamedTuple):
    """A pad or concat, and for each operand what is to write into its part."""

    op: Whole
    parts: Sequence[Part]
    writers: dict[int, Head | Assembly]


class BuildInPlace(Pass, name="build-in-place"):
    """Have the producers of the operands of pads and concats write straight into the result."""

    def run(self, root: Operation, remarks: Remarks) -> None:
        planner = _Planner(remarks)
        trees = [planner.plan(op) for op in reversed(root.walk()) if isinstance(op, Whole)]
        for tree in filter(None, trees):
            _build(tree, remarks)


class _Planner:
    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self._claimed: set[Operation] = set()
        self._order = DefinitionOrder()

    def plan(self, op: Whole) -> list[Assembly] | None:
        """`op` and the pads and concats to be built inside it, outer ones first."""
        if op in self._claimed or not self._order.holds_at(op):
            return None
        if isinstance(parts := _parts_of(op), Declined):
            self._remarks.declined(op, parts)
            return None
        tree = [Assembly(op, parts, {})]
        for assembly in tree:
            for index in range(len(assembly.parts)):
                writer = self._writer(assembly.op, assembly.op.operands[index])
                if isinstance(writer, Declined):
                    reason = f"operand #{index} is still copied: {writer.reason}"
                    self._remarks.remark(assembly.op, reason, writer.see)
                    continue
                assembly.writers[index] = writer
                if isinstance(writer, Assembly):
                    tree.append(writer)
        return tree if tree[0].writers else None

    def _writer(self, user: Whole, value: Value) -> Head | Assembly | Declined:
        op = value.producer
        if op is None or op.parent is not user.parent:
            return Declined("no op in this block makes it", value)
        if op in self._claimed:
            return Declined("it is built in another place already", value)
        if isinstance(op, Whole):
            parts = _parts_of(op)
            if isinstance(parts, Declined):
                return Declined(parts.reason, op)
            self._claimed.add(op)
            return Assembly(op, parts, {})
        head = self._head(value)
        if isinstance(head, Head):
            self._claimed.add(op)
        return head

    def _head(self, value: Value) -> Head | Declined:
        """Follow the inits back to the first op that writes the buffer of `value`."""
        while isinstance(op := value.producer, linalg.Structured):
            index = len(op.inputs) + value.index
            init, start = op.operands[index], op.operands[index].producer
            if isinstance(start, tensor.Empty):
                return Head(op, index)
            if len(init.users) > 1 or op.operands.count(init) > 1:
                if _is_cheap_start(start):
                    return Head(op, index, start)
                return Declined("it is an update of a tensor that has other uses", op)
            if start is None or start.parent is not op.parent:
                return Declined("its destination is given from elsewhere", op)
            value = init
        return Declined("its producer takes no destination", value)


def _is_cheap_start(op: Operation | None) -> bool:
    return isinstance(op, linalg.Fill | linalg.Broadcast) and overwrites(op, 1)


def _parts_of(op: Whole) -> list[Part] | Declined:
    """Where each operand lies in the result. Only dimensions that stay whole may be dynamic."""
    whole = op.result.type
    if isinstance(op, tensor.Concat):
        parts, start = [], 0
        for value in op.inputs:
            offsets = [start if dim == op.dim else 0 for dim in range(whole.rank)]
            parts.append(Part(offsets, value.type.shape))
            start += value.type.shape[op.dim] or 0
        changed = {op.dim}
    else:
        if op.nofold:
            return Declined("the pad is marked nofold")
        if op.fill is None or not all(map(is_effect_free, op.body.entry)):
            return Declined("the padding value depends on the position")
        low, high = ([constant_int(entry) for entry in side] for side in (op.low, op.high))
        if any(amount is None or amount < 0 for amount in (*low, *high)):
            return Declined("a pad amount is negative, or not a constant")
        parts = [Part([amount or 0 for amount in low], op.source.type.shape)]
        changed = {dim for dim in range(whole.rank) if low[dim] or high[dim]}
    for part, operand in zip(parts, op.operands, strict=False):
        if operand.type is not whole.with_shape(part.shape):
            return Declined("an operand has another encoding than the result")
        if 0 in part.shape:
            return Declined("an operand has no elements")
        for dim, sizes in enumerate(zip(part.shape, whole.shape, strict=True)):
            if None in sizes and (dim in changed or any(sizes)):
                return Declined(f"the size of dimension {dim} is not a constant")
    return parts


def _heads(tree: Sequence[Assembly]) -> Iterator[Head]:
    return (
        each for assembly in tree for each in assembly.writers.values() if isinstance(each, Head)
    )


def _build(tree: Sequence[Assembly], remarks: Remarks) -> None:
    root = tree[0].op
    first: Operation = root
    for op in (*(assembly.op for assembly in tree), *(head.op for head in _heads(tree))):
        first = op if op.is_before(first) else first
    early = Builder(root, remarks).before(first)
    dynamic = _dynamic_sizes(tree, first, early)
    empty = early.insert(tensor.Empty.build(dynamic_sizes=dynamic, result=root.result.type))
    destinations: dict[Operation, Value] = {root: empty.results[0]}
    for op, parts, writers in tree:
        for index, writer in writers.items():
            slice = _extract(destinations[op], parts[index], dynamic, early)
            if isinstance(writer, Assembly):
                destinations[writer.op] = slice
            else:
                _redirect(writer, slice, early)
    for op, parts, writers in tree:
        build, value = early.on_behalf_of(op), destinations[op]
        for part, operand in zip(parts, op.operands, strict=False):
            value = _insert(operand, value, part, dynamic, build)
        if isinstance(op, tensor.Pad):
            value = _fill_borders(op, value, parts[0], dynamic, build)
        for index in writers:
            build.remark(f"operand #{index} is built in place")
        remarks.count("operands built in place", len(writers))
        build.replace(op, value)


def _dynamic_sizes(tree: Sequence[Assembly], first: Operation, build: Builder) -> list[Value]:
    """All tensors of a tree have the same ones, and `first` has one of them as an operand."""
    known = next((head.init for head in _heads(tree) if head.op is first), 0)
    sizes: list[Value] = []
    for dim, size in enumerate(tree[0].op.result.type.shape):
        if size is None:
            index = arith.index_value(build, dim)
            query = tensor.Dim.build(source=first.operands[known], index=index)
            sizes += build.insert(query).results
    return sizes


def _redirect(head: Head, destination: Value, build: Builder) -> None:
    old = head.op.operands[head.init]
    if head.start is not None:
        start = clone(head.start)
        start.set_operand(1, destination)
        (destination,) = build.before(head.op).insert(start).results
        destination.name = None
    head.op.set_operand(head.init, destination)
    if old.producer is not None and not old.users:
        build.erase(old.producer)


def _slice_fields(whole: Value, part: Part, dynamic: Sequence[Value]) -> dict[str, object]:
    assert isinstance(whole.type, TensorType)
    sizes = mixed_shape(whole.type.with_shape(part.shape), dynamic)
    return {"offsets": part.offsets, "sizes": sizes, "strides": [1] * len(sizes)}


def _extract(whole: Value, part: Part, dynamic: Sequence[Value], build: Builder) -> Value:
    assert isinstance(whole.type, TensorType)
    fields = _slice_fields(whole, part, dynamic)
    op = tensor.ExtractSlice.build(source=whole, result=whole.type.with_shape(part.shape), **fields)
    return build.insert(op).results[0]


def _insert(
    value: Value, whole: Value, part: Part, dynamic: Sequence[Value], build: Builder
) -> Value:
    op = tensor.InsertSlice.build(source=value, dest=whole, **_slice_fields(whole, part, dynamic))
    return build.insert(op).results[0]


def _fill_borders(
    op: tensor.Pad, whole: Value, inside: Part, dynamic: Sequence[Value], build: Builder
) -> Value:
    fill = op.fill
    assert fill is not None
    if fill.producer is not None and op.body.defines(fill):
        (fill,) = build.insert(clone(fill.producer)).results
    for border in _borders(op.result.type.shape, inside):
        slice = _extract(whole, border, dynamic, build)
        (filled,) = build.insert(linalg.Fill.build(inputs=[fill], inits=[slice])).results
        whole = _insert(filled, whole, border, dynamic, build)
    return whole


def _borders(shape: Shape, inside: Part) -> Iterator[Part]:
    """Boxes that cover all around `inside`, once. Each spans the dimensions after its own."""
    for dim, (size, low, kept) in enumerate(zip(shape, inside.offsets, inside.shape, strict=True)):
        if size is None or kept is None:
            continue
        for start, stop in ((0, low), (low + kept, size)):
            if start < stop:
                offsets = [*inside.offsets[:dim], start, *[0] * (len(shape) - dim - 1)]
                yield Part(offsets, (*inside.shape[:dim], stop - start, *shape[dim + 1 :]))
