"""Integers along one path through a kernel: sums of unknowns, split into cases on demand.

A slot is a counter modulo a small number. So where a remainder or a comparison depends on an
unknown, `Split` asks the caller to go on once for each case of it. Unknown counters are taken
not to overflow, and to be divided only when they are not negative.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.analysis.constants.integers import RELATIONS
from irtool.analysis.integers.linear import (
    Atom,
    Form,
    Interval,
    Linear,
    constant_of,
    interval_of,
    terms_of,
)
from irtool.dialects import arith
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.types import I1

_ENDLESS = 1 << 256
_HUGE = 1 << 128


class Split(Exception):
    """The answer differs between these `cases`, which together are all that `unknown` can be."""

    def __init__(self, unknown: Atom, cases: Sequence[Form]) -> None:
        self.unknown = unknown
        self.cases = cases


def between(low: int = -_ENDLESS, high: int = _ENDLESS) -> Form:
    """A new unknown."""
    if low == high:
        return low
    low, high = low if low > -_HUGE else -_ENDLESS, high if high < _HUGE else _ENDLESS
    return Linear({Atom(Interval(low, high)): 1})


def remainder(value: Form, divisor: int) -> int:
    for term, factor in terms_of(value).items():
        if (stride := divisor // gcd(factor, divisor)) > 1:
            low, high = term.interval
            spans = [(r, -((r - low) // stride), (high - r) // stride) for r in range(stride)]
            raise Split(term, [r + between(lo, hi) * stride for r, lo, hi in spans if lo <= hi])
    return constant_of(value) % divisor


def is_true(value: Form) -> bool:
    return remainder(value, 2) == 1


def is_less(left: Form, right: Form) -> bool | None:
    """None if that depends on several unknowns."""
    difference = left - right
    low, high = interval_of(difference)
    if high < 0 or low >= 0:
        return high < 0
    if isinstance(difference, int) or len(difference.terms) > 1:
        return None
    ((term, factor),) = difference.terms.items()
    last = (-difference.constant - 1) // factor if factor > 0 else difference.constant // -factor
    raise Split(term, [between(term.interval.low, last), between(last + 1, term.interval.high)])


def widen(value: Form, period: int, limit: int) -> Form:
    """One of finitely many counts that covers `value`.

    Beyond `limit`, only the sign and the remainder by `period` are kept.
    """
    low, high = interval_of(value)
    if low == high and abs(low) <= limit:
        return value
    stride = gcd(period, *terms_of(value).values())
    rest = constant_of(value) % stride
    first = -((rest - min(low, limit + 1)) // stride) if low >= -limit else -_ENDLESS
    last = (max(high, -limit - 1) - rest) // stride if high <= limit else _ENDLESS
    return rest + between(first, last) * stride


def compute(op: Operation, operands: Sequence[Form], period: int) -> Form:
    """The result of an integer op of arith. Divisions by the factors of `period` are exact."""
    type = op.results[0].type
    is_logic = op.operands[0].type is I1
    if is_logic:
        operands = [int(is_true(operand)) for operand in operands]
    if not any(map(terms_of, operands)):
        pairs = zip(operands, op.operand_types, strict=True)
        results = evaluate_scalars(op, [IntegerAttr(constant_of(v), t) for v, t in pairs])
        result = results[0] if results else None
        return result.value if isinstance(result, IntegerAttr) else between()
    if isinstance(op, arith.CmpI):
        truth = compare(op.predicate, *operands)
        return between(0, 1) if truth is None else int(truth)
    if isinstance(
        op, arith.ExtSI | arith.ExtUI | arith.TruncI | arith.IndexCast | arith.IndexCastUI
    ):
        return int(is_true(operands[0])) if type is I1 else operands[0]
    return _binary(op, operands[0], operands[1], period) if len(operands) == 2 else between()


def compare(predicate: str, left: Form, right: Form) -> bool | None:
    if predicate[0] == "u" and min(interval_of(left).low, interval_of(right).low) < 0:
        for side in (left, right):
            if is_less(side, 0) is not False:
                return None
    relation = RELATIONS[predicate[-2:]]
    below, equal, above = relation(0, 1), relation(0, 0), relation(1, 0)
    if below != equal and (is_below := is_less(left, right)) is not False:
        return is_below and below
    if above != equal and (is_above := is_less(right, left)) is not False:
        return is_above and above
    return equal


def _binary(op: Operation, left: Form, right: Form, period: int) -> Form:
    if isinstance(op, arith.AddI | arith.SubI):
        return left + right if isinstance(op, arith.AddI) else left - right
    if isinstance(op, arith.MinSI | arith.MaxSI) and (less := is_less(left, right)) is not None:
        return left if less == isinstance(op, arith.MinSI) else right
    if isinstance(op, arith.MulI | arith.AndI | arith.XOrI) and isinstance(left, int):
        left, right = right, left
    if not isinstance(number := right, int):
        return between()
    if isinstance(op, arith.MulI):
        return left * number
    if isinstance(op, arith.ShLI) and 0 <= number < 32:
        return left * (1 << number)
    if isinstance(op, arith.XOrI) and number == 1:
        return left + (-1 if is_true(left) else 1)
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


def _divide(value: Form, divisor: int, period: int) -> tuple[Form, Form]:
    stride = gcd(divisor, *terms_of(value).values())
    if period % (divisor // stride):
        low, high = interval_of(value)
        return between(low // divisor, -(-high // divisor)), between(0, divisor - 1)
    rest = remainder(value, divisor)
    terms = {term: factor // divisor for term, factor in terms_of(value).items()}
    whole = constant_of(value) // divisor
    return Linear(terms, whole) if terms else whole, rest
