"""The math dialect."""

from __future__ import annotations

import numpy as np

from irtool.dialects import math
from irtool.interp.compiled.dialects.arith import Lines, rounded
from irtool.interp.compiled.source import RULES, UNUSUAL, Source
from irtool.interp.dialects.math import INEXACT
from irtool.ir.core import Operation

_EXACT: dict[type, str] = {
    math.AbsF: "abs({0})",
    math.Sqrt: "math.sqrt({0})",
    math.Floor: "math.copysign(math.floor({0}), {0})",
    math.Ceil: "math.copysign(math.ceil({0}), {0})",
    math.Trunc: "math.copysign(math.trunc({0}), {0})",
}


@RULES.register(*_EXACT)
def _exact(source: Source, op: Operation, result: str, a: str) -> Lines:
    return rounded(op, result, _EXACT[type(op)].format(a))


@RULES.register(*INEXACT)
def _inexact(source: Source, op: Operation, result: str, *operands: str) -> Lines:
    doubles = ", ".join(f"{source.refer(np.float64)}(+{name})" for name in operands)
    lines = rounded(op, result, f"float({source.refer(INEXACT[type(op)])}({doubles}))")
    return lines and [f"if m.nondeterminism.use(): {UNUSUAL}", *lines]
