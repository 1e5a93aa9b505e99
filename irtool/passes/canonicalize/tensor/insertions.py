"""Slices that are inserted, and read back."""

from __future__ import annotations

from irtool.dialects import arith, tensor
from irtool.dialects.shaped.rules import static_shape
from irtool.ir.core import Value
from irtool.ir.unknown import UnknownOp
from irtool.passes.canonicalize.tensor.contents import Scalar, padding, uniform
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, meet, revised, strip_cast
from irtool.transforms.index import fold
from irtool.transforms.slices import Box

_MAX_EARLIER_INSERTIONS = 16


@canonical
def drop_idle_insertion(op: tensor.InsertSlice, build: Builder) -> Outcome:
    """An `insert_slice` is removed if it inserts no elements, or the elements that are there.

    If it overwrites its whole destination with a source of the same rank, it is replaced by that
    source.

    Before: tensor.insert_slice (tensor.extract_slice %t[2] [4] [1]) into %t[2] [4] [1]
    After:  %t
    """
    source, box = op.source, Box.of(op)
    read = source.producer
    if 0 in box.sizes or (
        isinstance(read, tensor.ExtractSlice)
        and read.source is op.dest
        and box.same_as(Box.of(read))
    ):
        return op.dest
    if source.type.rank == op.dest.type.rank and box.covers(op.dest):
        return cast_to(build, source, op.dest.type)
    return None


@canonical
def skip_overwritten_slice(op: tensor.InsertSlice, build: Builder) -> Outcome:
    """An `insert_slice` skips the insertion before it, if both write the same slice.

    Before: tensor.insert_slice %b into (tensor.insert_slice %a into %t[2] [4] [1])[2] [4] [1]
    After:  tensor.insert_slice %b into %t[2] [4] [1]
    """
    earlier = op.dest.producer
    if not isinstance(earlier, tensor.InsertSlice) or not Box.of(op).same_as(Box.of(earlier)):
        return None
    build.set_operand(op, 1, earlier.dest)
    return True


@canonical
def read_inserted_slice(op: tensor.ExtractSlice, build: Builder) -> Outcome:
    """Extracting the slice that was just inserted gives the inserted tensor.

    The strides must be static and not 0.

    Before: tensor.extract_slice (tensor.insert_slice %a into %t[%i] [4] [1])[%i] [4] [1]
    After:  %a
    """
    write = op.source.producer
    if not isinstance(write, tensor.InsertSlice) or write.source.type is not op.result.type:
        return None
    # With a stride of 0, elements overwrite each other.
    box = Box.of(op)
    return write.source if all(static_shape(box.strides)) and box.same_as(Box.of(write)) else None


@canonical
def sharpen_insertion(op: tensor.SliceInsertion, build: Builder) -> Outcome:
    """The insertion of a slice makes its constant operands static, and skips casts that hide sizes.

    A size that the type of the source states becomes static too.

    Before: tensor.insert_slice tensor.cast(%a : tensor<4xf32>) into %t[%c2] [%n] [1]
    After:  tensor.insert_slice %a into %t[2] [4] [1]
    """
    source = strip_cast(op.source)
    dest = strip_cast(op.dest) if op.results else op.dest
    if (source, dest) == op.operands:
        return None
    given = Box.of(op)
    box = given.with_constants()
    shape = meet(box.shape, source.type.shape)
    sizes = list(box.sizes)
    for dim, size in zip(box.kept_dims, shape, strict=True):
        sizes[dim] = sizes[dim] if size is None else size
    box = box._replace(sizes=tuple(sizes))
    if (source, dest, box) == (op.source, op.dest, given):
        return None
    place = build
    if not op.results and source.type.shape != shape:
        # Only insertions may stand in the terminator of a parallel loop.
        parent = op.parent_op
        if parent is None or isinstance(parent, UnknownOp):
            return None
        place = build.before(parent)
    sharp = cast_to(place, source, source.type.with_shape(shape))
    return sharp and revised(build, op, source=sharp, dest=dest, **box.fields)


@canonical
def insert_without_padding(op: tensor.InsertSlice, build: Builder) -> Outcome:
    """A padded tensor is inserted without its padding if the destination holds that value already.

    The source of the pad and its amounts must be static, no amount may be negative, and the strides
    must be 1.

    Before: tensor.insert_slice (tensor.pad %a low[1] high[1] with 0.0) into dense<0.0>[2] [6] [1]
    After:  tensor.insert_slice %a into dense<0.0>[3] [4] [1]
    """
    pad = op.source.producer
    if not isinstance(pad, tensor.Pad) or not pad.source.type.is_static or op.dropped_dims:
        return None
    box = Box.of(op)
    amounts = static_shape([*pad.low, *pad.high])
    if any(each is None or each < 0 for each in amounts) or set(box.strides) != {1}:
        return None
    if (element := padding(pad)) is None or _held_in(op.dest, box) is not element:
        return None
    offsets = [fold(arith.AddI, *pair) for pair in zip(box.offsets, pad.low, strict=True)]
    if None in offsets:
        return None
    return revised(build, op, source=pad.source, offsets=offsets, sizes=pad.source.type.shape)


def _held_in(dest: Value, box: Box) -> Scalar | None:
    for _ in range(_MAX_EARLIER_INSERTIONS):
        earlier = dest.producer
        if not isinstance(earlier, tensor.InsertSlice) or not box.is_disjoint(Box.of(earlier)):
            break
        dest = earlier.dest
    return uniform(dest)
