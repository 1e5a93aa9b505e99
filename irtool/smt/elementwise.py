"""Ops on single elements: one rule serves scalars, tensors and vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from irtool.dialects.arith.families import fastmath_flags
from irtool.ir.core import Operation, Region
from irtool.ir.op_table import OpTable
from irtool.ir.traits import Commutative, ConstantLike
from irtool.ir.types import AnyMemRef, FloatType, IntegerType, bit_width, element_of
from irtool.smt.encoder import Encoder, encodes, only_yields
from irtool.smt.logic import floats, integers
from irtool.smt.logic.terms import BOOL, NoProof, Term, all_equal, any_of, in_order, symbol
from irtool.smt.values import Point, Scalar, Tensor, has_type, unknown

FormulaT = TypeVar("FormulaT", bound=Callable[..., Any])
_POISONING = {"nnan": "isNaN", "ninf": "isInfinite"}


class Formula(NamedTuple):
    formula: Callable[..., Any]
    sees_poison: bool
    is_total: bool


FORMULAS: OpTable[Formula] = OpTable("formula", "irtool.smt.dialects")


def elementwise(
    *classes: type[Operation], sees_poison: bool = False, is_total: bool = True
) -> Callable[[FormulaT], FormulaT]:
    """Registers a function of the encoder, the op and a term per operand. Fastmath is seen to.

    It returns a term, a `Scalar` where it makes poison, or a list of those. If it `sees_poison`,
    it gets a `Scalar` per operand. It `is_total` if it is never undefined.
    """

    def register(formula: FormulaT) -> FormulaT:
        FORMULAS.add(classes, Formula(formula, sees_poison, is_total), formula)
        encodes(*classes)(encode_elementwise)
        return formula

    return register


def is_total(region: Region) -> bool:
    """Whether a body is seen to be defined for all arguments."""
    return all(
        isinstance(op, ConstantLike)
        or only_yields(op)
        or ((entry := FORMULAS.get(op)) and entry.is_total and _is_on_scalars(op))
        for op in region.walk()
    )


def _is_on_scalars(op: Operation) -> bool:
    return all(type is element_of(type) for type in op.operand_types)


def encode_elementwise(e: Encoder, op: Operation) -> list[Any]:
    entry = FORMULAS.get(op)
    assert entry is not None
    for type in map(element_of, (*op.operand_types, *op.result_types)):
        if isinstance(type, IntegerType) and not type.width:
            raise NoProof("arithmetic on i0 has no encoding")
        if isinstance(type, FloatType) and not entry.sees_poison:
            floats.sort_of(type)
    return each_element(e, op, lambda e, xs: _apply(e, op, entry, xs), is_total=entry.is_total)


def each_element(
    e: Encoder,
    op: Operation,
    compute: Callable[[Encoder, Sequence[Scalar]], list[Scalar]],
    *,
    is_total: bool,
) -> list[Any]:
    if any(isinstance(type, AnyMemRef) for type in op.operand_types):
        raise NoProof(f"'{op.name}' has no meaning on memrefs")
    operands = e.all(op.operands)
    shapes = [each.shape for each in operands if isinstance(each, Tensor)]
    if not shapes:
        return compute(e, operands)
    for shape in shapes[1:]:
        e.require(all_equal(shape, shapes[0]))
    for type in op.result_types:
        e.require(has_type(shapes[0], type))

    def body(e: Encoder, at: Point) -> list[Scalar]:
        return compute(e, [each.at(at) if isinstance(each, Tensor) else each for each in operands])

    return e.tabulate(shapes[0], len(op.results), body, is_total=is_total)


def _apply(e: Encoder, op: Operation, entry: Formula, operands: Sequence[Scalar]) -> list[Scalar]:
    terms, flags = [each.term for each in operands], fastmath_flags(op)
    if flags - _POISONING.keys() and not e.may_be_exact(op):
        outcome = uninterpreted(op, terms)
    else:
        outcome = entry.formula(e, op, *(operands if entry.sees_poison else terms))
    inherited = [] if entry.sees_poison else [each.poison for each in operands]
    results = []
    for each in outcome if isinstance(outcome, list) else [outcome]:
        term, poison = each if isinstance(each, Scalar) else Scalar(each)
        seen = [value for value in (*terms, term) if value.sort.kind == "float"]
        broken = [floats.test(_POISONING[f], x) for f in _POISONING if f in flags for x in seen]
        results.append(Scalar(term, any_of([poison, *inherited, *broken])))
    return results


def uninterpreted(op: Operation, terms: Sequence[Term]) -> list[Any]:
    """For an op with a choice of results: the same op makes the same choice in both versions."""
    types = [element_of(each) for each in op.operand_types]
    args = tuple(
        term if isinstance(type, FloatType) else integers.as_bits(term, bit_width(type))
        for term, type in zip(terms, types, strict=True)
    )
    args = tuple(in_order(args)) if isinstance(op, Commutative) else args
    name: Any = (
        type(op),
        frozenset((k, v) for k, v in op.attrs.items() if k in op.definition.property_keys),
    )
    results = enumerate(map(element_of, op.result_types))
    return [unknown((name, number), element, point=args) for number, element in results]


def open_choice(what: str, *terms: Term) -> Term:
    """True or false, at will. Only the very same terms are sure to get the same."""
    return symbol((what, *terms), BOOL)


def operand_width(op: Operation) -> int:
    return bit_width(element_of(op.operands[0].type))


def result_width(op: Operation) -> int:
    return bit_width(element_of(op.results[0].type))
