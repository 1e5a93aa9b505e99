"""The ops that a reduction may apply in any order, and what many equal terms add up to."""

from __future__ import annotations

from irtool.analysis.constants.evaluation import evaluate
from irtool.dialects import arith
from irtool.ir.algebra import Algebraic, Associative, Idempotent
from irtool.ir.attributes import Attribute, FloatAttr
from irtool.ir.core import Operation, Value
from irtool.ir.traits import Commutative, constant_of
from irtool.ir.types import FloatType, element_of
from irtool.rewrite import Builder

Combiner = type[Operation]


def term_of(total: Value, new_total: Value) -> Value | None:
    """What one step of a reduction folds into `total`, if it does nothing else with it."""
    op = new_total.producer
    # The op is built anew on whole tiles, which those of arith are known to take.
    if not isinstance(op, arith.IntBinary | arith.FloatBinary) or op.parent is not total.block:
        return None
    if not (isinstance(op, Associative) and isinstance(op, Commutative)):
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
    assert issubclass(combiner, Algebraic)
    exact = [element for element in combiner.identity if not element.needs]
    return isinstance(term, Attribute) and any(element.matches(term) for element in exact)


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
    if issubclass(combiner, Idempotent | arith.XOrI) or count == 1:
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
