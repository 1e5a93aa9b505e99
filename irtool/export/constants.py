"""The values that LLVM IR holds as constants. As in LLVM's builder, ops on them are folded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.dialects import llvm
from irtool.dialects.scalar_bodies import scalar_body
from irtool.export.spelling import Known, Untranslatable
from irtool.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, SymbolRefAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr, DenseResourceAttr
from irtool.ir.symbols import Symbols
from irtool.ir.types import FloatType, IntegerType, Type, VectorType

_MOST_MEMBERS = 4096
_BLANKS: dict[type[Operation], Known] = {
    llvm.Undef: "undef",
    llvm.Poison: "poison",
    llvm.Zero: "zero",
}


def fold(op: Operation, operands: Sequence[Known], symbols: Symbols) -> Known | None:
    """The result of `op`, whose operands are all constant; None if it stays an instruction."""
    if isinstance(op, llvm.Constant):
        return literal(op.value, op.result.type)
    if isinstance(op, llvm.AddressOf):
        target = symbols.lookup(op, op.symbol)
        if not isinstance(target, llvm.Func | llvm.Global):
            raise Untranslatable(
                f"refers to @{op.symbol}, which is neither a function nor a global"
            )
        if op.result.type is not llvm.types.Pointer(getattr(target, "addr_space", 0)):
            raise Untranslatable(f"needs the address space of @{op.symbol}")
        return SymbolRefAttr(op.symbol)
    if type(op) in _BLANKS:
        return _typed(_BLANKS[type(op)], op.results[0].type)
    if isinstance(op, llvm.InsertValue):
        return _inserted(operands[0], op.container.type, op.position, operands[1])
    if isinstance(op, llvm.ExtractValue):
        member = operands[0]
        for index in op.position:
            member = member[index] if isinstance(member, tuple) else member
        return _typed(member, op.result.type)
    if isinstance(op, llvm.Select):
        condition = operands[0]
        if isinstance(condition, IntegerAttr):
            return operands[1 if condition.value else 2]
        return "poison" if condition == "poison" else None
    if not isinstance(op, llvm.LikeArith | llvm.Bitcast) or isinstance(op, llvm.Intrinsic):
        return None
    if "poison" in operands:
        return "poison"
    numbers = [each for each in operands if isinstance(each, IntegerAttr | FloatAttr)]
    return _computed(op, numbers) if len(numbers) == len(operands) else None


def literal(value: Attribute, type: Type) -> Known:
    if isinstance(value, IntegerAttr) and isinstance(type, IntegerType):
        return IntegerAttr(value.value, type)
    if isinstance(value, FloatAttr) and value.type is type:
        return value
    if isinstance(value, FloatAttr) and type is IntegerType(value.type.width):
        return IntegerAttr(value.bits, type)
    if isinstance(value, ArrayAttr) and (members := llvm.types.struct_members(type)):
        if len(members) == len(value.items):
            return tuple(map(literal, value.items, members))
    elif isinstance(value, DenseElementsAttr) and value.type.size == _count(type):
        if value.is_splat and not any(value.data):
            return _typed("zero", type)
        return _nested(iter(value.elements()), type)
    elif isinstance(value, DenseResourceAttr):
        raise Untranslatable(f"needs the resource '{value.resource.name}', as {type}")
    raise Untranslatable("must hold an integer, or a float of its own type, to become LLVM IR")


def _length(type: Type) -> int | None:
    if isinstance(type, VectorType):
        return type.size
    return type.length if isinstance(type, llvm.types.Array) else None


def _count(type: Any) -> int:
    return 1 if (length := _length(type)) is None else length * _count(type.element)


def _nested(elements: Iterator[Attribute], type: Any) -> Known:
    if (length := _length(type)) is None:
        return literal(next(elements), type)
    return tuple(_nested(elements, type.element) for _ in range(length))


def _of_bits(bits: int, type: Type) -> Known | None:
    if isinstance(type, FloatType):
        return FloatAttr(bits, type)
    return IntegerAttr(bits, type) if isinstance(type, IntegerType) else None


def _typed(constant: Known, type: Type) -> Known:
    return (_of_bits(0, type) if constant == "zero" else None) or constant


def _inserted(container: Known, type: Type, position: Sequence[int], value: Known) -> Known | None:
    if not position:
        return value
    types = llvm.types.struct_members(type) or ()
    count = type.length if isinstance(type, llvm.types.Array) else len(types)
    inner_type = llvm.types.member_type(type, position[:1])
    if count > _MOST_MEMBERS or inner_type is None:
        return None
    members: list[Known] = list(container) if isinstance(container, tuple) else [container] * count
    member = _inserted(members[position[0]], inner_type, position[1:], value)
    if member is None:
        return None
    members[position[0]] = member
    return tuple(members)


def _computed(op: Operation, numbers: Sequence[IntegerAttr | FloatAttr]) -> Known | None:
    first = numbers[0]
    if isinstance(op, llvm.Bitcast):
        bits = first.bits if isinstance(first, FloatAttr) else first.unsigned
        return _of_bits(bits, op.result.type)
    # LLVM's builder folds without regard to flags.
    attrs = dict(op.definition.stored_defaults)
    if isinstance(op, llvm.Comparison):
        attrs["predicate"] = op.attrs["predicate"]
    plain = type(op)([Value(each.type) for each in numbers], op.result_types, attrs)
    [result] = evaluate_scalars(plain, numbers) or [None]
    if isinstance(result, IntegerAttr | FloatAttr):
        return result
    # Where one of these has no result, it is undefined or gives poison.
    is_partial = isinstance(op, llvm.IntBinary | llvm.FPToSI | llvm.FPToUI)
    return "poison" if is_partial and scalar_body(plain) else None
