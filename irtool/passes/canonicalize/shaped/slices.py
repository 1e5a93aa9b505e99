"""Slices of tensors and subviews of memrefs."""

from __future__ import annotations

from typing import Any

from irtool.dialects import memref, tensor
from irtool.dialects.memref.layouts import subview_type
from irtool.ir.core import Value
from irtool.ir.types import Type
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, only_user, revised, strip_cast
from irtool.transforms.slices import Box

Extraction = tensor.ExtractSlice | memref.Subview


def part_type(op: Extraction, source: Value[Any], box: Box) -> Type | None:
    if isinstance(op, memref.Subview):
        return subview_type(source.type, *box)
    return op.result.type.with_shape(box.shape)


@canonical
def drop_whole_slice(op: Extraction, build: Builder) -> Outcome:
    """A slice or subview that covers its whole source and keeps its rank is replaced by the source.

    Before: tensor.extract_slice %t[0] [8] [1] : tensor<8xf32> to tensor<8xf32>
    After:  %t
    """
    source, type = op.operands[0], op.part_type
    if type.rank != op.whole_type.rank or not Box.of(op).covers(source):
        return None
    return cast_to(build, source, type)


@canonical
def sharpen_slice(op: Extraction, build: Builder) -> Outcome:
    """A slice or subview makes its constant operands static, and skips a cast that hides sizes.

    It drops the same dimensions as before, though more of them may now have the size 1.

    Before: tensor.extract_slice %t[%c2] [%c4] [1] to tensor<?xf32>
    After:  tensor.cast(tensor.extract_slice %t[2] [4] [1] to tensor<?xf32>)
    """
    source = strip_cast(op.operands[0])
    if source is op.operands[0] and len(op.operands) == 1:
        return None
    given = Box.of(op)
    box = given.with_constants()
    if source is op.operands[0] and box == given:
        return None
    type = part_type(op, source, box)
    return None if type is None else revised(build, op, source=source, result=type, **box.fields)


@canonical
def merge_slices(op: Extraction, build: Builder) -> Outcome:
    """A slice of a slice becomes one slice, and the same holds for subviews.

    The inner one must have no other user, and the merge must need no arithmetic at run time.

    Before: tensor.extract_slice (tensor.extract_slice %t[2] [8] [1])[1] [4] [1]
    After:  tensor.extract_slice %t[3] [4] [1]
    """
    inner = op.operands[0].producer
    if not isinstance(inner, Extraction) or not only_user(op.operands[0]):
        return None
    box, source = Box.of(inner).compose(Box.of(op)), inner.operands[0]
    if box is None or part_type(op, source, box) is not op.part_type:
        return None
    return revised(build, op, source=source, **box.fields)
