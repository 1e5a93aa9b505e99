"""Ops that work on each element by itself, and those of them that only choose or reinterpret."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from irtool.dialects import arith, llvm, tt
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.ir.core import Operation, Value
from irtool.ir.types import I64, Type, bit_width, element_of
from irtool.passes.triton_to_llvm.code import Code
from irtool.passes.triton_to_llvm.layout import Refused, held_type, stored_type
from irtool.passes.triton_to_llvm.lowering import Lowering, Tile, lowers
from irtool.rewrite.decomposition import Decomposable, decomposition

ScalarRule = Callable[..., Value | Sequence[Value]]
"""Takes the code, the op and one element of each operand; gives one of each result."""

RuleT = TypeVar("RuleT", bound=ScalarRule)


def elementwise(*kinds: type[Operation]) -> Callable[[RuleT], RuleT]:
    def register(rule: RuleT) -> RuleT:
        lowers(*kinds)(lambda lo, op: _for_each_slot(lo, op, rule))
        return rule

    return register


def _for_each_slot(lo: Lowering, op: Operation, rule: ScalarRule) -> Sequence[Tile]:
    count = lo.group.slots(op.results[0].type)
    tiles = [[*lo[operand]] * (count // len(lo[operand])) for operand in op.operands]
    rows = list(zip(*tiles, strict=True))
    results: dict[tuple[Value, ...], Sequence[Value]] = {}
    # After a splat or a broadcast, many slots hold the same.
    for row in dict.fromkeys(rows):
        result = rule(lo.code, op, *row)
        results[row] = [result] if isinstance(result, Value) else result
    return list(zip(*map(results.__getitem__, rows), strict=True))


@lowers(HasScalarBody)
def _through_body(lo: Lowering, op: HasScalarBody) -> Sequence[Tile]:
    if (body := op.scalar_body) is None:
        raise Refused(f"it {op.why_no_body}")
    if not body.is_plain:
        raise Refused("it has no scalar body on signless integers and floats")

    def rule(code: Code, op: Operation, *elements: Value) -> Sequence[Value]:
        lo.define(body.args, [[element] for element in elements])
        for inner in body.ops:
            lo.lower(inner, on_behalf_of=op)
        return lo.flat(body.results)

    return _for_each_slot(lo, op, rule)


@lowers(Decomposable)
def _through_decomposition(lo: Lowering, op: Decomposable) -> Sequence[Tile]:
    if (region := decomposition(op)) is None:
        raise Refused("irtool has no lowering for it")
    *ops, end = region.entry
    lo.define(region.entry.args, [lo[operand] for operand in op.operands])
    for inner in ops:
        lo.lower(inner, on_behalf_of=op)
    return [lo[result] for result in end.operands]


def source_element(op: Operation) -> Type:
    return element_of(op.operands[0].type)


def result_element(op: Operation) -> Type:
    return element_of(op.results[0].type)


@elementwise(arith.Select)
def _select(code: Code, op: Operation, condition: Value, yes: Value, no: Value) -> Value:
    return code.select(condition, yes, no)


@elementwise(arith.Bitcast, tt.Bitcast)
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


@elementwise(tt.IntToPtr, tt.PtrToInt)
def _address(code: Code, op: Operation, value: Value) -> Value:
    held = held_type(result_element(op))
    if {stored_type(held), stored_type(value.type)} != {I64} or (held is I64) == (
        value.type is I64
    ):
        raise Refused("it needs a pointer and an i64")
    return code.cast(llvm.PtrToInt if held is I64 else llvm.IntToPtr, value, held)


@elementwise(tt.AddPtr)
def _add_pointer(code: Code, op: tt.AddPtr, pointer: Value, offset: Value) -> Value:
    pointee = tt.pointee_of(op.ptr.type)
    if pointee is None:
        raise Refused("it needs pointers to scalars")
    return code.moved(pointer, offset, stored_type(held_type(pointee)))
