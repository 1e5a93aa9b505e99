"""Attributes that hold the elements of a tensor or vector."""

from __future__ import annotations

import struct
from binascii import a2b_hex
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from irtool.ir.attributes import (
    ArrayAttr,
    Attribute,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypedAttr,
)
from irtool.ir.interning import WEAKLY_HELD
from irtool.ir.types import (
    DEFAULT_INDEX_WIDTH,
    INDEX,
    ComplexType,
    FloatType,
    RankedType,
    ShapedType,
    Type,
    bit_width,
)

_UNSIGNED_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


def scalar_of(element: Type) -> Type:
    """The type of each part of a complex element; any other element type itself."""
    return element.element if isinstance(element, ComplexType) else element


def element_bytes(element: Type) -> int:
    """The bytes that one element takes in `DenseElementsAttr.data`; an i1 takes one."""
    if isinstance(element, ComplexType):
        return 2 * element_bytes(element.element)
    return ((DEFAULT_INDEX_WIDTH if element is INDEX else bit_width(element)) + 7) // 8 or 1


def pack_bits(words: Sequence[int], scalar: Type) -> bytes:
    """Little-endian storage for the unsigned bit patterns of scalars."""
    size = element_bytes(scalar)
    if code := _UNSIGNED_CODES.get(size):
        return struct.pack(f"<{len(words)}{code}", *words)
    return b"".join([word.to_bytes(size, "little") for word in words])


def unpack_bits(data: bytes, scalar: Type) -> Sequence[int]:
    size = element_bytes(scalar)
    if code := _UNSIGNED_CODES.get(size):
        return struct.unpack(f"<{len(data) // size}{code}", data)
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


class ElementsAttr(TypedAttr):
    """An attribute such as `dense<...>`, which holds the elements of a shaped `type`."""

    __slots__ = ("__weakref__",)
    _table = WEAKLY_HELD
    type: ShapedType


class DenseElementsAttr(ElementsAttr):
    """Numbers in row-major order. If all are equal it is a splat, and `data` holds just one.

    As an attribute, a complex element is an array of its real and imaginary parts.
    """

    __slots__ = ("data",)
    __match_args__ = ("type", "data")
    type: RankedType
    data: bytes

    def __new__(cls, type: RankedType, data: bytes) -> Self:
        size, count = element_bytes(type.element), type.size
        if count is None or len(data) not in (size, size * count):
            raise ValueError(f"{len(data)} bytes are not the elements of a {type}")
        # Data that equals itself shifted by one element repeats that element.
        if data.startswith(memoryview(data)[size:]):
            data = data[:size]
        return cls._intern(type, data)

    @classmethod
    def from_bytes(cls, type: RankedType, data: bytes) -> Self:
        """`data` holds every element, or one for a splat."""
        return cls(type, bytes(data))

    @classmethod
    def of(cls, type: RankedType, scalars: Iterable[Attribute]) -> Self:
        words = [word for scalar in scalars for word in _bits_of(scalar)]
        return cls(type, pack_bits(words, scalar_of(type.element)))

    @classmethod
    def splat(cls, type: RankedType, scalar: Attribute) -> Self:
        return cls.of(type, [scalar])

    @property
    def is_splat(self) -> bool:
        return len(self.data) == element_bytes(self.type.element)

    def element(self, index: int) -> Attribute:
        size = element_bytes(self.type.element)
        start = 0 if self.is_splat else index * size
        return self._decode(self.data[start : start + size])[0]

    def elements(self) -> list[Attribute]:
        """Every element, so a splat is expanded: look at `type.size` first."""
        stored = self._decode(self.data)
        return stored * (self.type.size or 0) if self.is_splat else stored

    def _decode(self, data: bytes) -> list[Attribute]:
        scalar = scalar_of(self.type.element)
        words = unpack_bits(data, scalar)
        parts: list[Attribute]
        if isinstance(scalar, FloatType):
            parts = [FloatAttr(word & (1 << scalar.width) - 1, scalar) for word in words]
        else:
            parts = [IntegerAttr(word, scalar) for word in words]
        if scalar is self.type.element:
            return parts
        return [ArrayAttr(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]


def _bits_of(scalar: Attribute) -> list[int]:
    if isinstance(scalar, IntegerAttr):
        return [
            scalar.value % (1 << DEFAULT_INDEX_WIDTH) if scalar.type is INDEX else scalar.unsigned
        ]
    if isinstance(scalar, FloatAttr):
        return [scalar.bits]
    if isinstance(scalar, ArrayAttr):
        return [word for part in scalar.items for word in _bits_of(part)]
    raise TypeError(f"{scalar} is not a number")


class DenseStringsAttr(ElementsAttr):
    """`dense<["a", "b"]>`, for element types that are not numbers. A splat holds one value."""

    __slots__ = ("values",)
    __match_args__ = ("type", "values")
    type: RankedType
    values: tuple[str, ...]

    def __new__(cls, type: RankedType, values: Iterable[str]) -> Self:
        values = tuple(values)
        return cls._intern(type, values[:1] if len(set(values)) == 1 else values)

    @property
    def is_splat(self) -> bool:
        return len(self.values) == 1

    def element(self, index: int) -> StringAttr:
        return StringAttr(self.values[0 if self.is_splat else index], self.type.element)


class SparseElementsAttr(ElementsAttr):
    """Zero everywhere but at `indices`, which has a row for each of `values`."""

    __slots__ = ("indices", "values")
    __match_args__ = ("type", "indices", "values")
    type: RankedType
    indices: DenseElementsAttr
    values: DenseElementsAttr | DenseStringsAttr

    def __new__(
        cls,
        type: RankedType,
        indices: DenseElementsAttr,
        values: DenseElementsAttr | DenseStringsAttr,
    ) -> Self:
        return cls._intern(type, indices, values)


class Resource:
    """A named blob. A file defines it last, so `text` is set after the attributes that name it.

    `text` is `"0x..."`, quotes included: four bytes of alignment and then the data, in upper case.
    """

    def __init__(self, name: str, text: str | None = None) -> None:
        self.name = name
        self.text = text

    @property
    def data(self) -> bytes | None:
        return None if self.text is None else self._decoded

    @cached_property
    def _decoded(self) -> bytes:
        return a2b_hex((self.text or "")[len('"0x') + 8 : -1])


class DenseResourceAttr(ElementsAttr):
    __slots__ = ("resource",)
    __match_args__ = ("resource", "type")
    resource: Resource

    def __new__(cls, resource: Resource, type: ShapedType) -> Self:
        return cls._intern(resource, type)
