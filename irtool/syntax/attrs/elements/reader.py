"""Syntax trees to `dense`, `sparse` and `array` attributes."""

from __future__ import annotations

import re
import struct
from binascii import a2b_hex
from contextlib import suppress
from itertools import cycle

from lark import Token

from irtool.ir.attributes import DenseArrayAttr
from irtool.ir.elements import (
    DenseElementsAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    element_bytes,
    pack_bits,
    scalar_of,
    unpack_bits,
)
from irtool.ir.types import (
    I64,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    RankedType,
    TensorType,
    Type,
    bit_width,
)
from irtool.syntax.attrs.elements.printer import MOST_SPELLED_OUT
from irtool.syntax.attrs.leaves import hex_of, name_of
from irtool.syntax.attrs.numbers import integer_range, read_bits
from irtool.syntax.attrs.parser import Node, TextError, error_at
from irtool.syntax.versions import BETWEEN, Evidence

_Literal = Node | Token
# Runs that Python's own conversions read just as MLIR does.
_PLAIN_INTEGERS = r"(?:\s*+(?:-?[1-9]\d{0,30}+|0)\s*+(?:,(?!\Z)|\Z))++"
_PLAIN_FLOATS = r"(?:\s*+-?\d++\.\d*+(?:[eE][-+]?\d++)?\s*+(?:,(?!\Z)|\Z))++"
_HEX_START = 'dense<"0x'
_LONG_RUN = 200
_SLICE = 1 << 16
_BLANK_BRACKETS = str.maketrans("[]()", "    ")


def read_dense(
    literal: _Literal | None, type: RankedType, evidence: Evidence
) -> DenseElementsAttr | DenseStringsAttr:
    leaves: list[_Literal] = []
    if literal is None:
        if type.size:
            raise TextError(f"there are no elements here, but {type} needs {type.size}")
    elif (shape := _flatten(literal, leaves)) and shape != type.shape:
        raise error_at(literal, f"these elements have the shape {list(shape)}, unlike {type}")
    if type.element is not INDEX and not isinstance(
        type.element, (IntegerType, FloatType, ComplexType)
    ):
        return DenseStringsAttr(type, map(_string_element, leaves))
    if isinstance(literal, Token) and literal.type == "STRING":
        return _from_hex(literal, type, evidence)
    return DenseElementsAttr(type, b"".join([_pack(leaf, type.element) for leaf in leaves]))


def _flatten(literal: _Literal, leaves: list[_Literal]) -> tuple[int, ...]:
    """The shape of nested rows; what they hold is added to `leaves`."""
    if isinstance(literal, Token) or literal.data == "complex":
        leaves.append(literal)
        return ()
    length = 0
    shapes: set[tuple[int, ...]] = set()
    for item in literal.children:
        kind = item.type if isinstance(item, Token) else None
        if kind == "ROWS":
            rows = item.split("[")[1:]
            shapes.update((row.count(",", 0, row.index("]")) + 1,) for row in rows)
            leaves.append(item)
            length += len(rows)
        else:
            shapes.add(_flatten(item, leaves))
            numbers = item.count(",") + 1 if kind in ("SCALARS", "PAIRS") else 1
            length += numbers // 2 if kind == "PAIRS" else numbers
        if len(shapes) > 1:
            raise error_at(item, "the rows of a tensor must all have the same shape")
    return length, *next(iter(shapes), ())


def _string_element(leaf: _Literal) -> str:
    if isinstance(leaf, Node) or leaf.type != "STRING":
        raise error_at(leaf, "the element type is not a number, so each element must be a string")
    return name_of(leaf)


def _pack(leaf: _Literal, element: Type) -> bytes:
    is_pair = isinstance(leaf, Node) or leaf.type == "PAIRS"
    if is_pair != isinstance(element, ComplexType):
        form = "is not" if is_pair else "must be"
        raise error_at(leaf, f"an element of type {element} {form} written as (real, imaginary)")
    runs = leaf.children if isinstance(leaf, Node) else [leaf]
    return b"".join([_pack_run(run, scalar_of(element)) for run in runs])


def _pack_run(run: Token, scalar: Type) -> bytes:
    """The storage of comma-separated numbers, whatever brackets group them."""
    if run.type == "STRING":
        raise error_at(run, f"expected an element of type {scalar}, but found a string")
    # In slices, because a string for each number takes many times the memory of the text.
    pieces, start = [], 0
    while start < len(run):
        end = run.find(",", start + _SLICE)
        end = len(run) if end < 0 else end
        text = run[start:end].translate(_BLANK_BRACKETS)
        pieces.append(_pack_numbers(text, scalar, (run.start_pos or 0) + start))
        start = end + 1
    return b"".join(pieces)


def _pack_numbers(text: str, scalar: Type, position: int) -> bytes:
    literals = text.split(",")
    if len(text) > _LONG_RUN and (data := _pack_plain_run(text, literals, scalar)):
        return data
    bits = {}
    for literal in dict.fromkeys(literals):
        try:
            bits[literal] = read_bits(literal.strip(), scalar)
        except ValueError as error:
            index = literals.index(literal)
            offset = index + sum(map(len, literals[: index + 1])) - len(literal.lstrip())
            raise TextError(str(error), position + offset) from None
    return pack_bits([bits[literal] for literal in literals], scalar)


