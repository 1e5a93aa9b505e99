"""Constant evaluation agrees with the interpreter, for every arith and math op, on edge values."""

import math
import random
from itertools import product

import pytest
from support.equivalence import assert_equivalent
from support.generators.scalars import FLOAT_PREDICATES, INT_PREDICATES

from irtool.analysis.constants.evaluation import (
    MAX_ELEMENTS,
    evaluate,
    evaluate_body,
    evaluate_scalars,
)
from irtool.dialects import arith
from irtool.dialects.arith.casts import ROUNDING_MODES
from irtool.driver.running import as_module
from irtool.ir.attributes import FloatAttr, IntegerAttr
from irtool.ir.core import Block, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.field_rules import check_types
from irtool.ir.registry import lookup_op, ops_of
from irtool.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I8,
    I64,
    INDEX,
    FloatType,
    FunctionType,
    IntegerType,
    TensorType,
    bit_width,
)
from irtool.syntax import print_op

SCALE = FloatType("f8E8M0FNU")
TYPES = [I1, I8, I64, INDEX, IntegerType(70), FloatType("f8E4M3FN"), F16, BF16, F32, F64]
OPS = {**ops_of("arith"), **ops_of("math")}
del OPS["arith.constant"]
OPTIONS = {
    "overflow_flags": [arith.OVERFLOW(), arith.OVERFLOW("nsw"), arith.OVERFLOW("nuw")],
    "exact": [False, True],
    "rounding_mode": [None, *ROUNDING_MODES],
}
MAX_ROWS = 200


def edge_values(type):
    if not isinstance(type, FloatType):
        half = 1 << bit_width(type) - 1
        numbers = [0, 1, -1, 2, -3, 7, 8, 63, 64, half, half - 1, half + 1, (1 << 53) + 1, 257]
        return list(dict.fromkeys(IntegerAttr(number, type) for number in numbers))
    largest = FloatAttr(FloatAttr.of(math.inf, type).bits - 1, type).value
    sizes = [0.0, 0.1, 0.5, 1.0, 1 + 2**-8, 1 + 2**-11, 2.5, 3.0, 128.0, 2.0**63, math.inf]
    sizes += [FloatAttr(1, type).value, largest]
    numbers = [math.nan, *sizes, *(-size for size in sizes)]
    return list(dict.fromkeys(FloatAttr.of(number, type) for number in numbers))


def variants(kind):
    """The op on scalars: with each choice of types that it accepts, and each of its options."""
    fields = kind.definition.fields
    options = {name: values for name, values in OPTIONS.items() if name in fields}
    if "predicate" in fields:
        options["predicate"] = INT_PREDICATES if kind is arith.CmpI else FLOAT_PREDICATES
    free = [field for field in kind.definition.values if field.like is None]
    choices = [[SCALE] if field.name == "scale" else TYPES for field in free]
    for types, settings in product(product(*choices), product(*options.values())):
        chosen = {field.name: type for field, type in zip(free, types, strict=True)}
        given = dict(zip(options, settings, strict=True))
        if not all(field.accepts(chosen[field.name]) for field in free):
            continue
        for field in kind.definition.values:
            if not field.is_result:
                given[field.name] = Value(chosen[field.like or field.name])
            elif field.like is None:
                given[field.name] = chosen[field.name]
        op = kind.build(**given)
        try:
            check_types(op)
            for rule in kind.definition.signature_rules:
                rule(op)
        except IRError:
            continue
        yield op


def function_of(name, ops, results):
    block = Block()
    for op in ops:
        block.insert(op)
    block.insert(lookup_op("func.return")(results))
    signature = FunctionType([], [result.type for result in results])
    return lookup_op("func.func").build(
        sym_name=name, function_type=signature, body=Region([block])
    )


def module_of(ops, results):
    module = as_module("module {}")
    module.body.entry.insert(function_of("main", ops, results))
    return module


@pytest.mark.parametrize("name", sorted(OPS))
def test_agrees_with_the_interpreter(name):
    computed, computed_results, folded = [], [], []
    for scalar_op in variants(OPS[name]):
        rows = list(product(*map(edge_values, scalar_op.operand_types)))
        rows = random.Random(0).sample(rows, min(len(rows), MAX_ROWS))
        rows = [row for row in rows if evaluate_scalars(scalar_op, row)]
        if not rows:
            continue
        columns = [
            DenseElementsAttr.of(TensorType([len(rows)], column[0].type), column)
            for column in zip(*rows, strict=True)
        ]
        constants = [arith.Constant.of(column) for column in columns]
        types = [TensorType([len(rows)], type) for type in scalar_op.result_types]
        op = scalar_op.remake([constant.result for constant in constants], types)
        computed += [*constants, op]
        computed_results += op.results
        folded += map(arith.Constant.of, evaluate(op, columns))
    assert folded
    before = module_of(computed, computed_results)
    after = module_of(folded, [constant.result for constant in folded])
    assert_equivalent(before, after, trials=1)
    if name.startswith("arith."):
        # This direction fails if an op was folded where it is undefined or gives poison.
        assert_equivalent(after, before, trials=1)


def test_large_constants_are_left_alone():
    type = TensorType([MAX_ELEMENTS + 1], I8)
    attr = DenseElementsAttr.of(type, [IntegerAttr(n, I8) for n in range(type.size)])
    op = arith.AddI.build(lhs=Value(type), rhs=Value(type))
    assert evaluate(op, [attr, attr]) is None


def test_a_body_is_evaluated_without_being_changed():
    module = as_module("""
        func.func @f(%x: f32, %y: f32) -> (f32, f32) {
          %negated = arith.negf %x : f32
          %unknown = arith.mulf %x, %y : f32
          return %negated, %unknown : f32, f32
        }""")
    text, body = print_op(module), module.body.entry.first.body.entry
    assert evaluate_body(body, [FloatAttr.of(0.0, F32), None]) == [FloatAttr.of(-0.0, F32), None]
    assert print_op(module) == text
