"""Constants, and ops that work on each element."""

from __future__ import annotations

from typing import Any

from irtool.dialects import arith
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalar_ops import signless
from irtool.dialects.stablehlo import comparisons, constants, conversions, reductions
from irtool.dialects.stablehlo.elementwise import OnElements
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr, DenseResourceAttr
from irtool.ir.types import ComplexType, IntegerType, bit_width
from irtool.transforms.decompositions.stablehlo.code import (
    Code,
    Tensor,
    Values,
    decomposes,
    loops,
    without_sign,
)


@decomposes(constants.Constant)
def constant(code: Code, op: Any) -> Tensor:
    value: Any = op.value
    type: Any = without_sign(value.type)
    if isinstance(value, DenseElementsAttr):
        value = DenseElementsAttr(type, value.data)
    elif isinstance(value, DenseResourceAttr):
        value = DenseResourceAttr(value.resource, type)
    elif type is not value.type:
        code.refuse("has a sign that its attribute cannot lose")
    return code.insert(arith.Constant.of(value))[0]


@decomposes(
    OnElements,
    comparisons.TakesScalars,
    conversions.ElementwiseBitcast,
    reductions.Map,
)
def _each_element(code: Code, op: Operation, *operands: Tensor) -> Values:
    def body(b: Code, *elements: Value) -> Values:
        elements = elements[:-1]
        if isinstance(op, reductions.Map):
            return b.run(op.body, elements)
        if isinstance(op, HasScalarBody):
            return b.on_elements(op, elements)
        [kind] = type(op).__subclasses__()
        assert issubclass(kind, HasScalarBody)
        return [b.like(kind, elements, [value.type.element for value in given], element)]

    given: Values = op.operands
    results: Values = op.results
    element = results[0].type.element
    sizes = code.sizes(max(operands, key=lambda value: value.type.rank))
    inputs = [(value, loops(value.type.rank)) for value in operands]
    return code.generic(inputs, [code.empty(sizes, element)], body)


@decomposes(conversions.BitcastConvert)
def _regroup_bits(code: Code, op: Any, source: Tensor) -> Tensor:
    before, after = source.type.element, signless(op.result.type.element)
    if before is after:
        return source
    if isinstance(before, ComplexType):
        code.refuse("regroups complex numbers")
    have, want, sizes = bit_width(before), bit_width(after), code.sizes(source)

    def as_type(b: Code, value: Value, type: Any) -> Value:
        return value if value.type is type else b.bitcast(value, to=type)

    def bits(b: Code, at: Any) -> Value:
        return as_type(b, b.extract(source, at), IntegerType(have))

    def part(b: Code, at: list[Value]) -> Value:
        shift = b.index_cast(b.muli(at[-1], want), to=IntegerType(have))
        return as_type(b, b.trunci(b.shrui(bits(b, at[:-1]), shift), to=IntegerType(want)), after)

    def whole(b: Code, at: list[Value]) -> Value:
        total = b.constant(0, IntegerType(want))
        for n in range(want // have):
            total = b.ori(total, b.shli(b.extui(bits(b, [*at, n]), to=total.type), n * have))
        return as_type(b, total, after)

    if want < have:
        return code.generate([*sizes, have // want], after, part)
    return code.generate(sizes[:-1], after, whole)
