"""On one device, a note on sharding means nothing."""

from __future__ import annotations

from irtool.dialects.sdy import Annotation, ShardingGroup
from irtool.ir.core import Operation, Value
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import DECOMPOSITIONS


@DECOMPOSITIONS.register(Annotation, ShardingGroup)
def _drop(op: Operation, build: Builder, source: Value) -> list[Value]:
    return [source] * len(op.results)
