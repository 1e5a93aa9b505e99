"""The rules of the range analysis for affine maps and for the counters of loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from irtool.analysis.integers.arithmetic import Integers, Known, exactly, somewhere_in
from irtool.analysis.integers.linear import Interval
from irtool.dialects import affine, scf
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Kind, Symbol
from irtool.ir.core import Operation, Value
from irtool.ir.types import INDEX, bit_width

RangeOf = Callable[[Value], Known]

_RULES: dict[Kind, Callable[[Integers, Known, Known], Known]] = {
    "+": Integers.add,
    "*": Integers.multiply,
    "floordiv": Integers.floor_divide,
    "ceildiv": Integers.ceil_divide,
    "mod": Integers.modulo,
}


def affine_range(range_of: RangeOf, op: Operation) -> Known:
    assert isinstance(op, affine.Apply | affine.Min | affine.Max)
    indices = Integers(bit_width(INDEX))
    pick = indices.maximum if isinstance(op, affine.Max) else indices.minimum
    return reduce(pick, _evaluate(range_of, op.map, op.operands) or [indices.unknown()])


def counter_range(range_of: RangeOf, loop: Operation, counter: Value) -> Known | None:
    """An induction variable is at least each lower bound, and below each upper bound."""
    lower: Sequence[Known]
    upper: Sequence[Known]
    if isinstance(loop, affine.For):
        lower = _evaluate(range_of, loop.lower_map, loop.lower_inputs)
        upper = _evaluate(range_of, loop.upper_map, loop.upper_inputs)
    elif isinstance(loop, scf.For):
        lower, upper = [range_of(loop.lower_bound)], [range_of(loop.upper_bound)]
        if loop.unsigned and min(lower[0].interval.low, upper[0].interval.low) < 0:
            return None
    else:
        assert isinstance(loop, scf.Parallel | scf.Forall)
        bounds = loop.lower_bounds[counter.index], loop.upper_bounds[counter.index]
        lower, upper = ([exactly(b) if isinstance(b, int) else range_of(b)] for b in bounds)
    low = max(bound.interval.low for bound in lower)
    high = min(bound.interval.high for bound in upper) - 1
    return somewhere_in(Interval(low, high)) if low <= high else None


def _evaluate(range_of: RangeOf, map: AffineMap, operands: Sequence[Value]) -> list[Known]:
    inputs, indices = [range_of(operand) for operand in operands], Integers(bit_width(INDEX))

    def leaf(expr: AffineExpr) -> Known:
        if isinstance(expr, Constant):
            return indices.wrap(*exactly(expr.value))
        assert isinstance(expr, Dim | Symbol)
        return inputs[expr.position + (map.dims if isinstance(expr, Symbol) else 0)]

    return [
        expr.reduce(leaf, lambda kind, a, b: _RULES[kind](indices, a, b)) for expr in map.results
    ]
