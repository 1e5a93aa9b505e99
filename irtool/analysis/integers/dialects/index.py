"""The ranges of the ops of index, which are those of their namesakes in arith."""

from __future__ import annotations

from irtool.analysis.integers.dialects.arith import resized
from irtool.analysis.integers.ranges import RANGE_RULES
from irtool.dialects import index
from irtool.ir.registry import lookup_op

for _kind in index.Binary.__subclasses__():
    if (_namesake := lookup_op(f"arith.{_kind.primitive}")) and (
        _rule := RANGE_RULES.get(_namesake)
    ):
        RANGE_RULES.add([_kind], _rule)

RANGE_RULES.add([index.CastS], resized(signed=True))
RANGE_RULES.add([index.CastU], resized(signed=False))
