"""Which `Model` bufferizes each op. Those of dialect `d` are in `dialects/d.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irtool.ir.core import Operation, OpT
from irtool.ir.op_table import OpTable
from irtool.passes.bufferize.analysis.interface import Bufferizable

if TYPE_CHECKING:
    from irtool.passes.bufferize.rewriter import Rewriter  # noqa: F401 (named in a string below)

MODELS: OpTable[Model[Any]] = OpTable("form on buffers", f"{__package__}.dialects")


class Model(Bufferizable[OpT, "Rewriter"]):
    """`class Mine(Model[MyOp], ops=[MyOp])` bufferizes `MyOp` and its subclasses."""

    def __init_subclass__(cls, ops: Sequence[type[Operation]] = ()) -> None:
        super().__init_subclass__()
        MODELS.add(ops, cls(), cls)
