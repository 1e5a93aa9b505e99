"""The patterns of the bufferization dialect.

`to_buffer` of `to_tensor` stays: the tensor keeps its elements when the first buffer is written to.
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
    held = _tensor_in(op.buffer)
    return held if held is not None and held.type is op.result.type else None


@canonical
def load_from_tensor(op: memref.Load, build: Builder) -> Outcome:
    held = _tensor_in(op.memref)
    if held is None or not isinstance(held.type, TensorType):
        return None
    return tensor.Extract.build(tensor=held, indices=op.indices)


@canonical
def drop_false_conditions(op: bufferization.Dealloc, build: Builder) -> Outcome:
    """A memref whose condition is false is not freed, and hands no ownership on."""
    pairs = zip(op.memrefs, op.conditions, strict=True)
    owned = [pair for pair in pairs if constant_int(pair[1]) != 0]
    if not owned:
        false = number(build, 0, I1)
        return false and [false] * len(op.results)
    if len(owned) == len(op.memrefs):
        return None
    memrefs, conditions = zip(*owned, strict=True)
    return revised(build, op, memrefs=memrefs, conditions=conditions)
