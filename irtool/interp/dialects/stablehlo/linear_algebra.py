"""Fourier transforms, triangular matrices and batch normalization, computed in doubles."""

from __future__ import annotations

from math import log2, prod, sqrt
from typing import Any

import numpy as np

from irtool.dialects.stablehlo import linear_algebra, normalization
from irtool.dialects.stablehlo.inference import other_dims
from irtool.interp.dialects.stablehlo.shapes import along
from irtool.interp.dialects.stablehlo.sizes import reserve_results
from irtool.interp.machine import ELEMENTS_PER_STEP, Machine
from irtool.interp.nondeterminism import finite_size
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, dtype_of, round_to
from irtool.ir.core import Operation, Value


def _doubles(m: Machine, op: Operation) -> list[Array]:
    arrays = []
    for data in m.all(op.operands):
        dtype = np.dtype(np.complex128 if data.array.dtype.kind == "c" else np.float64)
        m.reserve(data.shape, dtype)
        arrays.append(np.array(data.array, dtype))
    return arrays


def _rounded(m: Machine, result: Value[Any], exact: Array, scale: Array) -> Data:
    """`exact`, rounded to the type of `result`, for an op whose algorithm is not specified.

    An algorithm may be off by a few roundings of numbers as large as `scale`. An undefined element
    in any operand makes the whole result undefined.
    """
    assert result.producer is not None
    dtype, scale = dtype_of(result.type.element), finite_size(np.abs(scale))
    if dtype.kind == "c":
        array = np.array(exact, dtype)
        array.real, array.imag = (
            m.nondeterminism.rounded(x, scale) for x in (array.real, array.imag)
        )
    else:
        array = m.nondeterminism.rounded(round_to(np.asarray(exact), dtype), scale)
    operands = m.all(result.producer.operands)
    return Data.marked(array, *[d.undefined.any() for d in operands if d.undefined is not None])


def _norms(array: Array, count: int) -> Array:
    """The Euclidean norm over the last `count` dimensions."""
    return np.sqrt((np.abs(array) ** 2).sum(tuple(range(-count, 0)), keepdims=True))


@semantics(linear_algebra.Fft)
def _fft(m: Machine, op: linear_algebra.Fft) -> Data:
    shape, [source] = reserve_results(m, op), _doubles(m, op)
    if 0 in shape:
        return Data(np.zeros(shape, dtype_of(op.result.type.element)))
    count = len(op.lengths)
    lengths = op.lengths if op.kind == "IRFFT" else source.shape[-count:]
    exact = getattr(np.fft, op.kind.lower() + "n")(source, lengths, range(-count, 0))
    points = prod(lengths)
    return _rounded(m, op.result, exact, _norms(exact, count) * log2(2 * points) / sqrt(points))


def _adjoint(matrices: Array) -> Array:
    return np.conj(matrices).swapaxes(-1, -2)


@semantics(linear_algebra.Cholesky)
def _cholesky(m: Machine, op: linear_algebra.Cholesky) -> Data:
    size, [a] = reserve_results(m, op)[-1], _doubles(m, op)
    m.spend(size + a.size * size // ELEMENTS_PER_STEP**2)
    a = a if op.lower else _adjoint(a)
    factor = np.zeros_like(a)
    for n in range(size):
        column = a[..., n:, n : n + 1] - factor[..., n:, :n] @ _adjoint(factor[..., n : n + 1, :n])
        factor[..., n:, n : n + 1] = column / np.sqrt(column[..., :1, :].real)
    failed = np.isnan(factor).any((-2, -1), keepdims=True)
    factor = np.tril(np.where(failed, np.nan, factor))
    scale = np.tril(np.broadcast_to(_norms(factor, 1), factor.shape))
    if not op.lower:
        factor, scale = _adjoint(factor), _adjoint(scale)
    return _rounded(m, op.result, factor, scale)


@semantics(linear_algebra.TriangularSolve)
def _triangular_solve(m: Machine, op: linear_algebra.TriangularSolve) -> Data:
    reserve_results(m, op)
    (a, x), size = _doubles(m, op), m[op.a].shape[-1]
    m.spend(size + x.size * size // ELEMENTS_PER_STEP**2)
    a = np.conj(a) if op.transpose_a == "ADJOINT" else a
    # `x @ a = b` is `a.T @ x.T = b.T`.
    is_transposed = (op.transpose_a != "NO_TRANSPOSE") == op.left_side
    a = a.swapaxes(-1, -2) if is_transposed else a
    rows, is_lower = x if op.left_side else x.swapaxes(-1, -2), op.lower != is_transposed
    for n in range(size) if is_lower else reversed(range(size)):
        row, solved = slice(n, n + 1), slice(n) if is_lower else slice(n + 1, size)
        rows[..., row, :] -= a[..., row, solved] @ rows[..., solved, :]
        if not op.unit_diagonal:
            rows[..., row, :] /= a[..., row, row]
    return _rounded(
        m, op.result, x, _norms(x, 2) / sqrt(max(x.shape[-2] * x.shape[-1] / max(size, 1), 1))
    )


@semantics(normalization.BatchNorm)
def _batch_norm(m: Machine, op: normalization.BatchNorm) -> list[Data]:
    shape, (x, *others) = reserve_results(m, op), _doubles(m, op)
    axes = tuple(other_dims(len(shape), [op.feature_index]))
    count = prod([shape[axis] for axis in axes])
    lists = [each.reshape(along(op.feature_index, shape)) for each in others if each.ndim == 1]

    def total(terms: Array) -> Array:
        return terms.sum(axes, keepdims=True)

    def per_feature(terms: Array) -> tuple[Array, Array]:
        return total(terms).ravel(), total(np.abs(terms)).ravel()

    if isinstance(op, normalization.BatchNormTraining):
        mean = total(x) / count
        lists += [mean, total((x - mean) ** 2) / count]
    is_grad = isinstance(op, normalization.BatchNormGrad)
    scale, mean, variance = lists[0], *(lists[1:3] if is_grad else lists[2:])
    deviation = np.sqrt(variance + op.epsilon.value)
    normal, spread = (x - mean) / deviation, (np.abs(x) + np.abs(mean)) / deviation
    if is_grad:
        grad, gain = others[-1], scale / deviation
        inner = grad - (total(grad) + normal * total(grad * normal)) / count
        size = np.abs(grad) + (total(np.abs(grad)) + spread * total(np.abs(grad) * spread)) / count
        outcomes = [(inner * gain, size * gain), per_feature(grad * normal), per_feature(grad)]
    else:
        outcomes = [(normal * scale + lists[1], spread * np.abs(scale) + np.abs(lists[1]))]
        outcomes += [per_feature(x / count), per_feature((x - mean) ** 2 / count)]
    return [_rounded(m, result, *each) for result, each in zip(op.results, outcomes, strict=False)]