def _pack_plain_run(run: str, literals: list[str], scalar: Type) -> bytes | None:
    """A fast way for the usual long run; None where it does not apply."""
    if isinstance(scalar, FloatType):
        if (code := scalar.format.struct_code) and re.fullmatch(_PLAIN_FLOATS, run):
            with suppress(OverflowError):
                return struct.pack(f"<{len(literals)}{code}", *map(float, literals))
    elif re.fullmatch(_PLAIN_INTEGERS, run):
        values, allowed = list(map(int, literals)), integer_range(scalar)
        if min(values) in allowed and max(values) in allowed:
            mask = (1 << bit_width(scalar)) - 1
            return pack_bits([value & mask for value in values], scalar)
    return None


def _from_hex(token: Token, type: RankedType, evidence: Evidence) -> DenseElementsAttr:
    data, count, scalar = hex_of(token), type.size or 0, scalar_of(type.element)
    if bit_width(type.element) != 1:
        size = element_bytes(type.element)
        if len(data) in (size, size * count):
            return DenseElementsAttr(type, _without_padding(data, scalar))
    elif data in (b"\x00", b"\xff") or count == len(data) == 1:
        return DenseElementsAttr(type, bytes([any(data)]))
    elif len(data) == count or (data == b"\x01" and count > 8):
        # A byte for each element. Packed bits never have this length.
        evidence.needs(BETWEEN)
        return DenseElementsAttr(type, data.translate(b"\0" + b"\1" * 255))
    elif len(data) == (count + 7) // 8:
        evidence.note_booleans(len(data), count)
        if len(data) == 1 and ~data[0] % (1 << count):
            evidence.ambiguous_constant = str(token)
        digits = f"{int.from_bytes(data, 'little'):0{count}b}"[::-1][:count]
        return DenseElementsAttr(type, digits.encode().translate(bytes.maketrans(b"01", b"\0\1")))
    raise error_at(token, f"{len(data)} bytes are neither one element of {type} nor all of them")


def read_plain_hex(text: str, type: Type) -> DenseElementsAttr | None:
    """`dense<"0x...">`, if it holds every element of a large tensor in whole bytes."""
    if not (isinstance(type, TensorType) and text.startswith(_HEX_START) and text.endswith('">')):
        return None
    element, count = type.element, type.size or 0
    if not isinstance(element, IntegerType | FloatType) or element.width % 8:
        return None
    try:
        data = a2b_hex(text[len(_HEX_START) : -2])
    except ValueError:
        return None
    if count <= MOST_SPELLED_OUT or len(data) != count * element_bytes(element):
        return None
    constant = DenseElementsAttr(type, data)
    return None if constant.is_splat else constant


def _without_padding(data: bytes, scalar: Type) -> bytes:
    """Clear the bits above a scalar's width, so that equal elements have equal bytes."""
    size, used = element_bytes(scalar), bit_width(scalar) % 8
    if not used:
        return data
    cleared = bytearray(data)
    table = bytes(byte % (1 << used) for byte in range(256))
    cleared[size - 1 :: size] = data[size - 1 :: size].translate(table)
    return bytes(cleared)


def read_sparse(
    index_literal: _Literal | None,
    value_literal: _Literal | None,
    type: RankedType,
    evidence: Evidence,
) -> SparseElementsAttr:
    if isinstance(index_literal, Token) and index_literal.type == "STRING":
        raise error_at(index_literal, "the indices of a sparse constant must be integers")
    index_shape: tuple[int, ...] = (0, type.rank)
    value_shape: tuple[int, ...] = (0,)
    if index_literal is not None and value_literal is not None:
        index_shape = _flatten(index_literal, []) or (1, type.rank)
        value_shape = _flatten(value_literal, []) or index_shape[:1]
    if (index_shape[1:] or (1,)) != (type.rank,) or value_shape != index_shape[:1]:
        raise TextError(
            f"a sparse {type} needs a list of values and {type.rank} indices for each, but the "
            f"indices have the shape {list(index_shape)} and the values {list(value_shape)}"
        )
    indices = read_dense(index_literal, TensorType(index_shape, I64), evidence)
    assert isinstance(indices, DenseElementsAttr)
    coordinates = list(unpack_bits(indices.data, I64)) * (type.rank if indices.is_splat else 1)
    for coordinate, size in zip(coordinates, cycle(type.shape)):
        if coordinate >= (size or 0):
            raise TextError(f"a sparse index lies outside {type}")
    values = read_dense(value_literal, TensorType(value_shape, type.element), evidence)
    return SparseElementsAttr(type, indices, values)


def read_array(node: Node, element: Type) -> DenseArrayAttr:
    if not isinstance(element, (IntegerType, FloatType)):
        raise error_at(node, f"an array holds integers or floats, not {element}")
    if element.width != 1 and element.width % 8:
        raise error_at(node, f"an array's elements are i1 or whole bytes wide, unlike {element}")
    runs = node.children[1:]
    if element.width == 1 and any(re.search(r"\d", run) for run in runs):
        raise error_at(runs[0], "the elements of an i1 array are written 'true' and 'false'")
    # Unlike other literals, an unsigned array's may be negative.
    is_unsigned = isinstance(element, IntegerType) and element.sign == "u"
    scalar = IntegerType(element.width) if is_unsigned else element
    data = b"".join([_pack_run(run, scalar) for run in runs])
    return DenseArrayAttr(unpack_bits(data, scalar), element)
