"""Padding, and the windows of a padded tensor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.dialects.stablehlo import padding
from irtool.dialects.stablehlo.windows import Window
from irtool.interp.dialects.stablehlo.sizes import checked, listed
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_rank
from irtool.interp.values.numerics import Array, restrided


def _padded(m: Machine, source: Data, fill: Data, axes: Sequence[tuple[int, int, int]]) -> Data:
    """`axes` has the low, high and interior amount of each dimension."""
    if not any(map(any, axes)):
        return source
    shape, origins, places = [], [], []
    for size, (low, high, gap) in zip(source.shape, axes, strict=True):
        shape.append(limit := low + size + max(size - 1, 0) * gap + high)
        # Element i goes to low + i * (gap + 1), where the result has such a place.
        stride = gap + 1
        kept = range(max(-(low // stride), 0), min(-((low - limit) // stride), size)) or range(0)
        first = low + kept.start * stride if kept else 0
        origins.append(slice(kept.start, kept.stop))
        places.append(slice(first, first + len(kept) * stride, stride))
    m.reserve(shape, source.array.dtype)
    return fill.broadcast(shape).updated(tuple(places), source[tuple(origins)])


@semantics(padding.Pads)
def _pad(m: Machine, op: padding.Pads) -> Data:
    if isinstance(op, padding.Pad):
        amounts = [op.low, op.high, op.interior]
    else:
        amounts = [listed(m, value) for value in op.operands[2:]]
    source = m[op.source]
    require_fit(checked(padding.padded, source.shape, *amounts), op.result.type)
    return _padded(m, source, m[op.fill], list(zip(*amounts, strict=True)))


def windows_of(
    m: Machine,
    source: Data,
    fill: Data,
    moves: Sequence[Window],
    widths: Sequence[int],
    counts: Sequence[int],
) -> Data:
    """A view of the shape `[*widths, *counts]`, which has elements: each place in each window."""
    require_rank(2 * len(widths))
    padded = _padded(m, source, fill, [(w.low, w.high, w.base_dilation - 1) for w in moves])
    shape = [*widths, *counts]
    steps = [move.dilation for move in moves] + [move.stride for move in moves]

    def view(array: Array) -> Array:
        array = np.asarray(array)
        terms = zip(shape, steps, array.strides * 2, strict=True)
        return restrided(array, shape, [step * by * (size > 1) for size, step, by in terms])

    return padded.moved(view)
