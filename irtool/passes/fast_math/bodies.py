"""Makes room for new ops where an op's name fixes its body."""

from __future__ import annotations

from irtool.dialects import linalg
from irtool.ir.core import Operation
from irtool.ir.traits import FixedRegions
from irtool.rewrite import Builder
from irtool.transforms.generics import generalize


def may_rewrite(op: Operation, build: Builder) -> bool:
    """Whether other ops may take the place of `op`. A named op around it is generalized first."""
    parent = op.parent_op
    if isinstance(parent, linalg.ImplicitBody):
        generalize(parent, build)
    return not isinstance(parent, FixedRegions)
