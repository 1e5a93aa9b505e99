"""Loops, branches and calls."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import cf, func, scf
from irtool.dialects.stablehlo.calls import ANNOTATIONS, Composite, CustomCall
from irtool.dialects.stablehlo.control import Case, If, Return, While
from irtool.dialects.stablehlo.tuples import OptimizationBarrier
from irtool.ir.attributes import StringAttr
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.types import I1, INDEX, TensorType, Type
from irtool.transforms.decompositions.stablehlo.code import (
    Code,
    Tensor,
    Values,
    decomposes,
    without_sign,
)


def _copied(code: Code, region: Region, takes: Sequence[Type]) -> tuple[Code, Region, Values]:
    """Copies `region` without its terminator. Also gives code for a new one, and its operands."""
    block = Block(takes)
    inside = Code(code.build.at_end(block))
    pairs = zip(region.entry.args, block.args, strict=True)
    values: dict[Value, Value] = {old: inside.retyped(new, old.type) for old, new in pairs}
    *ops, end = region.entry
    if not isinstance(end, Return):
        code.refuse("has a region with an unknown end")
    for op in ops:
        inside.build.clone(op, values)
    return inside, Region([block]), [values.get(value, value) for value in end.operands]


def _yielding(code: Code, region: Region, takes: Sequence[Type], gives: Sequence[Type]) -> Region:
    inside, copy, results = _copied(code, region, takes)
    inside.insert(scf.Yield([*map(inside.retyped, results, gives)]))
    return copy


def _result_types(code: Code, op: Operation) -> list[Type]:
    """The result types for an scf op. Only a tensor can be cast where its type differs."""
    for region in op.regions:
        lists = [region.entry.arg_types, region.entry.terminator.operand_types, op.operand_types]
        for type in (type for types in lists for type in types):
            if not isinstance(type, TensorType) and type not in op.result_types:
                code.refuse("carries a value whose type changes")
    return [*map(without_sign, op.result_types)]


@decomposes(While)
def _while(code: Code, op: While, *inits: Value) -> Values:
    types = _result_types(code, op)
    for at, value in enumerate(op.yielded_values):
        if isinstance(type := types[at], TensorType):
            # A size is static only if all iterations have it.
            others: Values = [value, inits[at]]
            shapes = zip(type.shape, *(each.type.shape for each in others), strict=True)
            types[at] = type.with_shape([n[0] if len(set(n)) == 1 else None for n in shapes])
    inside, before, [goes_on] = _copied(code, op.cond, types)
    inside.insert(scf.Condition([inside.extract(goes_on), *before.entry.args]))
    after = _yielding(code, op.body, types, types)
    return code.insert(
        scf.While([*map(code.retyped, inits, types)], types, regions=[before, after])
    )


@decomposes(If, Case)
def _branch(code: Code, op: If | Case, selector: Tensor) -> Values:
    types, choice = _result_types(code, op), code.extract(selector)
    regions = [_yielding(code, region, (), types) for region in op.regions]
    if isinstance(op, If):
        return code.insert(scf.If([choice], types, regions=regions))
    if len(regions) == 2:
        return code.insert(scf.If([code.compare("eq", choice, 0)], types, regions=regions))
    switch = scf.IndexSwitch.build(
        selector=code.index_cast(choice, to=INDEX),
        cases=range(len(regions) - 1),
        default_region=regions[-1],
        case_regions=regions[:-1],
        outputs=types,
    )
    return code.insert(switch)


@decomposes(OptimizationBarrier)
def _identity(code: Code, op: Operation, *operands: Value) -> Values:
    return operands


@decomposes(Composite)
def _composite(code: Code, op: Composite, *operands: Value) -> Values:
    if op.bodies:
        code.refuse("has regions")
    operands = tuple(map(code.retyped, operands, op.operand_types))
    return code.insert(func.Call(operands, op.result_types, {"callee": op.attrs["decomposition"]}))


@decomposes(CustomCall)
def _custom_call(code: Code, op: CustomCall, *operands: Value) -> Values:
    if op.target in ANNOTATIONS and op.operand_types == op.result_types:
        return operands
    takes_condition = operands and operands[0].type is TensorType((), I1)
    if op.target != "shape_assertion" or op.results or not takes_condition:
        code.refuse("calls what only a backend knows")
    given = op.attrs.get("error_message")
    message = given.value if isinstance(given, StringAttr) else "the shapes do not fit"
    return code.insert(cf.Assert.build(condition=code.extract(operands[0]), message=message))
