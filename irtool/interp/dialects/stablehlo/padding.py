"""Padding."""

from __future__ import annotations

import numpy as np

from irtool.dialects.stablehlo.padding import Pad
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data


@semantics(Pad)
def _pad(m: Machine, op: Pad) -> Data:
    source = m[op.source]
    axes = list(zip(source.shape, op.low, op.high, op.interior, strict=True))
    shape = [low + size + max(size - 1, 0) * gap + high for size, low, high, gap in axes]
    reserve_result(m, op, shape)
    # Element i goes to low + i * (gap + 1), where the result has such a place.
    origins, places = [], []
    for (size, low, _, gap), limit in zip(axes, shape, strict=True):
        stride = gap + 1
        kept = range(max(-(low // stride), 0), min(-((low - limit) // stride), size))
        origins.append(np.array(kept, np.intp))
        places.append(np.array([low + index * stride for index in kept], np.intp))
    canvas = Canvas(m[op.fill].broadcast(shape))
    canvas[np.ix_(*places)] = source[np.ix_(*origins)]
    return canvas.finish()
