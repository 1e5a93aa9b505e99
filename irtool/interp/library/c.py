"""C's memory, strings and libm."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from irtool.interp.addresses import address_in, addresses, memory_at, pointer_into
from irtool.interp.arrays.elementwise import compute
from irtool.interp.descriptors import POINTER
from irtool.interp.dialects.memref import copy, free
from irtool.interp.faults import Undefined
from irtool.interp.library.table import library
from irtool.interp.machine import Machine
from irtool.interp.printed import print_text
from irtool.interp.storage import BYTE
from irtool.interp.values.data import Data
from irtool.ir.types import F32, F64, I8, I32, I64, Type

_LIBM = {
    1: """
        acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs:absf floor
        log log10 log1p log2 round roundeven rint:roundeven nearbyint:roundeven rsqrt sin sinh sqrt
        tan tanh trunc
    """,
    2: "atan2 copysign pow:powf fmod:arith.remf fmax:arith.maxnumf fmin:arith.minnumf",
    3: "fma",
}
"""By their number of arguments. After a colon is the op that one means, if its name differs."""


def _libm(name: str, type: Type, m: Machine, *operands: Data) -> Any:
    return compute(m, name if "." in name else f"math.{name}", type, *operands)


for _count, _words in _LIBM.items():
    for _word in _words.split():
        for _suffix, _type in (("f", F32), ("", F64)):
            _run = partial(_libm, _word.rpartition(":")[2], _type)
            library(_word.partition(":")[0] + _suffix, [_type] * _count, _type)(_run)


def byte_count(size: Data) -> int:
    return int(size.defined("a size")) % (1 << 8 * int(size.array.itemsize))


@library("malloc", [I64], POINTER)
@library("_mlir_memref_to_llvm_alloc", [I64], POINTER)
def _malloc(m: Machine, size: Data) -> Data:
    return pointer_into(m, m.allocate([int(size.defined("a size"))], I8, "heap"))


@library("aligned_alloc", [I64, I64], POINTER)
@library("_mlir_memref_to_llvm_aligned_alloc", [I64, I64], POINTER)
def _aligned_alloc(m: Machine, alignment: Data, size: Data) -> Data:
    if byte_count(alignment).bit_count() != 1:
        raise Undefined("needs an alignment that is a power of two")
    return _malloc(m, size)


@library("calloc", [I64, I64], POINTER)
def _calloc(m: Machine, count: Data, size: Data) -> Data:
    buffer = m.allocate([byte_count(count) * byte_count(size)], I8, "heap")
    buffer.write(Data(np.int8(0)))
    return pointer_into(m, buffer)


@library("free", [POINTER])
@library("_mlir_memref_to_llvm_free", [POINTER])
def _free(m: Machine, place: Data) -> None:
    if address := address_in(place):
        buffer = memory_at(m, address, BYTE, [0])
        if buffer.base:
            raise Undefined("frees a pointer into an allocation, not the one that was allocated")
        free(buffer)


@library("memcpy", [POINTER, POINTER, I64], POINTER)
def memcpy(m: Machine, target: Data, source: Data, size: Data) -> Data:
    if count := byte_count(size):
        copy(m, *[memory_at(m, address_in(each), BYTE, [count]) for each in (source, target)])
    return target


@library("memmove", [POINTER, POINTER, I64], POINTER)
def memmove(m: Machine, target: Data, source: Data, size: Data) -> Data:
    if count := byte_count(size):
        old, new = (memory_at(m, address_in(each), BYTE, [count]) for each in (source, target))
        m.reserve([count], BYTE)
        new.write(old.read())
    return target


@library("memset", [POINTER, I32, I64], POINTER)
def memset(m: Machine, target: Data, byte: Data, size: Data) -> Data:
    if count := byte_count(size):
        buffer = memory_at(m, address_in(target), BYTE, [count])
        m.reserve([count], BYTE)
        buffer.write(Data(byte.array.astype(BYTE), byte.undefined))
    return target


def string_at(m: Machine, place: Data) -> str:
    address = address_in(place)
    allocation, offset = addresses(m).locate(address)
    rest = memory_at(m, address, BYTE, [max(allocation.elements.nbytes - offset, 0)])
    m.reserve(rest.shape, BYTE)
    ends = np.flatnonzero(rest.window() == 0)
    text = memory_at(m, address, BYTE, [ends[0] + 1 if ends.size else rest.shape[0] + 1]).read()
    return bytes(text.defined("a character")[:-1]).decode(errors="surrogateescape")


@library("puts", [POINTER])
@library("puts", [POINTER], I32)
def _puts(m: Machine, place: Data) -> Data:
    print_text(m, text := string_at(m, place) + "\n")
    return Data(np.int32(len(text)))


@library("abort", [])
def _abort(m: Machine) -> None:
    raise Undefined("aborts the program")
