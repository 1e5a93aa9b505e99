"""The elementwise ops that may take or give pointers."""

from __future__ import annotations

from irtool.dialects import llvm, tt
from irtool.ir.core import Operation, Value
from irtool.ir.types import I64, bit_width
from irtool.passes.to_llvm.code import Code, Refused
from irtool.passes.to_llvm.elementwise import elementwise, result_element, source_element
from irtool.passes.triton_to_llvm.layout import held_type, stored_type
from irtool.passes.triton_to_llvm.lowering import RULES


@elementwise(tt.Bitcast, table=RULES)
def _bitcast(code: Code, op: Operation, value: Value) -> Value:
    source, target = source_element(op), result_element(op)
    held = held_type(target)
    if tt.is_pointer(source) or tt.is_pointer(target):
        fits = held is value.type
    else:
        fits = bit_width(source) == bit_width(target)
    if not fits:
        raise Refused(f"it reads {source} as {target}")
    return code.cast(llvm.Bitcast, value, held)


@elementwise(tt.IntToPtr, tt.PtrToInt, table=RULES)
def _address(code: Code, op: Operation, value: Value) -> Value:
    held = held_type(result_element(op))
    types = [held, value.type]
    if types.count(I64) != 1 or any(stored_type(type) is not I64 for type in types):
        raise Refused("it needs a pointer and an i64")
    return code.cast(llvm.PtrToInt if held is I64 else llvm.IntToPtr, value, held)


@elementwise(tt.AddPtr, table=RULES)
def _add_pointer(code: Code, op: tt.AddPtr, pointer: Value, offset: Value) -> Value:
    pointee = tt.pointee_of(op.ptr.type)
    if pointee is None:
        raise Refused("it needs pointers to scalars")
    return code.moved(pointer, offset, stored_type(held_type(pointee)))
