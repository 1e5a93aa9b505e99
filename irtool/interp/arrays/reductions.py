"""Long reductions whose order is free: as trees of whole-array calls, or as matrix products."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod, sqrt

import numpy as np

from irtool.dialects import arith
from irtool.dialects.linalg import Index, Structured
from irtool.interp.arrays.affine_maps import dims_of
from irtool.interp.arrays.elementwise import KERNELS, apply, result_width
from irtool.interp.machine import ELEMENTS_PER_STEP, Machine
from irtool.interp.nondeterminism import finite_size
from irtool.interp.values.data import Data, joined
from irtool.interp.values.numerics import Array, float_info, round_to, signed, wrap
from irtool.ir.algebra import Associative
from irtool.ir.core import Operation, Value
from irtool.ir.traits import Commutative

BLOCK_ELEMENTS = 1 << 23
_MOST_REARRANGED = 1 << 17
_PRODUCTS_PER_STEP = 128 * ELEMENTS_PER_STEP
_POISONING_FLAGS = frozenset(["nsw", "nuw", "nnan", "ninf"])
_PRODUCT_IN: dict[type, type] = {arith.AddF: arith.MulF, arith.AddI: arith.MulI}


def enter_block(
    m: Machine, op: Structured, windows: Sequence[Data], ranges: Sequence[range]
) -> list[Data]:
    """Make `ranges` the current points, and return the part of each window that covers them."""
    m.state[op] = ranges
    parts = [slice(each.start, each.stop) for each in ranges]

    def cut(window: Data) -> Data:
        pairs = zip(parts, window.shape, strict=False)
        return window[tuple([part if size > 1 else slice(None) for part, size in pairs])]

    return [cut(window) for window in windows]


def _may_poison(op: Operation) -> bool:
    return any(_POISONING_FLAGS & getattr(attr, "cases", frozenset()) for attr in op.attrs.values())


class Reduction:
    """A body that folds one term into each output, with an op that takes its terms in any order."""

    def __init__(
        self, op: Structured, axes: list[int], steps: list[tuple[Operation, Value]]
    ) -> None:
        self._op = op
        self._axes = axes
        self._steps = steps
        self._product = self._find_product()
        block = op.body.entry
        skipped = {block.terminator, self._product, *[combiner for combiner, _ in steps]}
        self._term_ops = frozenset(inner for inner in block if inner not in skipped)
        self._spans = self._find_spans()

    @classmethod
    def find(cls, op: Structured, axes: list[int]) -> Reduction | None:
        block = op.body.entry
        steps: list[tuple[Operation, Value]] = []
        for total, new in zip(block.args[len(op.inputs) :], block.terminator.operands, strict=True):
            combiner = new.producer
            if not (isinstance(combiner, Associative) and isinstance(combiner, Commutative)):
                return None
            if KERNELS.get(combiner) is None or _may_poison(combiner):
                return None
            terms = [value for value in combiner.operands if value is not total]
            if len(terms) != 1 or list(total.users) != [combiner] or len(new.users) != 1:
                return None
            steps.append((combiner, terms[0]))
        return cls(op, axes, steps)

    def _find_product(self) -> Operation | None:
        (combiner, term), *others = self._steps
        product = term.producer
        if others or product is None or type(product) is not _PRODUCT_IN.get(type(combiner)):
            return None
        is_private = product.parent is combiner.parent and len(term.users) == 1
        return product if is_private and not _may_poison(product) else None

    def _find_spans(self) -> set[frozenset[int]]:
        """For each array that is computed on the way, the loops along which it varies."""
        block = self._op.body.entry
        maps = self._op.indexing_maps[: len(self._op.inputs)]
        spans: dict[Value, frozenset[int]] = dict(zip(block.args, map(dims_of, maps), strict=False))
        for op in block:
            if op in self._term_ops:
                used = [spans.get(value, ()) for inner in op.walk() for value in inner.operands]
                span = frozenset([op.dim]) if isinstance(op, Index) else frozenset().union(*used)
                spans.update(dict.fromkeys(op.results, span))
        # A term is spread along every reduced loop before it is folded.
        return {span.union(self._axes) for span in (frozenset[int](), *spans.values())}

    def run(
        self, m: Machine, inputs: list[Data], totals: list[Data], ranges: list[range]
    ) -> list[Data]:
        longest = max(self._axes, key=lambda axis: len(ranges[axis]))
        size = max(prod([len(ranges[loop]) for loop in span]) for span in self._spans)
        if size > BLOCK_ELEMENTS and (half := len(ranges[longest]) // 2):
            for part in (ranges[longest][:half], ranges[longest][half:]):
                totals = self.run(
                    m, inputs, totals, [*ranges[:longest], part, *ranges[longest + 1 :]]
                )
            return totals
        block = self._op.body.entry
        m.values.update(zip(block.args, enter_block(m, self._op, inputs, ranges), strict=False))
        m.run_ops(block, self._term_ops)
        if self._product:
            a, b = (self._spread(m, m[value], ranges) for value in self._product.operands)
            width = result_width(self._product) if isinstance(self._product, arith.MulI) else None
            terms = [contract(m, a, b, tuple(self._axes), width)]
        else:
            if m.nondeterminism.perturbation is not None:
                totals = [
                    self._unless_escaping(total, self._spread(m, m[term], ranges))
                    if isinstance(op, arith.MulF)
                    else total
                    for (op, term), total in zip(self._steps, totals, strict=True)
                ]
            terms = [
                self._fold(m, op, self._spread(m, m[term], ranges)) for op, term in self._steps
            ]
        pairs = zip(self._steps, totals, terms, strict=True)
        return [apply(m, combiner, [total, term]) for (combiner, _), total, term in pairs]

    def _spread(self, m: Machine, data: Data, ranges: list[range]) -> Data:
        full = [len(each) if loop in self._axes else 1 for loop, each in enumerate(ranges)]
        shape = np.broadcast_shapes(data.shape, full)
        m.reserve(shape, data.array.dtype)
        return data.broadcast(shape)

    def _unless_escaping(self, total: Data, factors: Data) -> Data:
        """`total`, undefined where some order of the factors leaves the range of their type."""
        info, axes = float_info(total.array.dtype), tuple(self._axes)
        start, sizes = (
            np.where(s > 0, s, 1.0) for s in map(finite_size, (total.array, factors.array))
        )
        high, low = (
            bound(start, 1.0) * bound(sizes, 1.0).prod(axes, keepdims=True)
            for bound in (np.maximum, np.minimum)
        )
        escapes = (high > float(info.max) / 4) | (low < float(info.smallest_normal))
        total = total.broadcast(escapes.shape)
        return Data.marked(total.array, total.undefined, escapes)

    def _fold(self, m: Machine, combiner: Operation, terms: Data) -> Data:
        shape = [1 if axis in self._axes else size for axis, size in enumerate(terms.shape)]
        others = [axis for axis in range(len(shape)) if axis not in self._axes]
        rows = terms.transposed(self._axes + others).reshaped([-1, *shape])
        while half := rows.shape[0] // 2:
            pairs, rest = apply(m, combiner, [rows[:half], rows[half : 2 * half]]), rows[2 * half :]
            rows = joined(np.concatenate, [pairs, rest]) if rest.shape[0] else pairs
        return rows[0]


def fold_neighbours(rows: list[Data], step: Callable[[list[Data]], list[Data]]) -> list[Data]:
    """Reduce the first dimension as a tree. Only neighbours meet, so `step` need not commute.

    `step` takes the left element of each of `rows`, and then the right one of each.
    """
    while paired := rows[0].shape[0] // 2 * 2:
        pairs = step([row[side:paired:2] for side in (0, 1) for row in rows])
        if paired < rows[0].shape[0]:
            pairs = [joined(np.concatenate, [a, b[-1:]]) for a, b in zip(pairs, rows, strict=True)]
        rows = pairs
    return [row[0] for row in rows]


def contract(m: Machine, a: Data, b: Data, axes: tuple[int, ...], width: int | None) -> Data:
    """`(a * b).sum(axes, keepdims=True)` in any order, of floats or of integers of `width` bits."""
    both = np.broadcast_shapes(a.shape, b.shape)
    m.reserve([size for axis, size in enumerate(both) if axis not in axes], a.array.dtype)
    m.spend(prod(both) // _PRODUCTS_PER_STEP)
    marks = [f.undefined.any(axes, keepdims=True) for f in (a, b) if f.undefined is not None]
    if width is not None:
        return Data.marked(_integer_products(a.array, b.array, axes, width), *marks)
    total = _float_products(a.array, b.array, axes)
    if (is_perturbed := m.nondeterminism.use()) or m.nondeterminism.is_whole:
        scale = sum_of_products(finite_size(a.array), finite_size(b.array), axes)
        count = prod([both[axis] for axis in axes])
        total = m.nondeterminism.summed(total, scale, max(1, sqrt(count) / 8))
        marks += [scale > float(float_info(total.dtype).max) / 4] * is_perturbed
    return Data.marked(total, *marks)


def _integer_products(a: Array, b: Array, axes: tuple[int, ...], width: int) -> Array:
    a, b = signed(a, width), signed(b, width)
    count = prod([a.shape[axis] for axis in axes])
    largest = [max(int(each.max()), -int(each.min())) for each in (a, b)]
    if prod(largest) * count >= 1 << 53 or max(largest) >= 1 << 53:
        return wrap(sum_of_products(a, b, axes), width)
    # BLAS has only floats, and doubles count exactly this far.
    total = sum_of_products(a.astype(np.float64), b.astype(np.float64), axes)
    return wrap(total.astype(np.int64), width)


def _float_products(a: Array, b: Array, axes: tuple[int, ...]) -> Array:
    dtype = a.dtype
    if dtype.itemsize < 4:
        a, b = a.astype(np.float32), b.astype(np.float32)
    total = sum_of_products(a, b, axes)
    if not total.all():
        # BLAS starts from 0.0, but a sum of nothing but -0.0 is -0.0.
        signs = sum_of_products(1.0 - 2 * np.signbit(a), 1.0 - 2 * np.signbit(b), axes)
        all_negative = signs == -prod([a.shape[axis] for axis in axes])
        total = np.where((total == 0) & all_negative, -np.abs(total), total)
    return total if total.dtype == dtype else round_to(total, dtype)


def sum_of_products(a: Array, b: Array, axes: Sequence[int]) -> Array:
    """`(a * b).sum(axes, keepdims=True)` as one matrix product. Both are full along `axes`."""
    both = np.broadcast_shapes(a.shape, b.shape)
    free = [axis for axis in range(a.ndim) if axis not in axes]
    batch = [axis for axis in free if a.shape[axis] == b.shape[axis]]
    rows = [axis for axis in free if a.shape[axis] > b.shape[axis]]
    columns = [axis for axis in free if a.shape[axis] < b.shape[axis]]

    product = _matrices(a, batch, rows, axes) @ _matrices(b, batch, axes, columns)
    order = [*batch, *rows, *columns, *axes]
    shape = [1 if axis in axes else both[axis] for axis in order]
    return product.reshape(shape).transpose(np.argsort(order))


def _matrices(
    array: Array, batch: Sequence[int], rows: Sequence[int], columns: Sequence[int]
) -> Array:
    """Three dimensions, each of a group of axes. The other axes have size 1."""

    def run_length(group: Sequence[int]) -> int:
        lengths = [array.shape[n] for n in group[-1:] if array.strides[n] == array.itemsize]
        return max(lengths, default=0)

    # How BLAS rounds depends on the layout, which a pass may change, so a small array is copied
    # into row order. A large window is copied along its longest runs of adjacent elements.
    is_small = array.size <= _MOST_REARRANGED
    if not is_small and run_length(rows) > run_length(columns):
        return _matrices(array, batch, columns, rows).swapaxes(1, 2)
    groups = (batch, rows, columns)
    order = [axis for group in groups for axis in group]
    order += [axis for axis in range(array.ndim) if axis not in order]
    shape = [prod([array.shape[axis] for axis in group]) for group in groups]
    matrices = array.transpose(order).reshape(shape)
    return np.ascontiguousarray(matrices) if is_small else matrices
