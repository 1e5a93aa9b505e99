"""The ops of the tt dialect that make tiles and change their shapes."""

from __future__ import annotations

from irtool.dialects import tt
from irtool.ir.core import Operation
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic import integers
from irtool.smt.logic.terms import NoProof
from irtool.smt.proof import ranked
from irtool.smt.values import Point, Scalar, Tensor, broadcast, reshaped, static_shape


def _shape(op: Operation) -> Point:
    type = ranked(op.results[0].type)
    if not type.is_static:
        raise NoProof(f"'{op.name}' has no encoding for {type}")
    return static_shape(type)


@encodes(tt.MakeRange)
def _range(e: Encoder, op: tt.MakeRange) -> Tensor:
    return Tensor(_shape(op), lambda at: Scalar(integers.wrap(at[0] + op.start, 32)))


@encodes(tt.Splat, tt.Broadcast)
def _broadcast(e: Encoder, op: Operation) -> Tensor:
    return broadcast(e[op.operands[0]], _shape(op))


@encodes(tt.ExpandDims, tt.Reshape)
def _reshape(e: Encoder, op: Operation) -> Tensor:
    if isinstance(op, tt.Reshape) and op.allow_reorder:
        raise NoProof(f"'{op.name}' may reorder its elements, and does not stay as it was")
    return reshaped(e[op.operands[0]], _shape(op))
