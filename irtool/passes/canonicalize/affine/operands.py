"""What is known of an operand of an affine op, from a look at its definition alone."""

from __future__ import annotations

from math import gcd

from irtool.analysis.integers.arithmetic import index_range, size_range
from irtool.analysis.integers.forms import Facts
from irtool.analysis.integers.linear import Interval
from irtool.dialects import affine, scf
from irtool.dialects.affine.validity import AffineArithmetic, AffineLoop
from irtool.dialects.shaped.access import DimQuery
from irtool.ir.affine import Constant
from irtool.ir.core import Value
from irtool.ir.traits import AffineScope, constant_int
from irtool.ir.unknown import UnknownOp


def is_surely_symbol(value: Value) -> bool:
    return value.block is not None and isinstance(value.block.parent_op, AffineScope)


def may_be_dimension(value: Value) -> bool:
    """Whether it may vary with an affine loop in a way that `affine.apply` bars from a symbol."""
    owner = value.block and value.block.parent_op
    if value.producer is not None:
        return isinstance(value.producer, AffineArithmetic) and not isinstance(owner, AffineScope)
    if isinstance(owner, UnknownOp):  # It may stand for an outer value.
        return owner.enclosing(AffineLoop) is not None
    return isinstance(owner, AffineLoop)


def facts_of(value: Value) -> Facts:
    if isinstance(value.producer, DimQuery):
        return Facts(size_range())
    loop = value.block and value.block.parent_op
    if value.producer is not None:
        return Facts(index_range())
    if isinstance(loop, affine.For) and value.index == 0:
        lower, upper = loop.lower_map.results, loop.upper_map.results
        starts, stops = ([e.value for e in b if isinstance(e, Constant)] for b in (lower, upper))
        counter = _counter(max(starts, default=None), min(stops, default=None))
        divisor = gcd(loop.step, *(expr.divisor for expr in lower)) or 1
        last = counter.high // divisor * divisor
        return Facts(counter.meet(Interval(counter.low, last)), divisor)
    if isinstance(loop, scf.For) and value.index == 0 and not loop.unsigned:
        return Facts(_counter(constant_int(loop.lower_bound), constant_int(loop.upper_bound)))
    if isinstance(loop, scf.Parallel | scf.Forall) and (dim := value.index) < len(loop.steps):
        bounds = (loop.lower_bounds[dim], loop.upper_bounds[dim])
        return Facts(_counter(*map(constant_int, bounds)))
    return Facts(index_range())


def _counter(start: int | None, stop: int | None) -> Interval:
    low = index_range().low if start is None else start
    return index_range().meet(Interval(low, (index_range().high if stop is None else stop) - 1))
