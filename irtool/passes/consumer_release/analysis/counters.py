"""Integers along one path through a kernel: sums of unknowns, split into cases on demand.

A slot is a counter modulo a small number. So where a remainder or a comparison depends on an
unknown, `Split` asks the caller to go on once for each case of it. Unknown counters are taken
not to overflow, and to be divided only when they are not negative.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from math import gcd
from typing import NamedTuple

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.analysis.constants.integers import RELATIONS
from irtool.dialects import arith
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.types import I1

_ENDLESS = 1 << 256
_HUGE = 1 << 128
_identities = count()


class Unknown(NamedTuple):
    identity: int
    low: int
    high: int


class Count(NamedTuple):
    """`constant`, plus each unknown times its factor."""

    constant: int
    terms: tuple[tuple[Unknown, int], ...] = ()

    @property
    def bounds(self) -> tuple[int, int]:
        ends = [sorted((term.low * factor, term.high * factor)) for term, factor in self.terms]
        return self.constant + sum(e[0] for e in ends), self.constant + sum(e[1] for e in ends)

    def plus(self, other: Count, scale: int = 1) -> Count:
        factors = dict(self.terms)
        for term, factor in other.terms:
            factors[term] = factors.get(term, 0) + factor * scale
        terms = tuple(sorted(item for item in factors.items() if item[1]))
        return Count(self.constant + other.constant * scale, terms)

    def times(self, scale: int) -> Count:
        return ZERO.plus(self, scale)

    def substitute(self, replace: Callable[[Unknown], Count | None]) -> Count:
        result = Count(self.constant)
        for term, factor in self.terms:
            result = result.plus(replace(term) or Count(0, ((term, 1),)), factor)
        return result


ZERO = Count(0)


class Split(Exception):
    """The answer differs between these `cases`, which together are all that `unknown` can be."""

    def __init__(self, unknown: Unknown, cases: Sequence[Count]) -> None:
        self.unknown = unknown
        self.cases = cases


def between(low: int = -_ENDLESS, high: int = _ENDLESS) -> Count:
    """A new unknown."""
    if low == high:
        return Count(low)
    low, high = low if low > -_HUGE else -_ENDLESS, high if high < _HUGE else _ENDLESS
    return Count(0, ((Unknown(next(_identities), low, high), 1),))


def remainder(value: Count, divisor: int) -> int:
    for term, factor in value.terms:
        if (stride := divisor // gcd(factor, divisor)) > 1:
            spans = [
                (r, -((r - term.low) // stride), (term.high - r) // stride) for r in range(stride)
            ]
            cases = [Count(r).plus(between(lo, hi), stride) for r, lo, hi in spans if lo <= hi]
            raise Split(term, cases)
    return value.constant % divisor


def is_true(value: Count) -> bool:
    return remainder(value, 2) == 1


def is_less(left: Count, right: Count) -> bool | None:
    """None if that depends on several unknowns."""
    difference = left.plus(right, -1)
    low, high = difference.bounds
    if high < 0 or low >= 0:
        return high < 0
    if len(difference.terms) > 1:
        return None
    ((term, factor),) = difference.terms
    last = (-difference.constant - 1) // factor if factor > 0 else difference.constant // -factor
    raise Split(term, [between(term.low, last), between(last + 1, term.high)])


def widen(value: Count, period: int, limit: int) -> Count:
    """One of finitely many counts that covers `value`.

    Beyond `limit`, only the sign and the remainder by `period` are kept.
    """
    low, high = value.bounds
    if low == high and abs(low) <= limit:
        return value
    stride = gcd(period, *(factor for _, factor in value.terms))
    rest = value.constant % stride
    first = -((rest - min(low, limit + 1)) // stride) if low >= -limit else -_ENDLESS
    last = (max(high, -limit - 1) - rest) // stride if high <= limit else _ENDLESS
    return Count(rest).plus(between(first, last), stride)


def compute(op: Operation, operands: Sequence[Count], period: int) -> Count:
    """The result of an integer op of arith. Divisions by the factors of `period` are exact."""
    type = op.results[0].type
    is_logic = op.operands[0].type is I1
    if is_logic:
        operands = [Count(is_true(operand)) for operand in operands]
    if not any(operand.terms for operand in operands):
        pairs = zip(operands, op.operand_types, strict=True)
        results = evaluate_scalars(op, [IntegerAttr(v.constant, t) for v, t in pairs])
        result = results[0] if results else None
        return Count(result.value) if isinstance(result, IntegerAttr) else between()
    if isinstance(op, arith.CmpI):
        truth = compare(op.predicate, *operands)
        return between(0, 1) if truth is None else Count(truth)
    if isinstance(
        op, arith.ExtSI | arith.ExtUI | arith.TruncI | arith.IndexCast | arith.IndexCastUI
    ):
        return Count(is_true(operands[0])) if type is I1 else operands[0]
    return _binary(op, operands[0], operands[1], period) if len(operands) == 2 else between()


def compare(predicate: str, left: Count, right: Count) -> bool | None:
    if predicate[0] == "u" and min(left.bounds[0], right.bounds[0]) < 0:
        for side in (left, right):
            if is_less(side, ZERO) is not False:
                return None
    relation = RELATIONS[predicate[-2:]]
    below, equal, above = relation(0, 1), relation(0, 0), relation(1, 0)
    if below != equal and (is_below := is_less(left, right)) is not False:
        return is_below and below
    if above != equal and (is_above := is_less(right, left)) is not False:
        return is_above and above
    return equal


def _binary(op: Operation, left: Count, right: Count, period: int) -> Count:
    if isinstance(op, arith.AddI | arith.SubI):
        return left.plus(right, 1 if isinstance(op, arith.AddI) else -1)
    if isinstance(op, arith.MinSI | arith.MaxSI) and (less := is_less(left, right)) is not None:
        return left if less == isinstance(op, arith.MinSI) else right
    if isinstance(op, arith.MulI | arith.AndI | arith.XOrI) and not left.terms:
        left, right = right, left
    number = right.constant
    if right.terms:
        return between()
    if isinstance(op, arith.MulI):
        return left.times(number)
    if isinstance(op, arith.ShLI) and 0 <= number < 32:
        return left.times(1 << number)
    if isinstance(op, arith.XOrI) and number == 1:
        return left.plus(Count(-1 if is_true(left) else 1))
    if isinstance(op, arith.ShRSI | arith.ShRUI) and 0 <= number < 32:
        return _divide(left, 1 << number, period)[0]
    if isinstance(op, arith.DivSI | arith.DivUI | arith.FloorDivSI) and number > 0:
        return _divide(left, number, period)[0]
    if (divisor := modulus(op, number)) is not None:
        return _divide(left, divisor, period)[1]
    return between()


def modulus(op: Operation, number: int) -> int | None:
    """What `op` takes the remainder by, if it does so when its right operand is `number`."""
    if isinstance(op, arith.RemSI | arith.RemUI) and number > 0:
        return number
    is_mask = isinstance(op, arith.AndI) and number >= 0 and not number & (number + 1)
    return number + 1 if is_mask else None


def _divide(value: Count, divisor: int, period: int) -> tuple[Count, Count]:
    stride = gcd(divisor, *(factor for _, factor in value.terms))
    if period % (divisor // stride):
        low, high = value.bounds
        return between(low // divisor, -(-high // divisor)), between(0, divisor - 1)
    rest = remainder(value, divisor)
    terms = tuple((term, factor // divisor) for term, factor in value.terms)
    return Count(value.constant // divisor, terms), Count(rest)
