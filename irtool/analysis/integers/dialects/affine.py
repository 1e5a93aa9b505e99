"""The ranges of `affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from functools import reduce

from irtool.analysis.integers.affine_maps import evaluate
from irtool.analysis.integers.arithmetic import Known, integers_of
from irtool.analysis.integers.ranges import RANGE_RULES, Ranges
from irtool.dialects import affine
from irtool.ir.core import Value


@RANGE_RULES.register(affine.Apply, affine.Min, affine.Max)
def _extreme(
    op: affine.Apply | affine.Min | affine.Max, result: Value, ranges: Ranges
) -> Known | None:
    indices = integers_of(result.type)
    results = evaluate(op.map, [*map(ranges.of, op.operands)])
    pick = indices.maximum if isinstance(op, affine.Max) else indices.minimum
    return reduce(pick, results) if results else None
