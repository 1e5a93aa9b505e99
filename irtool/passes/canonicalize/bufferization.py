"""These patterns remove round trips between tensors and buffers.

Unlike in mlir-opt, a `to_buffer` of a `to_tensor` stays. The first buffer may be written to in
between, and the tensor keeps its old elements.
"""

from __future__ import annotations

from irtool.dialects import bufferization, memref, tensor
from irtool.ir.core import Value
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.traits import constant_int
from irtool.ir.types import I1, TensorType
from irtool.passes.canonicalize import shaped  # noqa: F401 (registers patterns)
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import only_user, revised

_LOOK_BACK = 32
_Sharing = (
    DestinationStyle
    | tensor.Cast
    | tensor.CollapseShape
    | tensor.ExpandShape
    | tensor.ExtractSlice
    | tensor.Reshape
)


def _tensor_in(buffer: Value) -> Value | None:
    """The tensor that `buffer` holds for good, given that one of its users only reads it."""
    op = buffer.producer
    if isinstance(op, bufferization.ToBuffer) and (op.read_only or only_user(buffer)):
        return None if _lives_in_memref(op.tensor) else op.tensor
    return None


def _lives_in_memref(value: Value) -> bool:
    """Whether its buffer may be a memref of the program, and so show the writes to that."""
    for _ in range(_LOOK_BACK):
        op = value.producer
        if op is None or not isinstance(op, _Sharing):
            return isinstance(op, bufferization.ToTensor)
        value = op.inits[value.index] if isinstance(op, DestinationStyle) else op.operands[0]
    return True


@canonical
def drop_round_trip(op: bufferization.ToTensor, build: Builder) -> Outcome:
    """A `to_tensor` of a `to_buffer` is the original tensor.

    The buffer must be `read_only` or have no other user. The tensor must not come from a
    `to_tensor`, because the buffer may then be that memref and show the writes to it.

    Before: bufferization.to_tensor(bufferization.to_buffer(%t))
    After:  %t
    """
    held = _tensor_in(op.buffer)
    return held if held is not None and held.type is op.result.type else None


@canonical
def load_from_tensor(op: memref.Load, build: Builder) -> Outcome:
    """A load from a `to_buffer` reads the tensor instead.

    The conditions are those of `drop-round-trip`.

    Before: memref.load bufferization.to_buffer(%t)[%i]
    After:  tensor.extract %t[%i]
    """
    held = _tensor_in(op.memref)
    if held is None or not isinstance(held.type, TensorType):
        return None
    return tensor.Extract.build(tensor=held, indices=op.indices)


@canonical
def drop_false_conditions(op: bufferization.Dealloc, build: Builder) -> Outcome:
    """A `dealloc` drops each memref whose condition is false.

    If none is left, the op is removed and all its results are false.

    Before: bufferization.dealloc (%a, %b) if (false, %c)
    After:  bufferization.dealloc (%b) if (%c)
    """
    pairs = zip(op.memrefs, op.conditions, strict=True)
    owned = [pair for pair in pairs if constant_int(pair[1]) != 0]
    if not owned:
        false = number(build, 0, I1)
        return false and [false] * len(op.results)
    if len(owned) == len(op.memrefs):
        return None
    memrefs, conditions = zip(*owned, strict=True)
    return revised(build, op, memrefs=memrefs, conditions=conditions)
