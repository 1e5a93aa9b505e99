"""The results of an op whose operands are constants. Nothing here changes IR.

There is no result where the op is undefined or gives poison, also by breaking one of its flags.
"""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.constants import floats, integers
from irtool.analysis.constants.scalars import Scalar, uniform_scalar
from irtool.analysis.constants.table import SCALAR_RULES, evaluates
from irtool.dialects import arith
from irtool.dialects.scalar_bodies import ScalarBody, scalar_body
from irtool.dialects.scalar_ops import signless
from irtool.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import ConstantLike, Pure, constant_of
from irtool.ir.types import ComplexType, RankedType, Type

__all__ = [
    "MAX_ELEMENTS",
    "evaluate",
    "evaluate_body",
    "evaluate_scalars",
    "evaluates",
    "floats",
    "integers",
    "why_not_evaluated",
]

MAX_ELEMENTS = 4096
"""Constants with more elements than this are evaluated only if they are splats."""


def evaluate_scalars(op: Operation, scalars: Sequence[Attribute]) -> tuple[Attribute, ...] | None:
    """One element of each result, from one element of each operand, whatever the op's shape."""
    rule = SCALAR_RULES.get(op)
    if rule is None and (body := scalar_body(op)):
        return _evaluate_scalar_body(body, scalars)
    if rule is None or not all(isinstance(scalar, Scalar) for scalar in scalars):
        return None
    results = rule(op, *scalars)
    return (results,) if isinstance(results, Attribute) else results


def _evaluate_scalar_body(
    body: ScalarBody, elements: Sequence[Attribute]
) -> tuple[Attribute, ...] | None:
    parts = [part for pair in zip(body.inputs, elements, strict=True) for part in _parts(*pair)]
    if [part.type if isinstance(part, Scalar) else None for part in parts] != [
        arg.type for arg in body.args
    ]:
        return None
    # Poison, or what cannot be computed exactly, is left out: a select may still pass it over.
    known = dict(zip(body.args, parts, strict=True))
    for op in body.ops:
        operands = [known[value] for value in op.operands if value in known]
        results: Sequence[Attribute | None] | None = None
        if isinstance(op, ConstantLike):
            results = [uniform_scalar(op.constant)]
        elif len(operands) == len(op.operands):
            results = evaluate_scalars(op, operands)
        elif isinstance(op, arith.Select) and isinstance(c := known.get(op.condition), IntegerAttr):
            results = [known.get(op.true_value if c.value else op.false_value)]
        if results is None and not isinstance(op, Pure):
            return None
        known.update({v: attr for v, attr in zip(op.results, results or (), strict=False) if attr})
    if not all(value in known for value in body.results):
        return None
    return tuple(_element(*pair) for pair in body.grouped(known[value] for value in body.results))


def _parts(type: Type, element: Attribute) -> Sequence[Attribute]:
    if isinstance(element, IntegerAttr):
        return [IntegerAttr(element.value, signless(element.type))]
    is_complex = isinstance(type, ComplexType)
    return element.items if isinstance(element, ArrayAttr) and is_complex else [element]


def _element(type: Type, parts: Sequence[Attribute]) -> Attribute:
    if isinstance(type, ComplexType):
        return ArrayAttr(tuple(parts))
    return IntegerAttr(parts[0].value, type) if isinstance(parts[0], IntegerAttr) else parts[0]


def _has_rule(op: Operation) -> bool:
    return SCALAR_RULES.get(op) is not None or scalar_body(op) is not None


def evaluate(op: Operation, operands: Sequence[Attribute]) -> tuple[Attribute, ...] | None:
    """A constant of each result's type, from a constant of each operand's."""
    types = [type for type in op.result_types if isinstance(type, RankedType) and type.is_static]
    if not any(isinstance(operand, DenseElementsAttr) for operand in operands):
        return None if types else evaluate_scalars(op, operands)
    if len(types) != len(op.results) or not _has_rule(op):
        return None
    columns = _columns(operands, types[0].size or 0)
    if columns is None:
        return None
    rows = list(zip(*columns, strict=True))
    known: dict[tuple[Attribute, ...], tuple[Attribute, ...]] = {}
    for row in dict.fromkeys(rows):
        if (results := evaluate_scalars(op, row)) is None:
            return None
        known[row] = results
    return tuple(
        DenseElementsAttr.of(type, [known[row][index] for row in rows])
        for index, type in enumerate(types)
    )


def why_not_evaluated(op: Operation, operands: Sequence[Attribute]) -> str | None:
    """Why `evaluate` gave nothing; None if it has no rule for `op`."""
    if not _has_rule(op):
        return None
    for operand in operands:
        if not isinstance(operand, Scalar | DenseElementsAttr):
            return "an operand is a constant whose elements are not read"
        if isinstance(operand, Scalar) or operand.is_splat:
            continue
        if (operand.type.size or 0) > MAX_ELEMENTS:
            return f"an operand has more than {MAX_ELEMENTS:,} elements"
    return "for these constants it is undefined, gives poison, or cannot be computed exactly"


def _columns(operands: Sequence[Attribute], size: int) -> list[list[Attribute]] | None:
    """The elements of each operand; just one if all operands are uniform."""
    scalars = [
        each.element(0)
        if isinstance(each, DenseElementsAttr) and each.is_splat
        else uniform_scalar(each)
        for each in operands
    ]
    count = size if None in scalars else 1
    if count > MAX_ELEMENTS:
        return None
    columns: list[list[Attribute]] = []
    for operand, scalar in zip(operands, scalars, strict=True):
        if scalar is not None:
            columns.append([scalar] * count)
        elif isinstance(operand, DenseElementsAttr) and operand.type.size == count:
            columns.append(operand.elements())
        else:
            return None
    return columns


def evaluate_body(
    block: Block, args: Sequence[Attribute | None], wanted: Sequence[Value] | None = None
) -> list[Attribute | None]:
    """The `wanted` values, or what the terminator is given. None is unknown, also in `args`.

    Ops that have no result for these arguments are passed over: the caller must judge whether
    they have effects or could trap.
    """
    known: dict[Value, Attribute | None] = dict(zip(block.args, args, strict=True))

    def lookup(values: Sequence[Value]) -> list[Attribute | None]:
        return [known[value] if value in known else constant_of(value) for value in values]

    for op in block:
        operands = [attr for attr in lookup(op.operands) if attr is not None]
        if len(operands) == len(op.operands) and (results := evaluate(op, operands)):
            known.update(zip(op.results, results, strict=True))
    return lookup(block.terminator.operands if wanted is None else wanted)
