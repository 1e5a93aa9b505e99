"""The one op of the complex dialect that has no scalar body."""

from __future__ import annotations

from irtool.dialects.complex import Constant
from irtool.interp.arrays.complex_numbers import from_parts
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of
from irtool.interp.values.data import Data


@semantics(Constant, lanewise=True)
def _constant(m: Machine, op: Constant) -> Data:
    return from_parts(m, op.result.type, [data_of(part) for part in op.value.items])
