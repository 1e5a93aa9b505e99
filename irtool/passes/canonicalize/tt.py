"""These are Triton's usual folds.

None of them makes a tile with a new layout, or moves a hint such as `tt.divisibility` to another
shape. So several leave an op alone if it carries a hint.
"""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_element, uniform_scalar
from irtool.dialects import arith, tt
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.traits import is_bare
from irtool.ir.types import TensorType, element_of
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import revised


def _integer(value: Value | None) -> int | None:
    """The number that `value` holds everywhere."""
    element = value and uniform_element(value)
    scalar = uniform_scalar(element) if element is not None else None
    return scalar.signed if isinstance(scalar, IntegerAttr) else None


def _lacks_layouts(*values: Value) -> bool:
    return all(isinstance(v.type, TensorType) and v.type.encoding is None for v in values)


@canonical
def drop_zero_offset(op: tt.AddPtr | tt.Advance, build: Builder) -> Outcome:
    """An `addptr` or `advance` by 0 is replaced by its pointer.

    Before: tt.addptr(%p, 0)
    After:  %p
    """
    return op.ptr if is_bare(op) and all(_integer(v) == 0 for v in op.operands[1:]) else None


@canonical
def fold_range_of_one(op: tt.MakeRange, build: Builder) -> Outcome:
    """A range with one element is a constant.

    Before: tt.make_range {start = 3, end = 4}
    After:  dense<3>
    """
    return number(build, op.start, op.result.type) if op.end == op.start + 1 else None


@canonical
def fold_uniform_tile(op: tt.Splat | tt.Rearrangement | tt.Trans, build: Builder) -> Outcome:
    """A splat of a constant is a constant, and a rearranged splat is a splat.

    Before: tt.broadcast(tt.splat %x : tensor<1x8xf32>) : tensor<4x8xf32>
    After:  tt.splat %x : tensor<4x8xf32>
    """
    type, source = op.result.type, op.source.producer
    if not (isinstance(type, TensorType) and type.is_static and is_bare(op)):
        return None
    if (scalar := uniform_scalar(op.source)) is not None and scalar.type is type.element:
        return build.insert(arith.Constant.of(DenseElementsAttr.splat(type, scalar)))
    if isinstance(source, tt.Splat) and not isinstance(op, tt.Splat):
        return build.insert(tt.Splat.build(source=source.source, result=type))
    return None


@canonical
def drop_unchanged_tile(
    op: tt.Broadcast | tt.Reshape | tt.Trans | tt.Bitcast | tt.FpToFp, build: Builder
) -> Outcome:
    """A broadcast, reshape, bitcast or `fp_to_fp` to the same type is removed.

    So is a transpose that keeps both the type and the order of the dimensions.

    Before: tt.reshape %x : tensor<4x8xf32> -> tensor<4x8xf32>
    After:  %x
    """
    moves = isinstance(op, tt.Trans) and list(op.order) != sorted(op.order)
    return op.source if op.source.type is op.result.type and is_bare(op) and not moves else None


@canonical
def rearrange_once(op: tt.Broadcast | tt.Reshape | tt.Trans, build: Builder) -> Outcome:
    """Two broadcasts, two reshapes or two transposes become one, if no tile has a layout.

    Before: tt.reshape(tt.reshape(%x) : tensor<32xf32>) : tensor<8x4xf32>
    After:  tt.reshape(%x) : tensor<8x4xf32>
    """
    inner = op.source.producer
    if inner is None or type(inner) is not type(op):
        return None
    if not _lacks_layouts(*inner.operands, op.source, op.result):
        return None
    if isinstance(op, tt.Trans) and isinstance(inner, tt.Trans):
        op.set_attr("order", I32_ARRAY.encode([inner.order[axis] for axis in op.order]))
    build.set_operand(op, 0, inner.operands[0])
    return True


@canonical
def reinterpret_once(op: tt.Bitcast, build: Builder) -> Outcome:
    """Two bitcasts become one, if all three types hold pointers or none does.

    Before: tt.bitcast(tt.bitcast(%x : f16 to i16) to bf16)
    After:  tt.bitcast(%x : f16 to bf16)
    """
    inner = op.source.producer
    if not isinstance(inner, tt.Bitcast):
        return None
    if len({tt.is_pointer(element_of(v.type)) for v in (inner.source, op.source, op.result)}) > 1:
        return None
    build.set_operand(op, 0, inner.source)
    return True


@canonical
def cancel_round_trip(op: tt.IntToPtr | tt.Unsplat, build: Builder) -> Outcome:
    """An `int_to_ptr` of a `ptr_to_int` cancels, and so does an `unsplat` of a `splat`.

    The result must have the original type.

    Before: tt.int_to_ptr(tt.ptr_to_int(%p))
    After:  %p
    """
    inner = op.source.producer
    if inner is None or not isinstance(inner, tt.PtrToInt | tt.Splat) or not is_bare(op):
        return None
    undoes = isinstance(inner, tt.Splat) == isinstance(op, tt.Unsplat)
    return inner.source if undoes and inner.source.type is op.result.type else None


@canonical
def split_joined(op: tt.Split, build: Builder) -> Outcome:
    """Splitting a `join` gives its operands back, if their types are the same as the results'.

    Before: tt.split(tt.join(%a, %b))
    After:  %a, %b
    """
    inner = op.source.producer
    fits = isinstance(inner, tt.Join) and inner.operand_types == op.result_types
    return inner.operands if inner and fits else None


@canonical
def join_halves(op: tt.Join, build: Builder) -> Outcome:
    """Joining both results of a `split`, in order, gives its operand back if the type is the same.

    Before: %a, %b = tt.split(%x); tt.join(%a, %b)
    After:  %x
    """
    inner = op.lhs.producer
    if not isinstance(inner, tt.Split) or tuple(inner.results) != op.operands:
        return None
    return inner.source if inner.source.type is op.result.type else None


@canonical
def fold_constant_mask(op: tt.Load | tt.Store, build: Builder) -> Outcome:
    """A load or store drops a mask that is true everywhere.

    If the mask is false everywhere, a store is erased, and a load that has an `other` operand is
    replaced by it.

    Before: tt.load(%p, true, %other), tt.load(%p, false, %other)
    After:  tt.load(%p), %other
    """
    if (mask := _integer(op.mask)) is None:
        return None
    if isinstance(op, tt.Store):
        if mask:
            build.set_operands(op, op.operands[:2])
        else:
            build.erase(op)
        return True
    if mask:
        return revised(build, op, mask=None, other=None)
    return op.other if op.other and op.other.type is op.result.type else None
