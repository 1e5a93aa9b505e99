"""Reductions and products. They run in order, and a perturbed run allows for any other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.dialects import vector
from irtool.dialects.vector.rules import combiner
from irtool.interp.arrays.atomic_kinds import combine, identity_of
from irtool.interp.arrays.elementwise import compute
from irtool.interp.dialects.vector.masks import outer_mask
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data, choose, joined
from irtool.interp.values.numerics import Array
from irtool.ir.types import FloatType, Type, element_of

_ATOMIC_KINDS = {"maxsi": "maxs", "maxui": "maxu", "minsi": "mins", "minui": "minu"}


def _step_name(op: vector.Combines) -> str:
    element = element_of(op.results[0].type)
    if (name := combiner(op.kind.case, element)) is None:
        raise Unsupported(f"cannot combine elements of type {element} with '{op.kind.case}'")
    return name


def _fold(
    m: Machine, op: vector.Combines, total: Data, terms: Data, mask: Array, axes: Sequence[int]
) -> Data:
    """`total` combined with `terms` along `axes`, the other axes of which are those of `total`."""
    name, element = _step_name(op), element_of(op.results[0].type)
    order = [*axes, *(axis for axis in range(len(terms.shape)) if axis not in axes)]
    rows = terms.transposed(order).reshaped([-1, *total.shape])
    bits = None if mask is None else np.transpose(mask, order).reshape(rows.shape)
    m.spend(rows.shape[0])
    for row in range(rows.shape[0]):
        new = combine(m, _ATOMIC_KINDS.get(name, name), element, total, rows[row])
        total = new if bits is None else choose(bits[row], new, total)
    return total


@semantics(vector.Reduction)
def _reduction(m: Machine, op: vector.Reduction) -> Data:
    terms, mask = m[op.source].reshaped([-1]), outer_mask(m, op)
    name, type = _step_name(op), op.result.type
    if mask is not None:
        terms = terms[np.ravel(mask)]
    if op.acc is not None:
        terms = joined(np.concatenate, [m[op.acc].reshaped([1]), terms])
    if terms.shape[0]:
        total = _fold(m, op, terms[0], terms[1:], None, [0])
    else:
        # MLIR's lowerings disagree on where a maximum of no floats starts.
        start = identity_of(_ATOMIC_KINDS.get(name, name), type)
        total = Data.marked(
            start.array, isinstance(type, FloatType) and name not in ("addf", "mulf")
        )
    array, flags = total.array, op.fastmath.cases
    if not isinstance(type, FloatType):
        return total
    if "nsz" in flags or (name == "addf" and op.acc is None and np.signbit(array)):
        # A sum without an accumulator may start from 0.0.
        array = m.nondeterminism.either_zero(
            array + np.zeros_like(array) if name == "addf" else array
        )
    tests = [test for flag, test in (("nnan", np.isnan), ("ninf", np.isinf)) if flag in flags]
    return Data.marked(
        array, total.undefined, *(test(terms.array).any() | test(array) for test in tests)
    )


@semantics(vector.MultiReduction)
def _multi_reduction(m: Machine, op: vector.MultiReduction) -> Data:
    source = m[op.source]
    axes = [axis for axis in range(len(source.shape)) if axis in op.reduction_dims]
    return _fold(m, op, m[op.acc], source, outer_mask(m, op), axes)


@semantics(vector.Scan)
def _scan(m: Machine, op: vector.Scan) -> list[Data]:
    name, dim = f"arith.{_step_name(op)}", op.reduction_dim
    rows = m[op.source].moved(lambda array: np.moveaxis(array, dim, 0))
    totals = [rows[0] if op.inclusive else m[op.initial_value]]
    m.spend(rows.shape[0])
    for row in range(op.inclusive, rows.shape[0] - (not op.inclusive)):
        totals.append(compute(m, name, op.dest.type.element, totals[-1], rows[row]))
    return [joined(lambda arrays: np.stack(arrays, dim), totals), totals[-1]]


def _product(m: Machine, element: Type, lhs: Data, rhs: Data) -> Data:
    product: Data = compute(m, f"arith.{combiner('mul', element)}", element, lhs, rhs)
    return product


@semantics(vector.OuterProduct)
def _outer_product(m: Machine, op: vector.OuterProduct) -> Data:
    lhs, rhs, element = m[op.lhs], m[op.rhs], op.result.type.element
    lhs, mask = lhs[:, None] if rhs.shape else lhs, outer_mask(m, op)
    if op.acc is None:
        result = _product(m, element, lhs, rhs)
        return result if mask is None else Data.marked(result.array, result.undefined, ~mask)
    if op.is_fused:
        result = compute(m, "math.fma", element, lhs, rhs, m[op.acc])
    else:
        product = _product(m, element, lhs, rhs)
        result = compute(m, f"arith.{_step_name(op)}", element, m[op.acc], product)
    return result if mask is None else choose(mask, result, m[op.acc])


@semantics(vector.Contract)
def _contract(m: Machine, op: vector.Contract) -> Data:
    given, element = op.lhs.type.element, element_of(op.result.type)
    if (extension := op.extension) is None:
        raise Unsupported(f"does not say how a product of {given} becomes {element}")
    shape, (*of_factors, kept) = static_shape(op.mask_type), op.loops_of_operands
    factors = []
    for data, loops in zip(m.all(op.operands[:2]), of_factors, strict=True):
        spread = [size if loop in loops else 1 for loop, size in enumerate(shape)]
        factor = data.transposed(np.argsort(loops).tolist()).reshaped(spread)
        factors.append(
            compute(m, f"arith.{extension}", given, factor, to=element) if extension else factor
        )
    terms = _product(m, element, *factors).broadcast(shape)
    order = np.argsort(kept).tolist()
    axes = [loop for loop in range(len(shape)) if loop not in kept]
    total = _fold(m, op, m[op.acc].transposed(order), terms, outer_mask(m, op), axes)
    return total.transposed(np.argsort(order).tolist())
