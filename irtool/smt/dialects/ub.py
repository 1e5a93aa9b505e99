"""The ub dialect."""

from __future__ import annotations

from irtool.dialects import ub
from irtool.ir.types import MemRefType, ShapedType
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import NoProof
from irtool.smt.proof import ranked
from irtool.smt.values import Scalar, Tensor, poison, splat, static_shape


@encodes(ub.Poison)
def _poison(e: Encoder, op: ub.Poison) -> Scalar | Tensor:
    type = op.result.type
    if not isinstance(type, ShapedType):
        return poison(type)
    if isinstance(type, MemRefType) or not ranked(type).is_static:
        raise NoProof(f"poison of type {type} has no encoding")
    return splat(static_shape(ranked(type)), poison(type.element))
