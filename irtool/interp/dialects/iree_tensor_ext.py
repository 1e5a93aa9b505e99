"""IREE's `iree_tensor_ext` dialect."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from irtool.dialects import iree_tensor_ext as ext
from irtool.dialects.iree_syntax import DispatchTensor, KeepsBits, KeepsTensor
from irtool.dialects.shaped.rules import static_shape
from irtool.dialects.shaped.slices import find_dropped
from irtool.interp.arrays.bits import regrouped, sized
from irtool.interp.arrays.slices import Window, require_window_inside
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_shape
from irtool.ir.core import Value
from irtool.ir.types import TensorType, Type


@dataclass
class Binding:
    """The storage of an operand or a result of a dispatch, which may see it as another type."""

    data: Data
    element: Type


@semantics(KeepsTensor)
def _keep(m: Machine, op: KeepsTensor) -> Data:
    return sized(m, op.source, op.source_dims)


@semantics(KeepsBits)
def _regroup(m: Machine, op: KeepsBits) -> Data:
    source, type = sized(m, op.source, op.source_dims), op.result.type
    return regrouped(m, source, op.source.type.element, m.shape(type, op.result_dims), type.element)


def _contents(m: Machine, value: Value, dims: Sequence[Value], element: Type) -> Data:
    binding, type = m[value], value.type
    tensor = type.tensor if isinstance(type, DispatchTensor) else None
    if not isinstance(tensor, TensorType) or tensor.element is not element:
        raise Unsupported(f"cannot reach elements of type {element} in {type}")
    return regrouped(m, binding.data, binding.element, m.shape(tensor, dims), element)


def _window(m: Machine, op: ext.Load | ext.Store, whole: Data, part: TensorType) -> Window:
    lists = [m.numbers(each) for each in (op.offsets, op.sizes, op.strides)]
    if any(len(each) != len(whole.shape) for each in lists):
        raise Unsupported("needs an offset, a size and a stride for each dimension")
    static = static_shape(op.sizes)
    dropped = find_dropped(static, static, part.shape) if part.rank < len(static) else ()
    window = Window(lists[0], lists[1], lists[2], dropped or ())
    require_window_inside(window, whole.shape)
    require_fit(window.kept(window.sizes), part, "the slice")
    return window


@semantics(ext.Load)
def _load(m: Machine, op: ext.Load) -> Data:
    whole = _contents(m, op.source, op.source_dims, op.result.type.element)
    window = _window(m, op, whole, op.result.type)
    return whole[window.selection()].reshaped(window.kept(window.sizes))


@semantics(ext.Store)
def _store(m: Machine, op: ext.Store) -> None:
    part, type, binding = m[op.value], op.value.type, m[op.target]
    whole = _contents(m, op.target, op.target_dims, type.element)
    if isinstance(op.target.type, DispatchTensor) and op.target.type.access == "readonly":
        raise Undefined("writes to a tensor that is read-only")
    window = _window(m, op, whole, type)
    require_shape(part.shape, window.kept(window.sizes), "its value")
    binding.data = whole.updated(window.selection(), part.reshaped(window.sizes))
    binding.element = type.element


@semantics(ext.WorkloadOrdinal, lanewise=True)
def _ordinal(m: Machine, op: ext.WorkloadOrdinal) -> Any:
    return m[op.value]
