"""IREE's `hal` dialect. A buffer view is the tensor that it holds, and all work is done at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import hal
from irtool.dialects.iree_syntax import dynamic_count
from irtool.interp.arrays.bits import regrouped, sized
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_shape
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Value
from irtool.ir.types import TensorType, Type, element_of


def _shape(m: Machine, type: Type, dims: Sequence[Value]) -> list[int]:
    if not isinstance(type, TensorType) or dynamic_count(type) != len(dims):
        raise Unsupported(f"does not give the sizes of {type}")
    return m.shape(type, dims)


def _require_view(value: Value) -> None:
    if not isinstance(value.type, hal.BufferView):
        raise Unsupported(f"needs a buffer view in place of {value.type}")


@semantics(hal.Import)
def _import(m: Machine, op: hal.Import) -> Data:
    _require_view(op.source)
    view, given, type = m[op.source], element_of(op.encoding), op.result.type
    if op.offset is not None or view.array.dtype != dtype_of(given):
        raise Unsupported("reads a buffer view from an offset, or as another type")
    require_shape(view.shape, _shape(m, op.encoding, op.result_dims), "its buffer view")
    return regrouped(m, view, given, _shape(m, type, op.result_dims), element_of(type))


@semantics(hal.Export)
def _export(m: Machine, op: hal.Export) -> Data:
    _require_view(op.result)
    source, shape = sized(m, op.source, op.source_dims), _shape(m, op.encoding, op.source_dims)
    return regrouped(m, source, element_of(op.source.type), shape, element_of(op.encoding))


@semantics(hal.Alias)
def _alias(m: Machine, op: hal.Alias) -> Data:
    if not op.result.users:
        raise Unsupported("leaves a tensor in storage that the interpreter does not follow")
    return sized(m, op.source, op.source_dims)


@semantics(hal.Barrier)
def _barrier(m: Machine, op: hal.Barrier) -> list[Any]:
    return m.all(op.values)


@semantics(hal.Dim)
def _dim(m: Machine, op: hal.Dim) -> Data:
    shape = m[op.view].shape
    if op.index >= len(shape):
        raise Undefined(f"asks for dimension {op.index} of a value of rank {len(shape)}")
    return Data.index(shape[op.index])
