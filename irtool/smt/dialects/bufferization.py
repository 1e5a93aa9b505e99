"""The bufferization dialect. Going between a tensor and a memref copies."""

from __future__ import annotations

from typing import Any

from irtool.dialects import bufferization
from irtool.smt import buffers
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import NoProof, integer
from irtool.smt.memory import Memref
from irtool.smt.proof import ranked
from irtool.smt.values import Tensor, has_type, poison, splat


@encodes(bufferization.AllocTensor)
def _allocate(e: Encoder, op: bufferization.AllocTensor) -> Any:
    if op.copy is not None:
        return e[op.copy]
    type, given = ranked(op.result.type), iter(e.numbers(op.dynamic_sizes))
    sizes = [next(given) if size is None else integer(size) for size in type.shape]
    return splat(e.shape(sizes, type), poison(type.element))


@encodes(bufferization.ToBuffer)
def _to_buffer(e: Encoder, op: bufferization.ToBuffer) -> Memref:
    e.proof.promises.add(("tensor", e.is_original))
    e.require(has_type(e[op.tensor].shape, op.result.type))
    return buffers.allocate(e, op.result.type, e[op.tensor], "tensor")


@encodes(bufferization.ToTensor)
def _to_tensor(e: Encoder, op: bufferization.ToTensor) -> Tensor:
    source: Memref = e[op.buffer]
    if source.buffer.owner != "tensor":
        e.proof.promises.add((buffers.BORROWED, e.is_original))
    if source.buffer.is_shared and (op.restrict or op.writable):
        promise = source.buffer, op.restrict, op.writable
        if e.is_original:
            e.proof.promises.add(promise)
        elif promise not in e.proof.promises:
            raise NoProof(f"'{op.name}' promises more about its memory than the original does")
    e.require(has_type(source.shape, op.result.type))
    return buffers.read(e, source)


@encodes(bufferization.Clone)
def _clone(e: Encoder, op: bufferization.Clone) -> Memref:
    e.require(has_type(e[op.source].shape, op.result.type))
    return buffers.allocate(e, op.result.type, buffers.read(e, e[op.source]), "heap")
