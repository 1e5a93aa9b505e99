"""The kinds of update that atomics and parallel reductions name, such as `addf` and `maxs`."""

from __future__ import annotations

from functools import cache

import numpy as np

from irtool.dialects import arith
from irtool.interp.arrays.elementwise import apply, operand_width
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of, round_to, wrap
from irtool.ir.core import Operation, Value
from irtool.ir.types import FloatType, Type

_KINDS: dict[str, type[Operation]] = {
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
ASSOCIATIVE = tuple(_KINDS.values())


@cache
def _op_of_kind(kind: str, type: Type) -> Operation:
    return _KINDS[kind]([Value(type), Value(type)], [type])


def combine(m: Machine, kind: str, type: Type, old: Data, new: Data) -> Data:
    """One of several updates of an atomic kind, which may come in any order."""
    if kind == "assign":
        return new
    op = _op_of_kind(kind, type)
    with m.mode(free_order=frozenset([op])):
        result: Data = apply(m, op, [old, new])
    return result


def identity_of(kind: str, type: Type) -> Data:
    """What a reduction of this kind starts from."""
    if isinstance(type, FloatType):
        floats = {"mulf": 1.0, "maximumf": -np.inf, "minimumf": np.inf, "addf": 0.0}
        return Data(round_to(np.float64(floats.get(kind, np.nan)), dtype_of(type)))
    width = operand_width(_op_of_kind("addi", type))
    top = 1 << width - 1
    integers = {"muli": 1, "andi": -1, "minu": -1, "maxs": top, "mins": top - 1}
    return Data(wrap(integers.get(kind, 0), width))
