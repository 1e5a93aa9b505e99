"""Calls an `llvm.func` as if it still had the signature that MLIR lowered it from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from irtool.dialects import llvm
from irtool.interp.addresses import address_in, pointer_into
from irtool.interp.descriptors import POINTER, buffer_of, lowered, lowered_type, raised, spilled
from irtool.interp.machine import Machine
from irtool.interp.storage import filled, load
from irtool.interp.values.constants import blank, static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.memory import row_major
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import (
    AnyMemRef,
    FunctionType,
    MemRefType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
)

C_INTERFACE = "_mlir_ciface_"
_MOST_WAYS = 256

Style = Literal["unpacked", "bare", "by pointer"]
"""A memref is passed as the fields of its descriptor, its own address, or the descriptor's."""


class Convention(NamedTuple):
    signature: FunctionType
    """As before the lowering, with memrefs for tensors."""
    style: Style
    returned: Type | None
    """All results in one value, which is a struct if there are several."""

    @property
    def returns_by_pointer(self) -> bool:
        return self.style == "by pointer" and isinstance(self.returned, llvm.types.Struct)

    def call(self, m: Machine, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
        given = [
            v
            for pair in zip(args, self.signature.inputs, strict=True)
            for v in self._pass(m, *pair)
        ]
        if self.returned and self.returns_by_pointer:
            place = spilled(m, filled(m, self.returned, blank), self.returned, "caller")
            m.start(function, [place, *given])
            values = [load(m, address_in(place), self.returned)]
        else:
            values = m.start(function, given)
        results = self.signature.results
        pairs = zip(values[0] if len(results) > 1 else values, results, strict=True)
        return [self._take(m, *pair) for pair in pairs]

    def _pass(self, m: Machine, value: Any, type: Type) -> Sequence[Any]:
        if isinstance(type, AnyMemRef) and self.style == "bare":
            return [pointer_into(m, value)]
        value = lowered(m, value, type, "caller")
        if not isinstance(type, AnyMemRef):
            return [value]
        if self.style == "by pointer":
            return [spilled(m, value, lowered_type(type), "caller")]
        return [
            part for field in value for part in (field if isinstance(field, tuple) else [field])
        ]

    def _take(self, m: Machine, value: Any, type: Type) -> Any:
        if not (isinstance(type, MemRefType) and self.style == "bare"):
            return raised(m, value, type)
        shape = static_shape(type)
        lists = [tuple(map(Data.index, each)) for each in (shape, row_major(shape))]
        return buffer_of(m, (value, value, Data(np.int64(0)), *lists), type.element)


def convention_of(function: FunctionLike, original: FunctionLike) -> Convention | None:
    """How `function` stands for `original`, if it is a lowering of it."""
    if not isinstance(function, llvm.Func) or isinstance(original, llvm.Func):
        return None
    if function.signature is original.signature:
        return None
    old = original.signature
    inputs, results = ([*map(_bufferized, types)] for types in (old.inputs, old.results))
    styles: Sequence[Style] = ("unpacked", "bare")
    for style in ("by pointer",) if function.sym_name.startswith(C_INTERFACE) else styles:
        if style == "bare" and not all(map(_fits_bare, (*inputs, *results))):
            continue
        arguments = [each for type in inputs for each in _argument_types(type, style)]
        for kept in _kept_results(inputs, results):
            types = [_result_type(type, style) for type in kept]
            packed = [llvm.types.Struct(tuple(types))] if len(types) > 1 else types
            found = Convention(FunctionType(inputs, kept), style, packed[0] if packed else None)
            wanted = (
                ([POINTER, *arguments], []) if found.returns_by_pointer else (arguments, packed)
            )
            if function.signature is FunctionType(*wanted):
                return found
    return None


def _kept_results(inputs: Sequence[Type], results: Sequence[Type]) -> Iterator[Sequence[Type]]:
    """Bufferization may drop each result that is one of the arguments."""
    ways: list[tuple[Type, ...]] = [()]
    for type in results:
        dropped = ways if isinstance(type, AnyMemRef) and type in inputs else []
        ways = list(dict.fromkeys([*((*way, type) for way in ways), *dropped]))[:_MOST_WAYS]
    return iter(ways)


def _bufferized(type: Type) -> Type:
    if isinstance(type, TensorType):
        return MemRefType(type.shape, type.element)
    return UnrankedMemRefType(type.element) if isinstance(type, UnrankedTensorType) else type


def _fits_bare(type: Type) -> bool:
    if not isinstance(type, AnyMemRef):
        return True
    return isinstance(type, MemRefType) and type.is_static and not type.layout


def _result_type(type: Type, style: Style) -> Type:
    return POINTER if style == "bare" and isinstance(type, AnyMemRef) else lowered_type(type)


def _argument_types(type: Type, style: Style) -> Sequence[Type]:
    whole = lowered_type(type)
    if not (isinstance(type, AnyMemRef) and isinstance(whole, llvm.types.Struct)):
        return [whole]
    if style != "unpacked":
        return [POINTER]
    return [
        part
        for field in llvm.types.members_of(whole)
        for part in (
            llvm.types.members_of(field) if isinstance(field, llvm.types.Array) else [field]
        )
    ]
