"""The functions of MLIR's runner: those that print, and `memrefCopy`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from irtool.dialects.vector.printing import MARKS
from irtool.interp.addresses import address_in
from irtool.interp.conventions import C_INTERFACE
from irtool.interp.descriptors import POINTER, UNRANKED, buffer_of, raised, ranked_descriptor
from irtool.interp.dialects.memref import copy
from irtool.interp.faults import Unsupported
from irtool.interp.library.c import byte_count, string_at
from irtool.interp.library.table import library
from irtool.interp.machine import Machine
from irtool.interp.printed import print_number, print_text, runner_spelling
from irtool.interp.storage import load
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import Array, dtype_of
from irtool.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    ComplexType,
    IntegerType,
    Type,
    UnrankedMemRefType,
)

_WORDS = {1: I8, 2: I16, 4: I32, 8: I64, 16: ComplexType(F64)}


def _print_scalar(type: Type, m: Machine, data: Data) -> None:
    print_number(m, Data(data.array.view(dtype_of(type)), data.undefined), runner_spelling(type))


for _name, _type, _passed in (
    *(("F32", F32, F32), ("F64", F64, F64), ("F16", F16, I16), ("BF16", BF16, I16)),
    *(("I64", I64, I64), ("U64", IntegerType(64, "u"), I64)),
):
    library(f"print{_name}", [_passed])(partial(_print_scalar, _type))

for _name in ("open", "close", "comma", "newline"):
    library(f"print{_name.title()}", [])(partial(print_text, text=MARKS[_name]))


@library("printString", [POINTER])
def _print_string(m: Machine, place: Data) -> None:
    print_text(m, string_at(m, place))


def _print_memref(element: Type, m: Machine, value: Buffer | Data) -> None:
    """The address is open, so it reads 0x0."""
    if isinstance(value, Buffer):
        m.reserve(value.shape, value.dtype)
        data, offset, strides = value.read(), value.offset, value.strides
    else:
        data, offset, strides = value, 0, row_major(value.shape)
    rank, sizes, steps = len(data.shape), [*map(int, data.shape)], [*map(int, strides)]
    head = f"rank = {rank} offset = {offset} sizes = {sizes} strides = {steps}"
    print_text(m, f"Unranked Memref base@ = 0x0 {head} data = \n")
    spell = runner_spelling(I64 if element is INDEX else element)
    _print_rows(m, data if rank else data.reshaped([1]), 1, spell)
    print_text(m, "\n")


def _print_rows(m: Machine, data: Data, depth: int, spell: Callable[[Array], str]) -> None:
    if not data.shape:
        print_number(m, data, spell)
        return
    print_text(m, "[")
    for row in range(data.shape[0]):
        if row:
            print_text(m, ", " + "\n" * (len(data.shape) > 1) + " " * depth)
        _print_rows(m, data[row], depth + 1, spell)
    print_text(m, "]")


def _print_unpacked(element: Type, m: Machine, rank: Data, place: Data) -> None:
    _print_memref(element, m, raised(m, (rank, place), UnrankedMemRefType(element)))


def _print_by_pointer(element: Type, m: Machine, place: Data) -> None:
    _print_unpacked(element, m, *load(m, address_in(place), UNRANKED))


for _name, _element in {
    "F16": F16,
    "BF16": BF16,
    "F32": F32,
    "F64": F64,
    "I16": I16,
    "I32": I32,
    "I64": I64,
    "Ind": INDEX,
}.items():
    library(f"printMemref{_name}", [UnrankedMemRefType(_element)])(partial(_print_memref, _element))
    library(f"printMemref{_name}", [I64, POINTER])(partial(_print_unpacked, _element))
    library(f"{C_INTERFACE}printMemref{_name}", [POINTER])(partial(_print_by_pointer, _element))


@library("memrefCopy", [I64, POINTER, POINTER])
def _memref_copy(m: Machine, size: Data, source: Data, target: Data) -> None:
    if (word := _WORDS.get(byte_count(size))) is None:
        raise Unsupported(f"copies elements of {byte_count(size)} bytes")
    ends = [ranked_descriptor(m, *load(m, address_in(each), UNRANKED)) for each in (source, target)]
    copy(m, *[buffer_of(m, each, word) for each in ends])
