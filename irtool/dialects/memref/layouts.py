"""The types of views of a memref. A function gives None where no strided layout describes one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from irtool.dialects.shaped.rules import may_equal, product, static_shape, total
from irtool.ir.attributes import AffineMapAttr, StridedLayoutAttr
from irtool.ir.core import Value
from irtool.ir.types import MemRefType, Shape

Groups = Sequence[Sequence[int]]


def with_strides(
    type: MemRefType, shape: Iterable[int | None], strides: Iterable[int | None], offset: int | None
) -> MemRefType:
    return MemRefType(shape, type.element, StridedLayoutAttr(strides, offset), type.memory_space)


def has_identity_layout(type: MemRefType) -> bool:
    """As in MLIR, `strided<[1]>` counts, but no strided layout of another rank does."""
    return type.layout is None or type.layout is StridedLayoutAttr([1])


def symbol_count(type: MemRefType) -> int | None:
    """How many values an allocation must give the layout; None for another dialect's layout."""
    match type.layout:
        case None:
            return 0
        case AffineMapAttr(map):
            return map.symbols
        case StridedLayoutAttr(strides, offset):
            return (*strides, offset).count(None)
    return None


def layouts_may_agree(left: MemRefType, right: MemRefType) -> bool:
    """Whether two memrefs of one shape could have their elements in the same places."""
    if left.layout is right.layout:
        return True
    first, second = left.strides_and_offset(), right.strides_and_offset()
    if first is None or second is None:
        return False
    return may_equal(first[1], second[1]) and all(map(may_equal, first[0], second[0]))


def subview_type(
    source: MemRefType,
    offsets: Iterable[int | Value],
    sizes: Iterable[int | Value],
    strides: Iterable[int | Value],
    dropped_dims: Collection[int] = (),
) -> MemRefType | None:
    if (layout := source.strides_and_offset()) is None:
        return None
    steps, start = layout
    offset = total([start, *map(product, zip(static_shape(offsets), steps, strict=True))])
    scaled = map(product, zip(static_shape(strides), steps, strict=True))
    dimensions = enumerate(zip(static_shape(sizes), scaled, strict=True))
    kept = [entry for dim, entry in dimensions if dim not in dropped_dims]
    return with_strides(source, [size for size, _ in kept], [step for _, step in kept], offset)


def transposed_type(source: MemRefType, order: Sequence[int]) -> MemRefType | None:
    if (layout := source.strides_and_offset()) is None:
        return None
    strides, offset = layout
    shape = [source.shape[dim] for dim in order]
    return with_strides(source, shape, [strides[dim] for dim in order], offset)


def expanded_type(source: MemRefType, groups: Groups, shape: Shape) -> MemRefType | None:
    if has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.memory_space)
    if (layout := source.strides_and_offset()) is None:
        return None
    strides: list[int | None] = [1] * len(shape)
    for group, stride in zip(groups, layout[0], strict=True):
        for dim in reversed(group):
            strides[dim] = stride
            stride = product([stride, shape[dim]])
    return with_strides(source, shape, strides, layout[1])


def collapsed_type(source: MemRefType, groups: Groups, shape: Shape) -> MemRefType | None:
    """Unknown strides are taken to be contiguous, which must then hold at run time."""
    if has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.memory_space)
    if (layout := source.strides_and_offset()) is None:
        return None
    sizes, (strides, offset) = source.shape, layout
    merged = []
    for group in groups:
        # The stride of a unit dimension means nothing, and a `?` may turn out to be one.
        inner = next((dim for dim in reversed(group) if sizes[dim] != 1), group[0])
        stride = strides[inner] if sizes[inner] is not None or inner == group[0] else None
        merged.append(stride)
        for dim in reversed(group[:-1]):
            stride = product([stride, sizes[dim + 1]])
            if sizes[dim] != 1 and not may_equal(stride, strides[dim]):
                return None
    return with_strides(source, shape, merged, offset)
