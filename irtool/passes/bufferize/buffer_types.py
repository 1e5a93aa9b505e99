"""The memref types that tensors get."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from irtool.dialects.memref.layouts import Groups
from irtool.dialects.shaped.rules import follows_from, product
from irtool.ir.attributes import StridedLayoutAttr
from irtool.ir.core import Operation, Value
from irtool.ir.types import AnyMemRef, MemRefType, RankedType, ShapedType, Type, UnrankedMemRefType
from irtool.passes.bufferize.analysis.interface import Space
from irtool.syntax.attrs.type_reader import MEMORY_SPACES


def type_of(buffer: Value) -> AnyMemRef:
    assert isinstance(buffer.type, AnyMemRef)
    return buffer.type


def ranked_type_of(buffer: Value) -> MemRefType:
    assert isinstance(buffer.type, MemRefType)
    return buffer.type


def require_space(op: Operation, space: Space) -> None:
    if space is not None and not isinstance(space, MEMORY_SPACES):
        raise op.error(f"cannot be bufferized: {space} is no memory space")


def plain_type(like: Type, space: Space) -> AnyMemRef:
    """With the shape and the elements of `like`, and the identity layout."""
    assert isinstance(like, ShapedType)
    if isinstance(like, RankedType):
        return MemRefType(like.shape, like.element, None, space)
    return UnrankedMemRefType(like.element, space)


def general_type(like: Type, space: Space) -> AnyMemRef:
    """With a layout that any strided buffer has."""
    if not isinstance(like, RankedType):
        return plain_type(like, space)
    return MemRefType(like.shape, like.element, StridedLayoutAttr([None] * like.rank, None), space)


def common_type(types: Sequence[AnyMemRef]) -> AnyMemRef:
    return types[0] if len(set(types)) == 1 else general_type(types[0], types[0].memory_space)


def always_casts(source: AnyMemRef, target: AnyMemRef) -> bool:
    """Whether a buffer of the type `source`, and of the shape of `target`, has that layout too."""
    if source.memory_space is not target.memory_space:
        return False
    if not isinstance(target, MemRefType):
        return True
    known = source.strides_and_offset() if isinstance(source, MemRefType) else None
    if isinstance(source, MemRefType) and source.layout is target.layout:
        return True
    if (claimed := target.strides_and_offset()) is None:
        return False
    if target.layout is None and None in claimed[0]:
        return False
    if known is None:
        return isinstance(source, UnrankedMemRefType) and {*claimed[0], claimed[1]} == {None}
    return follows_from((*claimed[0], claimed[1]), (*known[0], known[1]))


def is_contiguous(type: MemRefType, groups: Groups) -> bool:
    """Whether the type proves that the dimensions of each group can be merged."""
    if type.layout is None:
        return True
    if (layout := type.strides_and_offset()) is None:
        return False
    for group in groups:
        dims = [dim for dim in group if type.shape[dim] != 1]
        for outer, inner in pairwise(dims):
            stride = product([layout[0][inner], type.shape[inner]])
            if stride is None or stride != layout[0][outer]:
                return False
    return True
