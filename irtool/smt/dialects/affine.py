"""The affine dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from irtool.dialects import affine
from irtool.ir.affine import AffineMap
from irtool.ir.core import Value
from irtool.ir.types import INDEX, bit_width
from irtool.smt import buffers
from irtool.smt.affine_maps import evaluate, evaluate_with_overflow
from irtool.smt.dialects.scf import encode_if
from irtool.smt.encoder import Encoder, as_index, encodes
from irtool.smt.logic.integers import as_number, fits
from irtool.smt.logic.terms import FALSE, Term, all_of, any_of, equal, integer, maximum, minimum
from irtool.smt.loops import Range, encode_counting_loop
from irtool.smt.values import Point, Scalar


def _apply_map(e: Encoder, map: AffineMap, operands: Sequence[Value]) -> Point:
    return evaluate(e, map.results, e.numbers(operands), map.dims)


def _numbers(e: Encoder, values: Sequence[Value]) -> tuple[list[Term], Term]:
    """For an op that passes poison on: the numbers, and whether any is poison."""
    scalars = e.all(values)
    numbers = [as_number(each.term, bit_width(INDEX)) for each in scalars]
    return numbers, any_of(each.poison for each in scalars)


@encodes(affine.Apply, affine.Min, affine.Max)
def _apply(e: Encoder, op: affine.Apply | affine.Min | affine.Max) -> Scalar:
    numbers, poison = _numbers(e, op.operands)
    for number in sorted(op.map.inputs_of_divisors):
        e.defined(op.operands[number])
    results, overflows = evaluate_with_overflow(e, op.map.results, numbers, op.map.dims)
    result = reduce(minimum if isinstance(op, affine.Min) else maximum, results)
    return Scalar(as_index(result).term, poison | overflows)


def _basis(e: Encoder, op: affine.Delinearizing | affine.Linearizing) -> Point:
    basis = e.numbers(op.basis)
    e.require(all_of(size > 0 for size in basis))
    return basis


@encodes(affine.Delinearizing)
def _delinearize(e: Encoder, op: affine.Delinearizing) -> list[Scalar]:
    ((index,), poison), basis = _numbers(e, [op.linear_index]), _basis(e, op)
    rest, digits = index, []
    for size in basis[::-1][: len(op.results) - 1]:
        digits.append(rest % size)
        rest //= size
    if len(basis) == len(op.results):
        poison |= (index < 0) | (rest >= basis[0])
    return [Scalar(as_index(digit).term, poison) for digit in (rest, *digits[::-1])]


@encodes(affine.Linearizing)
def _linearize(e: Encoder, op: affine.Linearizing) -> Scalar:
    (digits, poison), basis, total = _numbers(e, op.multi_index), _basis(e, op), integer(0)
    for digit, size in zip(digits, [None, *basis][-len(digits) :], strict=True):
        total = digit if size is None else total * size + digit
        if op.disjoint:
            poison |= (digit < 0) | (FALSE if size is None else digit >= size)
    return Scalar(as_index(total).term, poison | ~fits(total, bit_width(INDEX)))


@encodes(affine.Load)
def _load(e: Encoder, op: affine.Load) -> Scalar:
    return buffers.load(e, e[op.operands[0]], _apply_map(e, op.map, op.operands[1:]))


@encodes(affine.Store)
def _store(e: Encoder, op: affine.Store) -> None:
    value, target, *indices = op.operands
    buffers.store(e, e[target], _apply_map(e, op.map, indices), e[value])


@encodes(affine.If)
def _if(e: Encoder, op: affine.If) -> list[Any]:
    condition = op.condition
    values = evaluate(e, condition.constraints, e.numbers(op.operands), condition.dims)
    pairs = zip(values, condition.is_equality, strict=True)
    return encode_if(e, op, all_of(equal(x, 0) if is_zero else x >= 0 for x, is_zero in pairs))


@encodes(affine.For)
def _for(e: Encoder, op: affine.For) -> list[Any]:
    lower = reduce(maximum, _apply_map(e, op.lower_map, op.lower_inputs))
    upper = reduce(minimum, _apply_map(e, op.upper_map, op.upper_inputs))
    return encode_counting_loop(e, op, Range(lower, upper, integer(op.step)))
