"""The affine dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from irtool.dialects import affine
from irtool.interp.arrays.affine_maps import apply_map, evaluate, steps_for
from irtool.interp.arrays.atomic_kinds import combine, identity_of
from irtool.interp.control import branch, counted_range, parallel_points, run_counting_loop
from irtool.interp.dialects.memref import do_nothing, transfer
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data, any_of, require_inside
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array, wrap
from irtool.ir.affine import AffineMap
from irtool.ir.types import INDEX, Type, bit_width

semantics(affine.Prefetch, affine.DmaWait)(do_nothing)


def _values(m: Machine, map: AffineMap, inputs: Sequence[Array]) -> list[Array]:
    return apply_map(map, inputs, [] if m.forgives_affine_overflow else None)


def _numbers(operands: list[Data]) -> list[Array]:
    """With 1 for undefined ones, so that those cause no fault."""
    arrays = [
        d.array if d.undefined is None else np.where(d.undefined, 1, d.array) for d in operands
    ]
    return [array.astype(np.int64, copy=False) if array.ndim else int(array) for array in arrays]


def _result(number: Array, operands: list[Data], *marks: Array | None) -> Data:
    array = wrap(np.int64(number), bit_width(INDEX))
    mask = any_of([*marks, *[operand.undefined for operand in operands]])
    if mask is None:
        return Data(array)
    return Data.marked(np.broadcast_arrays(array, mask)[0], mask)


@semantics(affine.Apply, affine.Min, affine.Max, lanewise=True)
def _apply(m: Machine, op: affine.Apply | affine.Min | affine.Max) -> Data:
    operands = m.all(op.operands)
    if any(operand.undefined is not None for operand in operands):
        m.indices([op.operands[n] for n in op.map.inputs_of_divisors])  # A divisor must be defined.
    numbers, overflows = _numbers(operands), list[Array]()
    results = [evaluate(expr, numbers, op.map.dims, overflows) for expr in op.map.results]
    if overflows:
        results = [np.asarray(each, object) for each in results]
    result = reduce(np.minimum if isinstance(op, affine.Min) else np.maximum, results)
    if not overflows:
        return _result(result, operands)
    marks = [] if m.forgives_affine_overflow else overflows
    return _result(wrap(result, bit_width(INDEX)), operands, *marks)


def _basis(m: Machine, op: affine.Delinearizing | affine.Linearizing) -> list[int]:
    basis = m.numbers(op.basis)
    if min(basis, default=1) <= 0:
        raise Undefined(f"needs a positive basis, but has {min(basis)}")
    return basis


@semantics(affine.Delinearizing, lanewise=True)
def _delinearize(m: Machine, op: affine.Delinearizing) -> list[Data]:
    index, basis = m[op.linear_index], _basis(m, op)
    rest, digits = np.int64(index.array), []
    for size in basis[::-1][: len(op.results) - 1]:
        rest, digit = np.divmod(rest, size)
        digits.append(digit)
    # The lowering ignores an outer bound, but folds may rely on it: beyond it, results are open.
    outside = len(basis) == len(op.results) and (index.array < 0) | (rest >= basis[0])
    broken = outside if np.any(outside) and m.nondeterminism.use() else None
    return [_result(digit, [index], broken) for digit in (rest, *digits[::-1])]


def _overflows(digits: list[Data], basis: list[int]) -> Array | None:
    """Where the position is beyond an index: poison, since MLIR lowers the op with `nsw`."""
    limit = 1 << bit_width(INDEX) - 1
    largest = max(max(int(d.array.max(initial=1)), -int(d.array.min(initial=0))) for d in digits)
    if largest * prod(basis) * len(digits) < limit:
        return None
    total: Array = 0
    for digit, size in zip(digits, [0, *basis][-len(digits) :], strict=True):
        total = total * size + np.asarray(digit.array).astype(object)
    return np.asarray((total < -limit) | (total >= limit), dtype=bool)


@semantics(affine.Linearizing, lanewise=True)
def _linearize(m: Machine, op: affine.Linearizing) -> Data:
    digits, basis = m.all(op.multi_index), _basis(m, op)
    total, outside = np.int64(0), [_overflows(digits, basis)]
    for digit, size in zip(digits, [None, *basis][-len(digits) :], strict=True):
        total = total * (size or 0) + digit.array
        if op.disjoint:
            outside += [digit.array < 0, digit.array >= size if size else None]
    return _result(total, digits, *outside)


@semantics(affine.Load, lanewise=True)
def _load(m: Machine, op: affine.Load) -> Any:
    return m[op.operands[0]].load(_values(m, op.map, m.indices(op.operands[1:])))


@semantics(affine.Store)
def _store(m: Machine, op: affine.Store) -> None:
    value, buffer, *indices = op.operands
    m[buffer].store(_values(m, op.map, m.indices(indices)), m[value])


def _vector_at(m: Machine, op: affine.VectorLoad | affine.VectorStore, type: Type) -> Buffer:
    buffer: Buffer = m[op.memref]
    start, shape = _values(m, op.map, m.numbers(op.indices)), static_shape(type)
    outer = len(start) - len(shape)
    if outer < 0:
        raise Unsupported("has a vector with more dimensions than its memref")
    last = [at + size - 1 for at, size in zip(start, [1] * outer + list(shape), strict=True)]
    require_inside(start, buffer.shape)
    require_inside(last, buffer.shape)
    return buffer.view(shape, buffer.strides[outer:], buffer.position(start))


@semantics(affine.VectorLoad)
def _vector_load(m: Machine, op: affine.VectorLoad) -> Data:
    return _vector_at(m, op, op.result.type).read()


@semantics(affine.VectorStore)
def _vector_store(m: Machine, op: affine.VectorStore) -> None:
    _vector_at(m, op, op.value.type).write(m[op.value])


@semantics(affine.DmaStart)
def _dma(m: Machine, op: affine.DmaStart) -> None:
    ends = [(m[a.memref], _values(m, a.map, m.numbers(a.indices))) for a in op.addresses[:2]]
    transfer(m, ends, m.numbers(op.counts))


@semantics(affine.If, lanewise=True)
def _if(m: Machine, op: affine.If) -> list[Any]:
    inputs, condition = m.indices(op.operands), op.condition
    holds: Array = True
    m.spend(sum(map(steps_for, condition.constraints)))
    values = _values(m, condition.left_sides, inputs)
    for value, is_equality in zip(values, condition.is_equality, strict=True):
        holds = holds & (value == 0 if is_equality else value >= 0)
    return branch(m, op, holds)


@semantics(affine.For, lanewise=True)
def _for(m: Machine, op: affine.For) -> list[Any]:
    start = max(_values(m, op.lower_map, m.numbers(op.lower_inputs)))
    stop = min(_values(m, op.upper_map, m.numbers(op.upper_inputs)))
    indices = counted_range(start, stop, op.step)
    return run_counting_loop(m, op, indices, m.all(op.inits), Data.index)


@semantics(affine.Parallel)
def _parallel(m: Machine, op: affine.Parallel) -> list[Data]:
    lows = iter(_values(m, op.lower_map, m.numbers(op.lower_inputs)))
    highs = iter(_values(m, op.upper_map, m.numbers(op.upper_inputs)))
    starts = [max(islice(lows, len(group))) for group in op.lower_bounds]
    stops = [min(islice(highs, len(group))) for group in op.upper_bounds]
    kinds = list(zip(op.reductions, op.result_types, strict=True))
    totals = [identity_of(kind, type) for kind, type in kinds]
    for point in parallel_points(m, list(map(counted_range, starts, stops, op.steps)), op):
        terms = m.run(op.body, list(map(Data.index, point)))
        totals = [
            combine(m, *kind, total, term)
            for kind, total, term in zip(kinds, totals, terms, strict=True)
        ]
    return totals
