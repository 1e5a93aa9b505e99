"""The kinds of update that atomics and parallel reductions name, such as `addf` and `maxs`."""

from __future__ import annotations

import numpy as np

from irtool.dialects import arith
from irtool.interp.arrays.elementwise import apply, scalar_op
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of, round_to, wrap
from irtool.ir.algebra import Associative
from irtool.ir.attributes import FloatAttr
from irtool.ir.types import FloatType, Type, bit_width

_KINDS: dict[str, type[Associative]] = {
    "addf": arith.AddF,
    "addi": arith.AddI,
    "andi": arith.AndI,
    "maximumf": arith.MaximumF,
    "maxnumf": arith.MaxNumF,
    "maxs": arith.MaxSI,
    "maxu": arith.MaxUI,
    "minimumf": arith.MinimumF,
    "minnumf": arith.MinNumF,
    "mins": arith.MinSI,
    "minu": arith.MinUI,
    "mulf": arith.MulF,
    "muli": arith.MulI,
    "ori": arith.OrI,
    "xori": arith.XOrI,
}


def combine(
    m: Machine, kind: str, type: Type, old: Data, new: Data, *, is_free: bool = True
) -> Data:
    """`old`, updated with `new`. With `is_free`, it is one of several updates in any order."""
    if kind == "assign":
        return new
    op = scalar_op(_KINDS[kind].name, (type, type), (type,))
    with m.mode(free_order=frozenset([op] * is_free)):
        result: Data = apply(m, op, [old, new])
    return result


def identity_of(kind: str, type: Type) -> Data:
    """What a reduction of this kind starts from."""
    if kind == "assign":
        kind = "maxnumf" if isinstance(type, FloatType) else "addi"
    start = _KINDS[kind].identity[0].of(type)
    if start is None:
        raise Unsupported(f"has no value of {type} to start '{kind}' from")
    if isinstance(start, FloatAttr):
        # As in MLIR, a sum starts from 0.0, although only -0.0 changes nothing.
        return Data(round_to(np.float64(start.value or 0.0), dtype_of(type)))
    return Data(wrap(start.signed, bit_width(type)))
