"""Ops that combine the elements of tiles, or run a body on them."""

from __future__ import annotations

from math import sqrt

import numpy as np

from irtool.analysis.reductions import accumulating_ops
from irtool.dialects import tt
from irtool.interp.arrays.elementwise import result_width
from irtool.interp.arrays.reductions import fold_neighbours
from irtool.interp.control import run_on_elements
from irtool.interp.dialects.tt.tiles import result_shape
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.nondeterminism import finite_size
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined
from irtool.interp.values.numerics import (
    as_double,
    holds_floats,
    round_to,
    wrap,
)
from irtool.ir.core import Operation
from irtool.ir.types import Type, element_of

# The error of rounding a factor to each precision, in rounding errors of an f32.
_ROUNDINGS = {"tf32": 1 << 11, "bf16x3": 1 << 6, "tf32x3": 2, "bf16x6": 2}


def _free_order(op: tt.Combining) -> frozenset[Operation]:
    return accumulating_ops(op.body, op.body.entry.args)


@semantics(tt.Reduce)
def _reduce(m: Machine, op: tt.Reduce) -> list[Data]:
    rows = [m[source].moved(lambda a: np.moveaxis(a, op.axis, 0)) for source in op.sources]
    if not rows[0].shape[0]:
        raise Undefined("has nothing to reduce")
    with m.mode(free_order=m.program.once(_free_order, op)):
        return fold_neighbours(rows, lambda args: run_on_elements(m, op.body, args, _elements(op)))


@semantics(tt.Scan)
def _scan(m: Machine, op: tt.Scan) -> list[Data]:
    """Each step doubles the number of elements that each one covers."""
    step = -1 if op.reverse else 1
    rows = [m[each].moved(lambda a: np.moveaxis(a, op.axis, 0)[::step]) for each in op.sources]
    with m.mode(free_order=m.program.once(_free_order, op)):
        for power in range(max(rows[0].shape[0] - 1, 0).bit_length()):
            reach = 1 << power
            args = [*[each[:-reach] for each in rows], *[each[reach:] for each in rows]]
            pairs = zip(rows, run_on_elements(m, op.body, args, _elements(op)), strict=True)
            rows = [joined(np.concatenate, [old[:reach], new]) for old, new in pairs]
    return [each.moved(lambda a: np.moveaxis(a[::step], 0, op.axis)) for each in rows]


@semantics(tt.MapElementwise)
def _map(m: Machine, op: tt.MapElementwise) -> list[Data]:
    packs = [m[source].reshaped([-1, op.pack]) for source in op.sources]
    args = [each[:, place] for each in packs for place in range(op.pack)]
    parts = run_on_elements(m, op.body, args, [e for e in _elements(op) for _ in range(op.pack)])
    groups = [parts[start : start + op.pack] for start in range(0, len(parts), op.pack)]
    return [joined(np.column_stack, group).reshaped(result_shape(m, op)) for group in groups]


def _elements(op: Operation) -> list[Type]:
    return [element_of(type) for type in op.result_types]


@semantics(tt.Histogram)
def _histogram(m: Machine, op: tt.Histogram) -> Data:
    source, (bins,) = m[op.source], result_shape(m, op)
    mask = Data(np.ones(source.shape, bool)) if op.mask is None else m[op.mask]
    counted = source.array[mask.array & (source.array >= 0) & (source.array < bins)]
    counts = wrap(np.bincount(counted.astype(np.int64), minlength=bins), result_width(op))
    return Data.marked(counts, np.any(mask.mask | mask.array & source.mask))


@semantics(tt.Dot)
def _dot(m: Machine, op: tt.Dot) -> Data:
    a, b, c = m.all(op.operands)
    return multiply_add(m, a, b, c, op.precision)


def multiply_add(m: Machine, a: Data, b: Data, c: Data, precision: str | None = None) -> Data:
    """`a @ b + c`. The `precision` says how factors of type f32 may be rounded first."""
    kinds = {holds_floats(each.array) for each in (a, b, c)}
    if len(kinds) > 1:
        raise Unsupported("mixes integers and floats")
    depth = a.shape[-1]
    m.reserve([*c.shape, 1 + depth // 16], np.dtype(np.float64))
    marks = a.mask.any(-1, keepdims=True), b.mask.any(-2, keepdims=True), c.undefined
    if not kinds.pop():
        if c.array.dtype != np.int32:
            raise Unsupported("needs to sum integers in an i32")
        x, y, z = (each.array.astype(np.int64) for each in (a, b, c))
        return Data.marked(wrap(x @ y + z, 32), *marks)
    x, y, z = (as_double(each.array) for each in (a, b, c))
    size, roundings = finite_size(x) @ finite_size(y) + finite_size(z), max(1, sqrt(depth) / 8)
    total = round_to(x @ y + z, c.array.dtype)
    if a.array.dtype == np.float32:
        roundings *= _ROUNDINGS.get(precision or "ieee", 1)
        # The factors may be cut to as few as 8 bits first.
        if max(np.max(np.abs(factor), initial=0) for factor in (x, y)) > 1 << 8:
            return Data.marked(m.nondeterminism.rounded(total, size * roundings), *marks)
    return Data.marked(m.nondeterminism.summed(total, size, roundings), *marks)
