"""The ops of the vector dialect that the others decompose into, and two that need no lanes."""

from __future__ import annotations

from irtool.dialects import vector
from irtool.smt.dialects.tensor import encode_from_elements
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import integer
from irtool.smt.proof import ranked
from irtool.smt.values import Scalar, Tensor, broadcast, reshaped, static_shape, unflattened

encodes(vector.FromElements)(encode_from_elements)


@encodes(vector.ToElements)
def _to_elements(e: Encoder, op: vector.ToElements) -> list[Scalar]:
    source: Tensor = e[op.source]
    return [source.at(unflattened(integer(n), source.shape)) for n in range(len(op.results))]


@encodes(vector.Broadcast)
def _broadcast(e: Encoder, op: vector.Broadcast) -> Tensor:
    return broadcast(e[op.source], static_shape(ranked(op.result.type)))


@encodes(vector.ShapeCast)
def _shape_cast(e: Encoder, op: vector.ShapeCast) -> Tensor:
    return reshaped(e[op.source], static_shape(ranked(op.result.type)))
