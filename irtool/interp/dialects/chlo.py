"""The ops of CHLO that have no scalar body."""

from __future__ import annotations

from irtool.dialects.chlo.tensors import Constant, ConstantLike, TopK
from irtool.interp.arrays.ranking import top_k
from irtool.interp.dialects.arith import run_constant
from irtool.interp.dialects.stablehlo.control import fitted
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of
from irtool.interp.values.data import Data

semantics(Constant, lanewise=True)(run_constant)


@semantics(ConstantLike)
def _constant_like(m: Machine, op: ConstantLike) -> list[Data]:
    return fitted(op, [data_of(op.value).broadcast(m[op.operand].shape)])


@semantics(TopK)
def _top_k(m: Machine, op: TopK) -> list[Data]:
    return fitted(op, top_k(m, m[op.operand], op.operand.type.element, op.k))
