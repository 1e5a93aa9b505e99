"""`--expand-strided-metadata`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.dialects import arith, memref
from irtool.ir.core import Operation, Value
from irtool.ir.types import INDEX, MemRefType
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.arithmetic import fold_left
from irtool.transforms.index import Entries, Entry, compare, compute

View = memref.Subview | memref.ExpandShape | memref.CollapseShape | memref.Transpose


class ExpandStridedMetadata(Pass, name="expand-strided-metadata"):
    """Turn views of memrefs into arithmetic on sizes and strides, and a `reinterpret_cast`.

    The views are `memref.subview`, `memref.expand_shape`, `memref.collapse_shape` and
    `memref.transpose`. A view stays if the layout of its source or its result cannot be written as
    strides and an offset.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if isinstance(op, View) and is_strided(op):
                build = Builder(op, remarks)
                build.replace(op, reinterpreted(op, build, *op.operands))


class _Layout(NamedTuple):
    offset: Entry
    sizes: Entries
    strides: Entries

    def refined(self, type: MemRefType) -> _Layout:
        """With the numbers that `type` states."""
        strides, offset = type.strides_and_offset() or ((), None)
        return _Layout(
            self.offset if offset is None else offset,
            [a if b is None else b for a, b in zip(self.sizes, type.shape, strict=True)],
            [a if b is None else b for a, b in zip(self.strides, strides, strict=True)],
        )


def is_strided(op: View) -> bool:
    types = op.source.type, op.result.type
    return all(isinstance(type, MemRefType) and type.strides_and_offset() for type in types)


def reinterpreted(op: View, build: Builder, source: Value[Any], *indices: Value) -> Value:
    """What `op` would give on these operands."""
    type, rank = source.type, source.type.rank
    base_type = MemRefType((), type.element, None, type.memory_space)
    query = memref.ExtractStridedMetadata([source], [base_type, *[INDEX] * (1 + 2 * rank)])
    base, offset, *rest = build.insert(query).results
    twin = op.remake([source, *indices], op.result_types)
    layout = _layout(twin, build, _Layout(offset, rest[:rank], rest[rank:]).refined(type))
    twin.erase()
    layout = layout.refined(op.result.type)
    strides, offset_in_type = op.result.type.strides_and_offset() or ((), None)

    def as_stated(entries: Entries, stated: Any) -> Entries:
        pairs = zip(entries, stated, strict=True)
        return [arith.index_value(build, entry) if n is None else entry for entry, n in pairs]

    cast = memref.ReinterpretCast.build(
        source=base,
        offsets=as_stated([layout.offset], [offset_in_type]),
        sizes=as_stated(layout.sizes, op.result.type.shape),
        strides=as_stated(layout.strides, strides),
        result=op.result.type,
    )
    return build.insert(cast).result


def _layout(op: View, build: Builder, source: _Layout) -> _Layout:
    def times(a: Entry, b: Entry) -> Entry:
        return compute(build, arith.MulI, a, b)

    offset, sizes, strides = source
    if isinstance(op, memref.Subview):
        kept = [dim for dim in range(len(sizes)) if dim not in op.dropped_dims]
        return _Layout(
            fold_left(build, arith.AddI, [offset, *map(times, op.offsets, strides)]),
            [op.sizes[dim] for dim in kept],
            [times(op.strides[dim], strides[dim]) for dim in kept],
        )
    if isinstance(op, memref.Transpose):
        return _Layout(offset, [sizes[d] for d in op.order], [strides[d] for d in op.order])
    if isinstance(op, memref.CollapseShape):
        groups = op.reassociation
        merged = [fold_left(build, arith.MulI, [sizes[dim] for dim in each]) for each in groups]
        return _Layout(offset, merged, [_merged_stride(build, source, each) for each in groups])
    split: list[Entry] = [1] * len(op.output_shape)
    for group, stride in zip(op.reassociation, strides, strict=True):
        split[group[-1]] = stride
        for dim in reversed(group[:-1]):
            split[dim] = times(split[dim + 1], op.output_shape[dim + 1])
    return _Layout(offset, op.output_shape, split)


def _merged_stride(build: Builder, source: _Layout, group: Sequence[int]) -> Entry:
    """That of the innermost dimension whose size is not 1, since the others' may be anything."""
    stride = source.strides[group[0]]
    for dim in group[1:]:
        size, own = source.sizes[dim], source.strides[dim]
        if isinstance(size, int):
            stride = stride if size == 1 else own
        else:
            choice = arith.Select.build(
                condition=compare(build, "eq", size, 1),
                true_value=arith.index_value(build, stride),
                false_value=arith.index_value(build, own),
            )
            stride = build.insert(choice).result
    return stride
