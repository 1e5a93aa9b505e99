"""Global variables."""

from __future__ import annotations

from irtool.dialects import llvm
from irtool.dialects.llvm.globals import string_bytes
from irtool.export.attributes import require_translatable, spell_alignment
from irtool.export.constants import fold, literal
from irtool.export.spelling import (
    Known,
    Untranslatable,
    blaming,
    spell_constant,
    spell_name,
    spell_type,
)
from irtool.ir.attributes import StringAttr
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr, DenseResourceAttr, element_bytes
from irtool.ir.symbols import Symbols
from irtool.ir.types import FloatType, IntegerType, bit_width

_LONGEST_SPLAT = 1 << 28
_NOT_CONSTANT = "is not a constant, so it cannot be in the initializer of a global"


def spell_global(op: llvm.Global, symbols: Symbols) -> str:
    is_declaration = op.value is None and not op.initializer.blocks
    words = [spell_name(op.sym_name), "="]
    if op.linkage.case != "external" or is_declaration:
        words.append(op.linkage.case)
    words += [f"addrspace({op.addr_space})"] * bool(op.addr_space)
    words.append("constant" if op.constant else "global")
    alignment = op.alignment
    if (data := _bytes(op)) is not None:
        # As bytes, since a model's weights would take long to spell one by one.
        escaped = "\\" + data.hex("\\") if data else ""
        words.append(f'[{len(data)} x i8] c"{escaped}"')
        alignment = alignment or (None if isinstance(op.value, StringAttr) else 16)
    else:
        words.append(spell_type(op.type))
        if not (is_declaration and op.linkage.case == "external"):
            words.append(spell_constant(_initial_value(op, symbols), op.type))
    return " ".join(words) + ("" if alignment is None else f", {spell_alignment(alignment)}")


def _bytes(op: llvm.Global) -> bytes | None:
    """The contents, if the attribute holds them as a little-endian CPU does."""
    value = op.value
    if isinstance(value, StringAttr):
        return string_bytes(value)
    if not isinstance(value, DenseElementsAttr | DenseResourceAttr):
        return None
    count, element, given = 1, op.type, value.type.element
    while isinstance(element, llvm.types.Array):
        count, element = count * element.length, element.element
    size, parts = element_bytes(given), llvm.types.struct_members(element) or [element]
    if len(set(parts)) > 1 or not isinstance(parts[0], IntegerType | FloatType):
        return None
    if (width := bit_width(parts[0])) not in (8, 16, 32, 64) or width * len(parts) != 8 * size:
        return None
    data = value.data if isinstance(value, DenseElementsAttr) else value.resource.data
    if isinstance(value, DenseElementsAttr) and value.is_splat:
        data = value.data * count if any(value.data) and count * size <= _LONGEST_SPLAT else None
    return data if data and len(data) == size * count else None


def _initial_value(op: llvm.Global, symbols: Symbols) -> Known:
    if op.value is not None:
        return literal(op.value, op.type)
    known: dict[Value, Known] = {}
    for inner in op.initializer.walk():
        require_translatable(inner)
        with blaming(inner):
            if not all(operand in known for operand in inner.operands):
                raise Untranslatable(_NOT_CONSTANT)
            operands = [known[operand] for operand in inner.operands]
            if isinstance(inner, llvm.Return) and inner.operand_types == (op.type,):
                return operands[0]
            if not inner.results or (result := fold(inner, operands, symbols)) is None:
                raise Untranslatable(_NOT_CONSTANT)
            known[inner.results[0]] = result
    return "undef"
