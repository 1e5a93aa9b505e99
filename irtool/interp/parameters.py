"""A function's arguments: the arrays that stand for them, and the values made of those.

# Arrays

The array for an argument may have any dtype whose values fit. Floats are rounded, and an integer
may be given as signed or unsigned. A scalar has rank 0. The array for a memref of vectors has the
vector's dimensions at its end.

An `.npz` file does not record the types of `ml_dtypes`, such as bfloat16, so it must hold those
values as float32 or int8. `irtool.evaluate` does take arrays of those types. `--outputs` saves
bf16 and the f8 types as float32, and integers of more than 64 bits as decimal strings.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from irtool.dialects import llvm
from irtool.dialects.tt import TensorDesc, is_pointer, pointee_of, shape_of
from irtool.interp.faults import Unsupported
from irtool.interp.kernels import ONE_PROGRAM
from irtool.interp.layouts import holding
from irtool.interp.machine import Machine
from irtool.interp.options import Grid
from irtool.interp.overlaps import OVERLAPS, Overlap, overlapping, read_overlaps
from irtool.interp.pointers import descriptor_of, pointer_to
from irtool.interp.values.data import MAX_RANK, Data, require_rank
from irtool.interp.values.numerics import (
    Array,
    dtype_of,
    integer_to_float,
    is_integer,
    is_unsigned,
    round_to,
    unsigned,
    wrap,
)
from irtool.interp.values.vector_memory import as_numbers
from irtool.ir.diagnostics import IRError
from irtool.ir.types import (
    ComplexType,
    MemRefType,
    RankedType,
    Shape,
    ShapedType,
    Type,
    UnrankedMemRefType,
    VectorType,
    bit_width,
    element_of,
)

MEMREFS = (MemRefType, UnrankedMemRefType)
_SEED = "seed"
_GRID = "grid"


class Parameter(NamedTuple):
    """The arrays that may stand for a value. A tensor and its memref form have the same."""

    element: Type
    shape: Shape | None
    """None for any rank."""
    is_scalar: bool
    is_pointer: bool = False
    """The array is the memory that it points to."""

    @classmethod
    def of(cls, type: Type) -> Parameter:
        if is_pointer(element_of(type)):
            pointee = pointee_of(type)
            if pointee is None or is_pointer(pointee) or not is_pointer(type):
                raise Unsupported(f"needs a value of type {type}, for which no array can stand")
            return cls.of(pointee)._replace(shape=None, is_scalar=False, is_pointer=True)
        if isinstance(type, TensorDesc):
            return cls.of(type.block)._replace(shape=(None,) * type.block.rank)
        if isinstance(element_of(type), llvm.types.Pointer):
            raise Unsupported(f"needs a value of type {type}, for which no array can stand")
        type = as_numbers(type)
        dtype_of(element_of(type))
        if isinstance(type, RankedType):
            require_rank(type.rank)
        if isinstance(type, VectorType) and type.scalable:
            raise Unsupported(f"needs a value of type {type}, whose size is not known")
        if isinstance(type, ShapedType):
            return cls(type.element, type.shape if isinstance(type, RankedType) else None, False)
        return cls(type, (), True)

    def meet(self, other: Parameter) -> Parameter | None:
        """The arrays that may stand for both."""
        if (self.element, self.is_scalar) != (other.element, other.is_scalar):
            return None
        if self.shape is None or other.shape is None:
            return other if self.shape is None else self
        pairs = list(zip(self.shape, other.shape, strict=False))
        if len(self.shape) != len(other.shape) or any(len({*p} - {None}) > 1 for p in pairs):
            return None
        return self._replace(shape=tuple(b if a is None else a for a, b in pairs))


class Inputs(NamedTuple):
    arrays: Sequence[Array]
    seed: int = 0
    """Decides the strides that a type leaves open, and what declarations stand for."""
    grid: Grid = ONE_PROGRAM
    overlaps: Sequence[Overlap] = ()

    def with_arrays(self, changed: Mapping[int, Array]) -> Inputs:
        """A copy in which the arguments at these positions have other values."""
        return self._replace(arrays=[changed.get(n, old) for n, old in enumerate(self.arrays)])

    def bind(self, m: Machine, types: Sequence[Type]) -> list[Any]:
        """Each memref and pointer gets its own memory, unless `overlaps` names it."""
        args: list[Any] = [Data(each if each.dtype == object else each[()]) for each in self.arrays]
        buffers = {}
        for number, (type, array) in enumerate(zip(types, self.arrays, strict=True)):
            if isinstance(type, MEMREFS):
                buffers[number] = holding(m, type, Data(array), "caller", gap=self.seed % 3)
            elif is_pointer(type) or isinstance(type, TensorDesc):
                buffers[number] = m.allocate(array.shape, Parameter.of(type).element, "caller")
                buffers[number].write(Data(array))
        for number, buffer in overlapping(m, buffers, self.overlaps).items():
            buffer.allocation.was_written = False
            if isinstance(type := types[number], TensorDesc):
                args[number] = descriptor_of(m, number, buffer, shape_of(type.block))
            else:
                args[number] = pointer_to(m, number, buffer) if is_pointer(type) else buffer
        return args

    def named(self, parameters: Sequence[Parameter]) -> dict[str, Array]:
        pairs = enumerate(zip(self.arrays, parameters, strict=True))
        arrays = {f"in{n}": portable(array, each.element) for n, (array, each) in pairs}
        if self.grid != ONE_PROGRAM:
            arrays[_GRID] = np.array(self.grid)
        if self.overlaps:
            arrays[OVERLAPS] = np.array(self.overlaps)
        return {**arrays, _SEED: np.asarray(self.seed)}

    @classmethod
    def read(
        cls, named: Mapping[str, Array], parameters: Sequence[Parameter], grid: Grid | None = None
    ) -> Inputs:
        names = {f"in{n}" for n in range(len(parameters))}
        for name in named:
            if re.fullmatch(r"in\d+", name) and name not in names:
                raise IRError(f"there is an array '{name}', but no argument for it")
        arrays = [read_array(named, f"in{n}", each) for n, each in enumerate(parameters)]
        seed = np.asarray(named.get(_SEED, 0))
        number = abs(int(seed)) if seed.dtype.kind in "iu" and not seed.ndim else 0
        return cls(arrays, number, grid or _read_grid(named), read_overlaps(named))


def _read_grid(named: Mapping[str, Array]) -> Grid:
    counts = np.ravel(named.get(_GRID, ONE_PROGRAM))
    if counts.dtype.kind not in "iu" or counts.size > 3 or np.any(counts < 1):
        raise IRError(f"the array '{_GRID}' must hold up to three positive integers")
    x, y, z, *_ = *map(int, counts), *ONE_PROGRAM
    return x, y, z


def portable(array: Array, element: Type) -> Array:
    """The same numbers in a dtype that any NumPy can save and load."""
    array = np.asarray(array)
    if is_unsigned(element):
        array = np.asarray(unsigned(array, bit_width(element)))
    if array.dtype == object:
        return array.astype(str)
    return array if array.dtype.isbuiltin == 1 else array.astype(np.float32)


def read_array(named: Mapping[str, Array], name: str, parameter: Parameter) -> Array:
    if name not in named:
        raise IRError(f"there is no array '{name}'; there are: {', '.join(named) or 'none'}")
    array, element = np.asarray(named[name]), parameter.element
    if parameter.meet(parameter._replace(shape=array.shape)) is None:
        wanted = ", ".join("?" if size is None else str(size) for size in parameter.shape or ())
        raise IRError(f"the array '{name}' has the shape {list(array.shape)}, not [{wanted}]")
    if array.ndim > MAX_RANK:
        raise IRError(f"the array '{name}' has more than {MAX_RANK} dimensions")
    if array.dtype.type is np.void and array.dtype.names is None:
        error = IRError(f"the array '{name}' holds raw bytes ({array.dtype}) of no known type")
        raise error.note("an .npz file loses the types of ml_dtypes; save it as float32 or int8")
    try:
        with np.errstate(all="ignore"):
            return np.asarray(_convert(array, element))
    except (ValueError, TypeError, SystemError):  # NumPy raises the last on invalid Unicode.
        raise IRError(
            f"the array '{name}' ({array.dtype}) does not fit the type {element}"
        ) from None


def _standard(array: Array) -> Array:
    """The same numbers in one of NumPy's own dtypes, and in this machine's byte order."""
    if array.dtype.type.__module__ == "ml_dtypes":
        exact = (each for each in (np.int8, np.float32) if np.can_cast(array.dtype, each))
        return array.astype(next(exact, np.complex64))
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _convert(array: Array, element: Type) -> Array:
    dtype = dtype_of(element)
    if array.dtype == dtype and not is_integer(element):
        return array
    array = _standard(array)
    kind = array.dtype.kind
    if kind in "UO":
        number = int if kind == "U" else operator.index
        array, kind = np.asarray(np.frompyfunc(number, 1, 1)(array), object), "O"
    if is_integer(element):
        width = bit_width(element)
        if kind not in "biuO":
            raise ValueError
        if (
            array.size
            and not -(1 << width - 1) <= int(array.min()) <= int(array.max()) < 1 << width
        ):
            raise ValueError
        return wrap(array, width)
    if isinstance(element, ComplexType) and kind in "biufc":
        return array.astype(dtype)
    if kind not in "biuf":
        raise ValueError
    return round_to(array, dtype) if kind == "f" else integer_to_float(array, dtype)
