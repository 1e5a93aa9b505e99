"""Reshapes, concats, and casts that tell their producer more about its result."""

from __future__ import annotations

from irtool.analysis.sizes import same_sizes
from irtool.dialects import arith, linalg, tensor
from irtool.dialects.shaped.rules import follows_from
from irtool.ir.core import Operation, Region, Value
from irtool.ir.effects import is_effect_free, is_removable
from irtool.ir.sizes import extents
from irtool.ir.types import INDEX, TensorType
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import (
    cast_to,
    checked,
    only_user,
    revised,
    stand_in,
    strip_cast,
    variant,
)


@canonical
def drop_idle_reshape(op: tensor.Reshape, build: Builder) -> Outcome:
    """A `tensor.reshape` to the shape that its source already has is removed.

    Before: tensor.reshape %t(%shape) : tensor<4x8xf32> to tensor<4x8xf32>
    After:  %t
    """
    source, type, listed = op.source, op.result.type, op.shape.producer
    if not isinstance(source.type, TensorType) or not isinstance(type, TensorType):
        return None
    is_idle = (
        source.type.rank == type.rank == 1
        or (source.type is type and type.is_static)
        or (
            isinstance(listed, tensor.FromElements) and same_sizes(listed.elements, extents(source))
        )
    )
    return cast_to(build, source, type) if is_idle else None


@canonical
def merge_reshapes(op: tensor.Reshape, build: Builder) -> Outcome:
    """A `tensor.reshape` skips a `reshape`, `collapse_shape` or `expand_shape` before it.

    Before: tensor.reshape (tensor.collapse_shape %t)(%shape)
    After:  tensor.reshape %t(%shape)
    """
    inner = op.source.producer
    if not isinstance(inner, tensor.Reshape | tensor.CollapseShape | tensor.ExpandShape):
        return None
    return revised(build, op, source=inner.operands[0])


@canonical
def read_size_of_reshape(op: tensor.Dim, build: Builder) -> Outcome:
    """The `dim` of a `tensor.reshape` in the same block is read from the shape operand.

    If that needs an `index_cast`, the reshape must have no other user.

    Before: tensor.dim(tensor.reshape %t(%shape), %i)
    After:  tensor.extract %shape[%i]
    """
    reshape = op.source.producer
    # In a loop, the size of an outer tensor is an affine symbol, and an element of one is not.
    if not isinstance(reshape, tensor.Reshape) or reshape.parent is not op.parent:
        return None
    size = build.insert(tensor.Extract.build(tensor=reshape.shape, indices=[op.index])).result
    if size.type is INDEX:
        return size
    return only_user(op.source) and arith.IndexCast([size], [INDEX])


@canonical
def drop_empty_pieces(op: tensor.Concat, build: Builder) -> Outcome:
    """A `concat` drops its empty operands, and one with a single operand is removed.

    Before: tensor.concat dim(0) %a, %empty, %b
    After:  tensor.concat dim(0) %a, %b
    """
    dim = op.dim
    pieces = [each for each in op.inputs if each.type.shape[dim] != 0] or op.inputs[:1]
    if len(pieces) == 1:
        return cast_to(build, pieces[0], op.result.type)
    return len(pieces) < len(op.inputs) and revised(build, op, inputs=pieces)


@canonical
def update_before_cast(op: tensor.Insert, build: Builder) -> Outcome:
    """A `tensor.insert` moves before a cast that only hides sizes.

    Before: tensor.insert %v into tensor.cast(%t)[%i]
    After:  tensor.cast(tensor.insert %v into %t[%i])
    """
    dest = strip_cast(op.dest)
    return dest is not op.dest and revised(build, op, dest=dest)


@canonical
def sharpen_producer(op: tensor.Cast, build: Builder) -> Outcome:
    """The sizes that a cast states move into the op that makes its operand.

    That op may be a `tensor.empty`. It may also be a pad, concat, slice or structured op without
    effects, if it stands in the block of the cast and has no other user. It moves down to the cast,
    because only there are the sizes known to hold.

    Before: tensor.cast(tensor.empty(%n) : tensor<?xf32> to tensor<8xf32>)
    After:  tensor.empty() : tensor<8xf32>
    """
    source, type, maker = op.source, op.result.type, op.source.producer
    if maker is None or not isinstance(source.type, TensorType) or not isinstance(type, TensorType):
        return None
    if type.encoding is not source.type.encoding or not follows_from(source.type.shape, type.shape):
        return None
    if isinstance(maker, tensor.Empty):
        sizes = zip(maker.sizes, type.shape, strict=True)
        unknown = [given for given, size in sizes if size is None]
        return checked(build, variant(maker, dynamic_sizes=unknown, result=type))
    if maker.parent is not op.parent or not only_user(source) or len(maker.results) > 1:
        return None
    if type is source.type or not (is_effect_free(maker) and is_removable(maker)):
        return None
    sharper = _with_result(maker, type, build)
    if sharper is None or (values := stand_in(build, maker, sharper, [type])) is None:
        return None
    build.replace(op, values)
    build.erase(maker)
    return True


def _with_result(op: Operation, type: TensorType, build: Builder) -> Operation | None:
    if isinstance(op, tensor.Pad | tensor.Concat):
        return variant(op, result=type)
    if isinstance(op, tensor.ExtractSlice):
        dropped, claims = op.dropped_dims, iter(type.shape)
        sizes: list[int | Value] = [
            size if dim in dropped or (claim := next(claims)) is None else claim
            for dim, size in enumerate(op.sizes)
        ]
        return variant(op, sizes=sizes, result=type)
    if isinstance(op, linalg.Structured) and (init := cast_to(build, op.inits[0], type)):
        return op.remake([*op.inputs, init], [type], [Region()])
    return None
