"""Runs an op whose meaning is a plugin's function of plain NumPy arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data, require_fit
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array, dtype_of, is_integer, wrap
from irtool.ir.core import Operation
from irtool.ir.types import MemRefType, ShapedType, Type, bit_width, element_of
from irtool.ir.unknown import UNKNOWN_TYPE


def run_on_arrays(function: Callable[..., Any], m: Machine, op: Operation) -> list[Data]:
    operands = m.all(op.operands)
    if not all(isinstance(each, Data | Buffer) for each in operands):
        raise Unsupported("has an operand for which no array can stand")
    before = [each.read() if isinstance(each, Buffer) else each for each in operands]
    arrays = [_array_of(data) for data in before]
    returned = function(op, *arrays)
    for operand, old, array in zip(operands, before, arrays, strict=True):
        if isinstance(operand, Buffer) and _bits(new := _data_of(array)) != _bits(old):
            operand.write(new)
    results = returned if isinstance(returned, tuple) else () if returned is None else (returned,)
    if len(results) != len(op.results):
        counts = f"{len(op.results)} results, but its meaning gave {len(results)}"
        raise Unsupported(f"has {counts}")
    return [_result(m, *pair) for pair in zip(results, op.result_types, strict=True)]


def _array_of(data: Data) -> Array:
    if data.undefined is None:
        return np.array(data.array)
    return np.ma.array(data.array, mask=data.undefined, copy=True)


def _data_of(array: Array) -> Data:
    return Data.marked(np.asarray(array), np.ma.getmaskarray(array))


def _bits(data: Data) -> tuple[bytes, bytes]:
    return data.array.tobytes(), data.mask.tobytes()


def _result(m: Machine, given: Any, type: Type) -> Data:
    if isinstance(type, MemRefType):
        raise Unsupported("gives a memref, for which no array can stand")
    data = _data_of(given)
    array = data.array
    if type is not UNKNOWN_TYPE:
        element = element_of(type)
        is_whole = is_integer(element)
        array = wrap(array, bit_width(element)) if is_whole else array.astype(dtype_of(element))
        if array.shape and not isinstance(type, ShapedType):
            raise Unsupported(f"gives {type}, but its meaning gave the shape {list(array.shape)}")
        require_fit(array.shape, type)
    m.reserve(array.shape, array.dtype)
    return Data(array, data.undefined)
