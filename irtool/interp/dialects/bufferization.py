"""The bufferization dialect. Going between a tensor and a memref copies."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import bufferization
from irtool.interp.dialects.memref import do_nothing, free
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Unsupported
from irtool.interp.layouts import holding
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.tensor_buffers import tensor_buffers
from irtool.interp.values.data import Data, require_shape
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import dtype_of
from irtool.ir.types import ShapedType, TensorType

semantics(bufferization.DeallocTensor)(do_nothing)


@semantics(bufferization.AllocTensor)
def _allocate(m: Machine, op: bufferization.AllocTensor) -> Any:
    if op.copy is not None:
        return m[op.copy]
    if not isinstance(op.result.type, TensorType):
        raise Unsupported("makes a tensor whose rank is not known")
    shape = m.shape(op.result.type, op.dynamic_sizes)
    reserve_result(m, op, shape)
    return Data.blank(shape, dtype_of(op.result.type.element))


@semantics(bufferization.ToBuffer)
def _to_buffer(m: Machine, op: bufferization.ToBuffer) -> Buffer:
    if not isinstance(op.result.type, ShapedType):
        raise Unsupported("makes a buffer that is not a memref")
    buffer = holding(m, op.result.type, m[op.tensor], "tensor")
    buffer.allocation.read_only = op.read_only
    tensor_buffers(m).link(m, op, buffer.allocation)
    return buffer


@semantics(bufferization.ToTensor)
def _to_tensor(m: Machine, op: bufferization.ToTensor) -> Any:
    buffer = m[op.buffer]
    reserve_result(m, op, buffer.shape)
    buffer.allocation.is_scratch |= op.writable
    tensor_buffers(m).note(op, buffer.allocation)
    return buffer.read()


@semantics(bufferization.MaterializeInDestination)
def _materialize(m: Machine, op: bufferization.MaterializeInDestination) -> Any:
    source, dest = m[op.source], m[op.dest]
    require_shape(source.shape, dest.shape, "its source")
    if isinstance(dest, Buffer):
        m.reserve(dest.shape, dest.dtype)
        dest.write(source)
        dest.allocation.is_scratch &= source.array.nbytes < dest.allocation.elements.nbytes
    return source


@semantics(bufferization.Clone)
def _clone(m: Machine, op: bufferization.Clone) -> Buffer:
    return holding(m, op.result.type, m[op.source].read(), "heap")


@semantics(bufferization.Dealloc)
def _deallocate(m: Machine, op: bufferization.Dealloc) -> list[Data]:
    pairs = zip(m.all(op.memrefs), op.conditions, strict=True)
    owned = {buffer.allocation: buffer for buffer, flag in pairs if m.number(flag, "a condition")}
    retained = [buffer.allocation for buffer in m.all(op.retained)]
    for allocation, buffer in owned.items():
        if allocation not in retained:
            free(buffer)
    return [Data(np.bool_(allocation in owned)) for allocation in retained]
