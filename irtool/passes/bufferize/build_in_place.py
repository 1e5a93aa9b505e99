"""`--build-in-place`: the producer of a pad's or concat's operand writes into its slice.

The pad or concat becomes a `tensor.empty`, a slice of it as the destination of each producer, and
a `tensor.insert_slice` for each operand, which bufferization finds to have nothing to move.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from irtool.dialects import linalg, tensor
from irtool.dialects.shaped.rules import mixed_shape
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import constant_int
from irtool.ir.types import TensorType
from irtool.passes.bufferize.dialects.linalg import overwrites
from irtool.rewrite import Builder, Declined, Pass, Remarks
from irtool.transforms.index import Entries, sizes_of
from irtool.transforms.slices import Box

Whole = tensor.Pad | tensor.Concat


class Head(NamedTuple):
    """The init of `op` from which a chain of updates starts."""

    op: Operation
    init: int
    start: Operation | None = None
    """The op that makes that init, if others use it too: the chain gets a clone of its own."""


class Assembly(NamedTuple):
    """A pad or concat, and for each operand where it starts and what is to write there."""

    op: Whole
    offsets: Sequence[Entries]
    writers: dict[int, Head | Assembly]


class BuildInPlace(Pass, name="build-in-place"):
    """Make the producers of the operands of pads and concats write straight into the result.

    Run it before `--one-shot-bufferize`, which then has no operand to copy. A pad or concat becomes
    one `tensor.empty`, and the op that produces each operand gets a slice of it as its destination.
    Only the border of a pad is filled. Pads and concats that feed one another share the buffer of
    the last one.

    # What it leaves alone

    - An operand is still copied unless a structured linalg op, a pad or a concat in the same block
      produces it. It is also copied if it is already built inside another result, or if its
      producer updates a tensor that has other uses and is not a fill or a broadcast.
    - A pad stays if it is marked `nofold`, if its value depends on the position, or if an amount is
      negative or not a constant.
    - A pad or concat stays if a padded or joined dimension is dynamic, or if an operand is empty or
      has another encoding.
    """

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
        if isinstance(offsets := _offsets_in(op), Declined):
            self._remarks.declined(op, offsets)
            return None
        tree = [Assembly(op, offsets, {})]
        for assembly in tree:
            for index in range(len(assembly.offsets)):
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
            offsets = _offsets_in(op)
            if isinstance(offsets, Declined):
                return Declined(offsets.reason, op)
            self._claimed.add(op)
            return Assembly(op, offsets, {})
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


def _offsets_in(op: Whole) -> Sequence[Entries] | Declined:
    """Where each operand lies in the result. Only dimensions that stay whole may be dynamic."""
    whole = op.result.type
    if isinstance(op, tensor.Concat):
        offsets, start = [], 0
        for value in op.inputs:
            offsets.append([start if dim == op.dim else 0 for dim in range(whole.rank)])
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
        offsets = [[amount or 0 for amount in low]]
        changed = {dim for dim in range(whole.rank) if low[dim] or high[dim]}
    for part in _part_types(op):
        if part is not whole.with_shape(part.shape):
            return Declined("an operand has another encoding than the result")
        if 0 in part.shape:
            return Declined("an operand has no elements")
        for dim, sizes in enumerate(zip(part.shape, whole.shape, strict=True)):
            if None in sizes and (dim in changed or sizes != (None, None)):
                return Declined(f"the size of dimension {dim} is not a constant")
    return offsets


def _part_types(op: Whole) -> list[TensorType]:
    return [value.type for value in (op.inputs if isinstance(op, tensor.Concat) else [op.source])]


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
    destinations: dict[Operation, Value[Any]] = {root: empty.results[0]}
    boxes = {
        op: [
            Box.at(start, mixed_shape(type, dynamic))
            for start, type in zip(offsets, _part_types(op), strict=True)
        ]
        for op, offsets, _ in tree
    }
    for op, _, writers in tree:
        for index, writer in writers.items():
            slice = boxes[op][index].extract(destinations[op], early).result
            if isinstance(writer, Assembly):
                destinations[writer.op] = slice
            else:
                _redirect(writer, slice, early)
    for op, _, writers in tree:
        build, value = early.on_behalf_of(op), destinations[op]
        for box, operand in zip(boxes[op], op.operands, strict=False):
            value = box.insert(operand, value, build).results[0]
        if isinstance(op, tensor.Pad):
            borders = _borders(mixed_shape(op.result.type, dynamic), boxes[op][0])
            value = _fill_borders(op, value, borders, build)
        for index in writers:
            build.remark(f"operand #{index} is built in place")
        remarks.count("operands built in place", len(writers))
        build.replace(op, value)


def _dynamic_sizes(tree: Sequence[Assembly], first: Operation, build: Builder) -> list[Value]:
    """All tensors of a tree have the same ones, and `first` has one of them as an operand."""
    known = next((head.init for head in _heads(tree) if head.op is first), 0)
    return [size for size in sizes_of(build, first.operands[known]) if isinstance(size, Value)]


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


def _fill_borders(
    op: tensor.Pad, whole: Value[Any], borders: Iterable[Box], build: Builder
) -> Value:
    fill = op.fill
    assert fill is not None
    if fill.producer is not None and op.body.defines(fill):
        (fill,) = build.insert(clone(fill.producer)).results
    for border in borders:
        slice = border.extract(whole, build).result
        (filled,) = build.insert(linalg.Fill.build(inputs=[fill], inits=[slice])).results
        whole = border.insert(filled, whole, build).results[0]
    return whole


def _borders(sizes: Entries, inside: Box) -> Iterator[Box]:
    """Boxes that cover all around `inside`, once. Each spans the dimensions after its own."""
    for dim, (size, low, kept) in enumerate(zip(sizes, inside.offsets, inside.sizes, strict=True)):
        if not (isinstance(size, int) and isinstance(low, int) and isinstance(kept, int)):
            continue
        for start, stop in ((0, low), (low + kept, size)):
            if start < stop:
                offsets = [*inside.offsets[:dim], start, *[0] * (len(sizes) - dim - 1)]
                yield Box.at(offsets, [*inside.sizes[:dim], stop - start, *sizes[dim + 1 :]])
