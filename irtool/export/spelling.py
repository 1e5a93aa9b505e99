"""How LLVM IR spells names, types and constants."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from irtool.dialects.llvm import types
from irtool.ir.attributes import FloatAttr, IntegerAttr, SymbolRefAttr
from irtool.ir.core import Operation
from irtool.ir.types import BF16, F16, F32, F64, I1, FloatType, IntegerType, Type, VectorType
from irtool.syntax.strings import quote

Known = (
    IntegerAttr
    | FloatAttr
    | SymbolRefAttr
    | Literal["undef", "poison", "zero"]
    | tuple["Known", ...]
)
"""A constant. A tuple holds the members of a struct, an array or a vector."""

_FLOATS: dict[Type, str] = {F16: "half", BF16: "bfloat", F32: "float", F64: "double"}
_WIDEST_INTEGER = 1024


class Untranslatable(Exception):
    """Its text completes "'name' op ...", for the op in hand."""


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    try:
        yield
    except Untranslatable as problem:
        raise op.error(str(problem)) from None


def is_aggregate(type: Type) -> bool:
    is_number = isinstance(type, IntegerType | FloatType | VectorType)
    return not is_number and types.address_space(type) is None


def spell_symbol(name: str) -> str:
    return "@" + (name if re.fullmatch(r"[-A-Za-z$._][-A-Za-z$._0-9]*", name) else quote(name))


def spell_name(name: str) -> str:
    """That of a function or a global that the module defines or declares."""
    if not name or "\0" in name or name.startswith("llvm."):
        raise Untranslatable("has a name that LLVM IR reserves or cannot hold")
    return spell_symbol(name)


def spell_type(type: Type) -> str:
    if isinstance(type, IntegerType) and not type.sign and 0 < type.width <= _WIDEST_INTEGER:
        return f"i{type.width}"
    if type in _FLOATS:
        return _FLOATS[type]
    if (space := types.address_space(type)) is not None:
        return f"ptr addrspace({space})" if space else "ptr"
    if (members := types.struct_members(type)) is not None:
        return f"{{ {', '.join(map(spell_type, members))} }}" if members else "{}"
    if isinstance(type, types.Array):
        return f"[{type.length} x {spell_type(type.element)}]"
    if isinstance(type, VectorType) and type.rank == 1 and not any(type.scalable):
        return f"<{type.shape[0]} x {spell_type(type.element)}>"
    raise Untranslatable(f"has the type {type}, which irtool cannot write as LLVM IR")


def spell_constant(constant: Known, type: Type) -> str:
    if isinstance(constant, IntegerAttr):
        return str(bool(constant.value)).lower() if type is I1 else str(constant.value)
    if isinstance(constant, FloatAttr):
        return _spell_float(constant)
    if isinstance(constant, SymbolRefAttr):
        return spell_symbol(constant.root)
    if isinstance(constant, tuple) and isinstance(type, VectorType):
        element = spell_type(type.element)
        return f"<{', '.join(f'{element} {spell_constant(c, type.element)}' for c in constant)}>"
    if isinstance(constant, tuple):
        members = []
        for index, member in enumerate(constant):
            inner = types.member_type(type, [index])
            assert inner is not None
            members.append(f"{spell_type(inner)} {spell_constant(member, inner)}")
        listed = ", ".join(members)
        return f"[{listed}]" if isinstance(type, types.Array) else f"{{ {listed} }}"
    if constant == "zero":
        return "zeroinitializer" if types.address_space(type) is None else "null"
    return constant


def _spell_float(number: FloatAttr) -> str:
    bits = number.bits
    if number.type in (F16, BF16):
        return f"0x{'H' if number.type is F16 else 'R'}{bits:04X}"
    # A float is written as the double of the same value; a NaN keeps its payload.
    if number.type is F32 and F32.format.is_nan(bits):
        bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & (1 << 23) - 1) << 29
    elif number.type is F32:
        bits = int.from_bytes(struct.pack(">d", number.value))
    return f"0x{bits:016X}"
