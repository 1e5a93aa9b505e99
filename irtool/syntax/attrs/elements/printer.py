"""The contents of `dense`, `sparse` and `array` attributes as text."""

from __future__ import annotations

from collections.abc import Iterable

from irtool.ir.attributes import DenseArrayAttr, wrap_integer
from irtool.ir.elements import (
    DenseElementsAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    scalar_of,
    unpack_bits,
)
from irtool.ir.types import FloatType, RankedType, Type, bit_width
from irtool.syntax.attrs.numbers import spell_float, to_decimal
from irtool.syntax.strings import quote
from irtool.syntax.versions import OLDEST

MOST_SPELLED_OUT = 100


def spell_array(attr: DenseArrayAttr) -> str:
    values = ", ".join(_scalars(attr.values, attr.element))
    return f"array<{attr.element}: {values}>" if values else f"array<{attr.element}>"


def spell_dense(
    attr: DenseElementsAttr | DenseStringsAttr, version: int, *, allow_hex: bool = True
) -> str:
    """What stands between `dense<` and `>`."""
    if isinstance(attr, DenseStringsAttr):
        return _rows([quote(value) for value in attr.values], attr.type, attr.is_splat)
    if allow_hex and not attr.is_splat and (attr.type.size or 0) > MOST_SPELLED_OUT:
        is_packed = version == OLDEST and bit_width(attr.type.element) == 1
        data = _pack_booleans(attr.data) if is_packed else attr.data
        return f'"0x{data.hex().upper()}"'
    scalar = scalar_of(attr.type.element)
    words = _scalars(unpack_bits(attr.data, scalar), scalar)
    if scalar is not attr.type.element:
        words = [f"({real},{imag})" for real, imag in zip(words[::2], words[1::2], strict=True)]
    return _rows(words, attr.type, attr.is_splat)


def spell_sparse(attr: SparseElementsAttr, version: int) -> str:
    if not attr.values.type.size:
        return ""
    # The one index of a rank-0 tensor is an empty row, which no splat can spell.
    count = attr.values.type.size
    indices = (
        spell_dense(attr.indices, version, allow_hex=False) or f"[{', '.join(['[]'] * count)}]"
    )
    return f"{indices}, {spell_dense(attr.values, version)}"


def _scalars(words: Iterable[int], type: Type) -> list[str]:
    if isinstance(type, FloatType):
        return [spell_float(word, type.format) for word in words]
    if bit_width(type) == 1:
        return ["true" if word else "false" for word in words]
    return [to_decimal(wrap_integer(word, type)) for word in words]


def _rows(words: list[str], type: RankedType, is_splat: bool) -> str:
    if words and not is_splat:
        for size in reversed(type.shape):
            step = size or 1
            words = [f"[{', '.join(words[at : at + step])}]" for at in range(0, len(words), step)]
    return "".join(words)


def _pack_booleans(data: bytes) -> bytes:
    """A byte per element to a bit per element."""
    digits = data.translate(bytes.maketrans(b"\0\1", b"01"))[::-1]
    return int(digits, 2).to_bytes((len(data) + 7) // 8, "little")
