"""How element types lie in NumPy arrays, and exact conversions between them.

An i1 is a bool. Any other integer is sign-extended into the smallest dtype that holds it, whatever
its signedness, and is a Python int beyond 64 bits.

# Numbers

Integers wrap at their exact width, which may be from 1 to 4,096 bits. An `index` has 64 bits,
unless the module's data layout says otherwise.

Floats are rounded after each op. They are rounded to nearest, unless `arith.truncf` names another
mode. The types that run are f64, f32, f16, bf16 and the f8, f6 and f4 types. A `math` function is
computed in f64 and rounded once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.lib.stride_tricks import as_strided

from irtool.dialects.llvm.types import Pointer
from irtool.dialects.tt.pointers import is_pointer
from irtool.interp.faults import Undefined, Unsupported
from irtool.ir.types import F32, F64, INDEX, ComplexType, FloatType, IntegerType, Type, bit_width

Array: TypeAlias = Any
"""An ndarray of any dtype, or the NumPy scalar that stands for one of rank 0."""
DType: TypeAlias = np.dtype[Any]

_FLOATS = {
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "bf16": ml_dtypes.bfloat16,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}
_OTHERS: dict[Type, type] = {ComplexType(F32): np.complex64, ComplexType(F64): np.complex128}
_MAX_WIDTH = 4096


def is_integer(type: Type) -> bool:
    return isinstance(type, IntegerType) or type is INDEX


def is_unsigned(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.sign == "u"


def holds_floats(array: Array) -> bool:
    """Complex numbers count too."""
    return array.dtype.kind not in "biuO"


def dtype_of(element: Type) -> DType:
    return _container("i", bit_width(INDEX)) if element is INDEX else _fixed_dtype(element)


@cache
def _fixed_dtype(element: Type) -> DType:
    if is_pointer(element) or isinstance(element, Pointer):
        return np.dtype(np.int64)
    if is_integer(element) and 0 < bit_width(element) <= _MAX_WIDTH:
        return np.dtype(bool) if bit_width(element) == 1 else _container("i", bit_width(element))
    known = _FLOATS.get(element.name) if isinstance(element, FloatType) else _OTHERS.get(element)
    if known is None:
        raise Unsupported(f"needs values of type {element}, which the interpreter does not have")
    return np.dtype(known)


@cache
def _container(kind: str, width: int) -> DType:
    size = next((size for size in (1, 2, 4, 8) if width <= 8 * size), None)
    return np.dtype(f"{kind}{size}" if size else object)


def as_index(numbers: Array) -> Array:
    """Sizes or positions as an index stores them. The program is undefined if one does not fit."""
    width = bit_width(INDEX)
    if width < 64 and not np.all((numbers >= -(1 << width - 1)) & (numbers < 1 << width - 1)):
        raise Undefined(f"has a size or position that an index of {width} bits cannot hold")
    return _container("i", width).type(numbers)


def restrided(array: Array, shape: Sequence[int], strides: Sequence[int]) -> Array:
    """A view from the first element of `array`, with strides in bytes. No bounds are checked."""
    if array.dtype.isbuiltin == 1:
        return as_strided(array, shape, strides)
    # as_strided goes through the array interface, which cannot name the types of ml_dtypes.
    return as_strided(array.view(f"u{array.itemsize}"), shape, strides).view(array.dtype)


def signed(array: Array, width: int) -> Array:
    """Stored integers as signed numbers."""
    return -array.astype(np.int8) if width == 1 else array


def unsigned(array: Array, width: int) -> Array:
    """Stored integers as unsigned numbers."""
    dtype = _container("u", width)
    if width == 8 * dtype.itemsize and width <= 64:
        return array.astype(dtype)
    return np.asarray(array.astype(dtype) & (1 << width) - 1, dtype)


def widened(array: Array, width: int) -> Array:
    """Integers in a dtype in which a product of two cannot overflow."""
    return np.asarray(array).astype(np.int64 if width < 32 else object)


def wrap(numbers: Array, width: int) -> Array:
    """The low `width` bits of integers of any dtype, as they are stored."""
    dtype = _container("i", width)
    if not isinstance(numbers, np.ndarray | np.generic):
        numbers = np.asarray(numbers, object)
    if numbers.dtype == object or width > 64:
        half = 1 << width - 1
        low = (np.asarray(numbers).astype(object) + half & 2 * half - 1) - half
        numbers = np.asarray(low, dtype)
    elif numbers.dtype != dtype:
        numbers = numbers.astype(dtype)
    if width == 1:
        return numbers & 1 != 0
    spare = 8 * dtype.itemsize - width
    return numbers << spare >> spare if spare > 0 else numbers


def to_bits(array: Array, element: Type) -> Array:
    """The bit patterns of integers or floats, as unsigned numbers."""
    if is_integer(element):
        return unsigned(array, bit_width(element))
    return array.view(f"u{array.dtype.itemsize}")


def from_bits(bits: Array, element: Type) -> Array:
    if is_integer(element):
        return wrap(bits, bit_width(element))
    dtype = dtype_of(element)
    return np.asarray(bits).astype(f"u{dtype.itemsize}").view(dtype)


def float_info(dtype: DType) -> Any:
    describe: Callable[[DType], Any] = ml_dtypes.finfo
    return describe(dtype)


def as_double(array: Array) -> Array:
    return array.astype(np.float64)


def round_to(floats: Array, dtype: DType) -> Array:
    """Floats rounded once, to nearest and ties to even."""
    if dtype.type in (np.float16, np.float32, np.float64):
        return floats.astype(dtype)
    # ml_dtypes converts through f32. Rounding to odd on the way keeps that from rounding twice.
    single = floats.astype(np.float32)
    if floats.dtype == np.float64:
        single = round_to_odd(single, floats - single)
    return single.astype(dtype)


def round_to_odd(nearest: Array, error: Array) -> Array:
    """Of the two floats around `nearest + error`, the one whose last bit is set."""
    nearest = np.asarray(nearest)
    is_even = nearest.view(f"u{nearest.itemsize}") & 1 == 0
    other = np.nextafter(nearest, np.copysign(np.inf, error).astype(nearest.dtype))
    return np.where(is_even & np.isfinite(nearest) & (np.abs(error) > 0), other, nearest)


def integer_to_float(numbers: Array, dtype: DType) -> Array:
    """Signed or unsigned numbers, rounded once."""
    if numbers.dtype != object and dtype.type in (np.float32, np.float64):
        return numbers.astype(dtype)
    if numbers.dtype.itemsize < 8:
        return round_to(as_double(numbers), dtype)
    exact: Array = np.asarray(numbers).astype(object)
    if np.any(abs(exact) >> 1023):
        raise Unsupported("converts an integer beyond the range of f64")
    nearest = as_double(exact)
    if dtype == np.float64:
        return nearest
    error = np.asarray(exact - whole_numbers(nearest), np.float64)
    return round_to(round_to_odd(nearest, error), dtype)


def whole_numbers(floats: Array) -> Array:
    """Finite doubles, cut toward zero, as Python ints."""
    return np.asarray(np.frompyfunc(int, 1, 1)(floats), object)
