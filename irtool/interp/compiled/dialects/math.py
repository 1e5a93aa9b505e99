"""The functions of the math dialect that have one right result."""

from __future__ import annotations

from irtool.dialects import math
from irtool.interp.compiled.dialects.arith import Lines, rounded
from irtool.interp.compiled.source import RULES, Source
from irtool.ir.core import Operation

_EXACT = {
    math.AbsF: "abs({0})",
    math.Sqrt: "math.sqrt({0})",
    math.Floor: "math.copysign(math.floor({0}), {0})",
    math.Ceil: "math.copysign(math.ceil({0}), {0})",
    math.Trunc: "math.copysign(math.trunc({0}), {0})",
}


@RULES.register(*_EXACT)
def _exact(source: Source, op: Operation, result: str, a: str) -> Lines:
    return rounded(op, result, _EXACT[type(op)].format(a))
