"""Dot products and convolutions, as matrix products."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import prod

import numpy as np

from irtool.dialects.stablehlo import convolutions, products
from irtool.dialects.stablehlo.inference import other_dims
from irtool.dialects.stablehlo.windows import Window
from irtool.interp.arrays.complex_numbers import from_parts
from irtool.interp.arrays.reductions import BLOCK_ELEMENTS, contract
from irtool.interp.dialects.stablehlo.elements import converted
from irtool.interp.dialects.stablehlo.padding import windows_of
from irtool.interp.dialects.stablehlo.shapes import placed
from irtool.interp.dialects.stablehlo.sizes import checked, listed, reserve_results
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined, require_rank
from irtool.interp.values.numerics import Array, dtype_of, is_integer
from irtool.ir.core import Operation
from irtool.ir.types import F32, F64, I1, I64, ComplexType, FloatType, Type, bit_width, element_of

Labels = Sequence[Hashable]
_STILL = Window(1, 0, 0, 1, 1)


def _factors(m: Machine, op: Operation) -> tuple[list[Data], Type]:
    """The first two operands, in a type that loses nothing of them or of the result."""
    *types, working = (element_of(value.type) for value in (*op.operands[:2], *op.results))
    if isinstance(working, FloatType) and set(types) != {working}:
        working = F64 if F64 in (*types, working) else F32
    return list(map(converted, m.all(op.operands[:2]), types, [working] * 2)), working


def _as_result(data: Data, working: Type, op: Operation) -> Data:
    if isinstance(working, FloatType | ComplexType):
        # The sum starts from +0, so it is never -0.
        data = Data(np.asarray(data.array + np.zeros((), data.array.dtype)), data.undefined)
    return converted(data, working, element_of(op.results[0].type))


def _einsum(m: Machine, type: Type, factors: Sequence[Data], labels: Sequence[Labels]) -> Data:
    """`labels` names the dimensions of the two factors, then those of the result."""
    *inputs, output = labels
    order = list(dict.fromkeys([*output, *inputs[0], *inputs[1]]))
    require_rank(len(order) + 1)
    sizes: dict[Hashable, int] = {}
    for factor, names in zip(factors, inputs, strict=True):
        sizes.update(zip(names, factor.shape, strict=True))
    shape, summed = [sizes[name] for name in output], order[len(output) :]
    if 0 in sizes.values():
        return Data(np.zeros(shape, dtype_of(type)))

    def spread(factor: Data, names: Labels) -> Data:
        factor = placed(factor, list(map(order.index, names)), len(order))
        return factor.broadcast([sizes[n] if n in names or n in summed else 1 for n in order])

    a, b = map(spread, factors, inputs)
    return _summed(m, type, a, b, tuple(range(len(output), len(order)))).reshaped(shape)


def _summed(m: Machine, type: Type, a: Data, b: Data, axes: tuple[int, ...]) -> Data:
    """`(a * b).sum(axes, keepdims=True)`. The windows in `a` are copied a block at a time."""
    free = [axis for axis in range(len(a.shape)) if axis not in axes and a.shape[axis] > 1]
    if free and prod(a.shape) > BLOCK_ELEMENTS:
        axis = max(free, key=a.shape.__getitem__)
        middle, parts = a.shape[axis] // 2, []
        for half in (slice(middle), slice(middle, None)):
            at = (*[slice(None)] * axis, half)
            parts.append(_summed(m, type, a[at], b[at] if b.shape[axis] > 1 else b, axes))
        return joined(lambda halves: np.concatenate(halves, axis), parts)
    for factor in (a, b):
        m.reserve(factor.shape, factor.array.dtype)
    if type is I1:
        a, b = (converted(factor, I1, I64) for factor in (a, b))
        return converted(contract(m, a, b, axes, 64), I64, I1)
    if not isinstance(type, ComplexType):
        return contract(m, a, b, axes, bit_width(type) if is_integer(type) else None)

    def stacked(factor: Data, first: Array, second: Array) -> Data:
        marks = None if factor.undefined is None else factor.undefined[..., None]
        return Data.marked(np.stack([first, second], -1), marks)

    left, right = stacked(a, a.array.real, a.array.imag), b.array
    real, imag = (
        contract(m, left, stacked(b, *pair), (*axes, len(a.shape)), None)[..., 0]
        for pair in ((right.real, -right.imag), (right.imag, right.real))
    )
    return from_parts(m, type, [real, imag])


@semantics(products.Dot, products.DotGeneral)
def _dot(m: Machine, op: products.Dot | products.DotGeneral) -> Data:
    reserve_results(m, op)
    numbers, (factors, type) = op.dimension_numbers, _factors(m, op)
    labels: list[Labels] = []
    output: list[Hashable] = [("batch", n) for n in range(len(numbers.batching[0]))]
    for side, factor in enumerate(factors):
        batch, summed, rank = numbers.batching[side], numbers.contracting[side], len(factor.shape)
        names: dict[int, Hashable] = {dim: (side, dim) for dim in other_dims(rank, batch, summed)}
        output += names.values()
        names |= {dim: ("batch", n) for n, dim in enumerate(batch)}
        names |= {dim: ("summed", n) for n, dim in enumerate(summed)}
        labels.append([names[dim] for dim in range(rank)])
    return _as_result(_einsum(m, type, factors, [*labels, output]), type, op)


@semantics(products.Subscripted)
def _subscripted(m: Machine, op: products.Subscripted) -> Data:
    labels = op.subscripts
    if labels is None or any(len(set(letters)) < len(letters) for letters in labels):
        raise Unsupported(f"runs only with plain letters, none twice in a term, not '{op.config}'")
    reserve_results(m, op)
    factors, type = _factors(m, op)
    if len(factors) == 1:
        factors, labels = [converted(Data(np.int64(1)), I64, type), *factors], ["", *labels]
    return _as_result(_einsum(m, type, factors, labels), type, op)


@semantics(convolutions.Convolves)
def _convolution(m: Machine, op: convolutions.Convolution | convolutions.DynamicConv) -> Data:
    edges = op.padding if isinstance(op, convolutions.Convolution) else listed(m, op.padding)
    (lhs, rhs), type = _factors(m, op)
    shape = checked(op.convolved_shape, lhs.shape, rhs.shape, edges)
    reserve_result(m, op, shape)
    if 0 in shape or 0 in rhs.shape:
        return Data(np.zeros(shape, dtype_of(op.result.type.element)))
    numbers, groups = op.dimension_numbers, max(op.feature_groups, op.batch_groups)
    lhs, rhs = lhs.transposed(numbers.input), rhs.transposed(numbers.kernel)
    batch, outputs, *counts = (shape[dim] for dim in numbers.output)
    _, inputs, *widths = rhs.shape
    flipped = tuple(2 + dim for dim, flag in enumerate(op.reversal or ()) if flag)
    rhs = rhs.moved(lambda kernel: np.flip(kernel, flipped))
    rhs = rhs.reshaped([groups, outputs // groups, inputs, *widths])
    outer, names = ([batch, groups], "bgi") if op.batch_groups == 1 else ([groups, batch], "gbi")
    lhs = lhs.reshaped([*outer, inputs, *lhs.shape[2:]])
    zero, moves = Data(np.zeros((), dtype_of(type))), [_STILL] * 3 + op.windows(edges)
    patches = windows_of(m, lhs, zero, moves, [1, 1, 1, *widths], [*outer, inputs, *counts])
    within, across = ([(kind, dim) for dim in range(len(widths))] for kind in ("within", "across"))
    labels: list[Labels] = [[*within, *names, *across], [*"goi", *within], [*"bgo", *across]]
    result = _einsum(m, type, [patches[0, 0, 0], rhs], labels).reshaped([batch, outputs, *counts])
    return _as_result(result.transposed(np.argsort(numbers.output).tolist()), type, op)
