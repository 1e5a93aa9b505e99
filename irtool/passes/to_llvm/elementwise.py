"""Ops that work on each element by itself, and those of them that only choose or reinterpret."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from irtool.dialects import arith, llvm
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.ir.core import Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.types import ComplexType, Type, element_of
from irtool.passes.to_llvm.code import Code, Refused, held_number
from irtool.passes.to_llvm.lowering import SCALARS, Lowering, Rule, Tile
from irtool.rewrite.decomposition import Decomposable, decomposition

ScalarRule = Callable[..., Value | Sequence[Value]]
"""Takes the code, the op and one element of each operand; gives one of each result."""

RuleT = TypeVar("RuleT", bound=ScalarRule)


def elementwise(
    *kinds: type[Operation], table: OpTable[Rule] = SCALARS
) -> Callable[[RuleT], RuleT]:
    def register(rule: RuleT) -> RuleT:
        table.add(kinds, lambda lo, op: _for_each_slot(lo, op, rule), rule)
        return rule

    return register


def _for_each_slot(lo: Lowering, op: Operation, rule: ScalarRule) -> Sequence[Tile]:
    count = len(lo.slot_types(op.result_types[:1]))
    tiles = [[*lo[operand]] * (count // len(lo[operand])) for operand in op.operands]
    rows = list(zip(*tiles, strict=True))
    results: dict[tuple[Value, ...], Sequence[Value]] = {}
    # After a splat or a broadcast, many slots hold the same.
    for row in dict.fromkeys(rows):
        result = rule(lo.code, op, *row)
        results[row] = [result] if isinstance(result, Value) else result
    return list(zip(*map(results.__getitem__, rows), strict=True))


@SCALARS.register(HasScalarBody)
def _through_body(lo: Lowering, op: HasScalarBody) -> Sequence[Tile]:
    if (body := op.scalar_body) is None:
        raise Refused(f"it {op.why_no_body}")

    def rule(code: Code, op: Operation, *elements: Value) -> Sequence[Value]:
        lo.define(body.args, [[element] for element in elements])
        for inner in body.ops:
            lo.lower(inner, on_behalf_of=code.source)
        return lo.flat(body.results)

    if not any(isinstance(type, ComplexType) for type in (*body.inputs, *body.outputs)):
        return _for_each_slot(lo, op, rule)
    # The slots of a complex number are its parts.
    return lo.grouped(op.results, rule(lo.code, op, *lo.flat(op.operands)))


@SCALARS.register(Decomposable)
def _through_decomposition(lo: Lowering, op: Decomposable) -> Sequence[Tile]:
    if (region := decomposition(op)) is None:
        raise Refused("irtool has no lowering for it")
    return lo.expand(region, op.decomposed_operands)


def source_element(op: Operation) -> Type:
    return element_of(op.operands[0].type)


def result_element(op: Operation) -> Type:
    return element_of(op.results[0].type)


@elementwise(arith.Select)
def _select(code: Code, op: Operation, condition: Value, yes: Value, no: Value) -> Value:
    return code.select(condition, yes, no)


@elementwise(arith.Bitcast)
def _reinterpret(code: Code, op: Operation, value: Value) -> Value:
    return code.cast(llvm.Bitcast, value, held_number(result_element(op)))
