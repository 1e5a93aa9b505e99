"""Slices, updates of a slice, and concatenation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from irtool.dialects.stablehlo import slicing
from irtool.interp.dialects.stablehlo.sizes import checked, listed, reserve_results
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined


@semantics(slicing.Slice, slicing.RealDynamicSlice)
def _slice(m: Machine, op: slicing.Slice | slicing.RealDynamicSlice) -> Data:
    source: Data = m[op.source]
    if isinstance(op, slicing.Slice):
        ranges = [op.starts, op.limits, op.strides]
    else:
        ranges = [listed(m, value) for value in op.operands[1:]]
    reserve_result(m, op, checked(slicing.sliced, source.shape, *ranges))
    return source[(*map(slice, *ranges), ...)]


def _clamped_box(
    m: Machine, op: slicing.DynamicSlice | slicing.DynamicUpdateSlice, sizes: Sequence[int]
) -> Any:
    reserve_results(m, op)
    box = []
    for value, size, limit in zip(op.starts, sizes, m[op.source].shape, strict=True):
        start = min(max(listed(m, value), 0), limit - size)
        box.append(slice(start, start + size))
    return (*box, ...)


@semantics(slicing.DynamicSlice)
def _dynamic_slice(m: Machine, op: slicing.DynamicSlice) -> Data:
    source: Data = m[op.source]
    return source[_clamped_box(m, op, op.sizes)]


@semantics(slicing.DynamicUpdateSlice)
def _update_slice(m: Machine, op: slicing.DynamicUpdateSlice) -> Data:
    source: Data = m[op.source]
    return source.updated(_clamped_box(m, op, m[op.update].shape), m[op.update])


@semantics(slicing.Concatenate)
def _concatenate(m: Machine, op: slicing.Concatenate) -> Data:
    reserve_results(m, op)
    return joined(lambda parts: np.concatenate(parts, op.dimension), m.all(op.inputs))
