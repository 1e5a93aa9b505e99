"""Pads. A negative amount crops, so nothing here takes an unknown amount to be positive.

No pattern makes a static negative amount, which LLVM 22 lowers wrongly and LLVM 24 refuses.
"""

from __future__ import annotations

from irtool.dialects import arith, tensor
from irtool.dialects.shaped.rules import static_shape, total
from irtool.ir.effects import is_effect_free
from irtool.ir.fields import DYNAMIC
from irtool.passes.canonicalize.tensor.contents import padding
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, meet, revised, strip_cast
from irtool.transforms.index import fold, with_constants


@canonical
def drop_idle_pad(op: tensor.Pad, build: Builder) -> Outcome:
    """A pad that adds and crops nothing is removed, unless it is marked `nofold`.

    It is not enough that the type stays the same, because a pad may crop one end and grow the
    other.

    Before: tensor.pad %t low[0] high[0]
    After:  %t
    """
    source, type = op.source, op.result.type
    for low, high, before, after in zip(
        op.low, op.high, source.type.shape, type.shape, strict=True
    ):
        keeps_size = before is not None and before == after
        if not (low == high == 0 or (keeps_size and (0 in (low, high) or low is high))):
            return None
    return None if op.nofold or not is_effect_free(op) else cast_to(build, source, type)


@canonical
def sharpen_pad(op: tensor.Pad, build: Builder) -> Outcome:
    """A pad makes its constant amounts static, and skips a cast that only hides sizes.

    A negative amount stays an operand.

    Before: tensor.pad %t low[%c1] high[%c2] : tensor<4xf32> to tensor<?xf32>
    After:  tensor.cast(tensor.pad %t low[1] high[2] : tensor<7xf32> to tensor<?xf32>)
    """
    source, low, high = strip_cast(op.source), with_constants(op.low, 0), with_constants(op.high, 0)
    if (source, low, high) == (op.source, op.low, op.high):
        return None
    terms = zip(source.type.shape, static_shape(low), static_shape(high), strict=True)
    shape = meet(op.result.type.shape, tuple(map(total, terms)))
    if any(size is not None and not 0 <= size < -DYNAMIC for size in shape):
        return None
    type = op.result.type.with_shape(shape)
    return revised(build, op, source=source, low=low, high=high, result=type)


@canonical
def merge_growing_pads(op: tensor.Pad, build: Builder) -> Outcome:
    """Two pads whose padding values have the same bits become one, whose amounts are the sums.

    Neither may be marked `nofold`, and the sums must need no arithmetic at run time. The amounts of
    the inner pad must be static and not negative, because what it crops does not come back.
    `--merge-pads` handles the harder cases.

    Before: tensor.pad (tensor.pad %t low[1] high[0] with %v) low[2] high[3] with %v
    After:  tensor.pad %t low[3] high[3] with %v
    """
    inner = op.source.producer
    if not isinstance(inner, tensor.Pad):
        return None
    if any(each is None or each < 0 for each in static_shape([*inner.low, *inner.high])):
        return None
    if (element := padding(op)) is None or padding(inner) is not element:
        return None
    low = [fold(arith.AddI, *pair) for pair in zip(inner.low, op.low, strict=True)]
    high = [fold(arith.AddI, *pair) for pair in zip(inner.high, op.high, strict=True)]
    if any(each is None or (isinstance(each, int) and each < 0) for each in low + high):
        return None
    return revised(build, op, source=inner.source, low=low, high=high)
