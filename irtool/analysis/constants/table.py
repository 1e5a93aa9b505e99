"""The rule by which each elementwise op computes one element."""

from __future__ import annotations

from collections.abc import Callable

from irtool.ir.attributes import Attribute
from irtool.ir.op_table import OpTable

ScalarRule = Callable[..., Attribute | tuple[Attribute, ...] | None]
"""Takes the op, then an IntegerAttr or a FloatAttr for each operand."""

SCALAR_RULES: OpTable[ScalarRule] = OpTable("value on constants")
evaluates = SCALAR_RULES.register
