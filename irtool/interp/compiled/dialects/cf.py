"""The cf dialect."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import cf
from irtool.interp.compiled.loops import BRANCHES, Edge
from irtool.interp.compiled.source import RULES, UNUSUAL, Source
from irtool.ir.core import Value


@RULES.register(cf.Assert)
def _assert(source: Source, op: cf.Assert, condition: str) -> list[str]:
    return [f"if not +{condition}: {UNUSUAL}"]


@BRANCHES.register(cf.Br, cf.CondBr)
def _branch(op: cf.Br | cf.CondBr) -> tuple[Value | None, Sequence[Edge]]:
    return op.condition if isinstance(op, cf.CondBr) else None, op.edges
