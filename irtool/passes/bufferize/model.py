"""The base of each op's form on buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irtool.ir.core import Operation, OpT
from irtool.passes.bufferize.analysis.interface import Bufferizable
from irtool.passes.bufferize.registry import MODELS

if TYPE_CHECKING:
    from irtool.passes.bufferize.rewriter import Rewriter  # noqa: F401 (named in a string below)


class Model(Bufferizable[OpT, "Rewriter"]):
    """`class Mine(Model[MyOp], ops=[MyOp])` bufferizes `MyOp` and its subclasses."""

    def __init_subclass__(cls, ops: Sequence[type[Operation]] = ()) -> None:
        super().__init_subclass__()
        MODELS.add(ops, cls(), cls)
