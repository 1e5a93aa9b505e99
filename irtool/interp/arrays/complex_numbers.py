"""Complex numbers as their real and imaginary parts. Any other number is its own only part."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of
from irtool.ir.types import ComplexType, Type


def parts_of(type: Type, data: Data) -> list[Data]:
    if not isinstance(type, ComplexType):
        return [data]
    return [Data(part(data.array), data.undefined) for part in (np.real, np.imag)]


def from_parts(m: Machine, type: Type, parts: Sequence[Data]) -> Data:
    if not isinstance(type, ComplexType):
        return parts[0]
    real, imag = parts
    shape, dtype = np.broadcast_shapes(real.shape, imag.shape), dtype_of(type)
    m.reserve(shape, dtype)
    array = np.empty(shape, dtype)
    array.real, array.imag = real.array, imag.array
    return Data.marked(array, real.undefined, imag.undefined)
