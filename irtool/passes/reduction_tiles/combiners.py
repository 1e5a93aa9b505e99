"""The ops that a reduction may apply in any order, and what many equal terms add up to."""

from __future__ import annotations

from math import inf, nan

from irtool.analysis.constants.evaluation import evaluate
from irtool.dialects import arith
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.traits import constant_of
from irtool.ir.types import FloatType, bit_width, element_of
from irtool.rewrite import Builder

Combiner = type[Operation]

# 0.0 is no identity of a sum, as it changes -0.0; nor is -inf one of maxnumf, as it replaces a NaN.
_FLOAT_IDENTITIES: dict[Combiner, float] = {
    arith.AddF: -0.0,
    arith.MulF: 1.0,
    arith.MaximumF: -inf,
    arith.MinimumF: inf,
    arith.MaxNumF: nan,
    arith.MinNumF: nan,
}
_INTEGER_IDENTITIES: dict[Combiner, int] = {
    arith.AddI: 0,
    arith.MulI: 1,
    arith.AndI: -1,
    arith.OrI: 0,
    arith.XOrI: 0,
    arith.MaxUI: 0,
    arith.MinUI: -1,
}
_COMBINERS = {*_FLOAT_IDENTITIES, *_INTEGER_IDENTITIES, arith.MaxSI, arith.MinSI}
_COUNTING = (arith.AddF, arith.MulF, arith.AddI, arith.MulI)


def term_of(total: Value, new_total: Value) -> Value | None:
    """What one step of a reduction folds into `total`, if it does nothing else with it."""
    op = new_total.producer
    if type(op) not in _COMBINERS or op is None or op.parent is not total.block:
        return None
    if len(total.uses()) != 1 or total not in op.operands or len(new_total.uses()) != 1:
        return None
    return op.operands[op.operands[0] is total]


def combiner_of(new_total: Value) -> Combiner:
    """Of a step that has a `term_of`."""
    assert new_total.producer is not None
    return type(new_total.producer)


def adds_nothing(combiner: Combiner, term: object, count: int) -> bool:
    """Whether folding `term` in `count` times leaves any total as it is."""
    if combiner is arith.XOrI and count % 2 == 0:
        return True
    if isinstance(term, FloatAttr):
        # Unlike ==, this tells the zeros apart, and finds two NaNs alike.
        return repr(term.value) == repr(_FLOAT_IDENTITIES[combiner])
    if not isinstance(term, IntegerAttr):
        return False
    lowest = -(1 << bit_width(term.type) >> 1)
    identities = {**_INTEGER_IDENTITIES, arith.MaxSI: lowest, arith.MinSI: ~lowest}
    return term is IntegerAttr(identities[combiner], term.type)


def combined(build: Builder, combiner: Combiner, a: Value, b: Value) -> Value:
    """Without flags: they held for the sums of the original order, and need not for others."""
    op = combiner.build(lhs=a, rhs=b)
    numbers: list[Attribute] = [attr for attr in map(constant_of, (a, b)) if attr]
    if len(numbers) == 2 and (results := evaluate(op, numbers)):
        op.erase()
        op = arith.Constant.of(results[0])
    return build.insert(op).results[0]


def repeated(build: Builder, combiner: Combiner, term: Value, count: int) -> Value:
    """`count` copies of `term`, combined. For an exclusive or, the count must be odd."""
    if combiner not in _COUNTING or count == 1:
        return term
    element = element_of(term.type)
    is_exact = isinstance(element, FloatType) and FloatAttr.of(count, element).value == count
    if combiner is arith.AddI or (combiner is arith.AddF and is_exact):
        factor = build.insert(arith.Constant.number(count, term.type)).result
        return combined(build, arith.MulF if is_exact else arith.MulI, term, factor)
    total = term
    for bit in f"{count:b}"[1:]:
        total = combined(build, combiner, total, total)
        if bit == "1":
            total = combined(build, combiner, total, term)
    return total
