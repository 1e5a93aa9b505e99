"""Which steps of a reduction may come in any order."""

from __future__ import annotations

from collections.abc import Iterable

from irtool.dialects import arith
from irtool.ir.core import Operation, Region, Value


def accumulating_ops(region: Region, accumulators: Iterable[Value]) -> frozenset[Operation]:
    """The float sums and products that the running values of a reduction pass through."""
    reached, found = set(accumulators), []
    for op in region.walk():
        if not reached.isdisjoint(op.operands):
            reached.update(op.results)
            if isinstance(op, arith.AddF | arith.SubF | arith.MulF):
                found.append(op)
    return frozenset(found)
