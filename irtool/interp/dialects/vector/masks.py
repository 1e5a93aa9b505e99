"""Masks, and `vector.mask`."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import vector
from irtool.interp.dialects.vector.values import reserved
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, choose
from irtool.interp.values.numerics import Array


@semantics(vector.ConstantMask, vector.CreateMask)
def _leading_mask(m: Machine, op: vector.LeadingMask) -> Data:
    shape = reserved(m, op.result.type)
    if any(m[bound].undefined is not None for bound in op.operands):
        return Data.blank(shape, np.dtype(bool))
    bits = np.zeros(shape or [1], bool)
    bits[tuple(slice(max(size, 0)) for size in m.numbers(op.sizes))] = True
    return Data(bits.reshape(shape))


def outer_mask(m: Machine, op: vector.Maskable) -> Array | None:
    """The bits of the `vector.mask` around `op`, if there is one."""
    around = op.masking_op
    return m[around.mask].defined("its mask") if around else None


@semantics(vector.Mask)
def _mask(m: Machine, op: vector.Mask) -> list[Any]:
    """The op inside asks for the mask itself."""
    if op.masked is not None and not isinstance(op.masked, vector.Maskable):
        raise Unsupported(f"masks '{op.masked.name}', which has no meaning under a mask")
    results = m.run(op.body)
    if op.passthru is None:
        return results
    if not op.has_mask_of_result:
        raise Unsupported("has a passthru, but its mask does not have the shape of its result")
    return [choose(m[op.mask].defined("its mask"), results[0], m[op.passthru])]
