"""Which `Model` bufferizes each op. Those of dialect `d` are in `dialects/d.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irtool.ir.core import Operation, OpT
from irtool.ir.op_table import OpTable
from irtool.passes.bufferize.analysis.interface import Bufferizable

if TYPE_CHECKING:
    from irtool.passes.bufferize.rewriter import Rewriter  # noqa: F401 (named in a string below)

MODELS: OpTable[Model[Any]] = OpTable(
    "form on buffers", f"{__package__}.dialects", f"{__package__}.elementwise"
)


class Model(Bufferizable[OpT, "Rewriter"]):
    """`class Mine(Model[MyOp], ops=[MyOp])` bufferizes `MyOp` and its subclasses."""

    def __init_subclass__(cls, ops: Sequence[type[Operation]] = ()) -> None:
        super().__init_subclass__()
        MODELS.add(ops, cls(), cls)

    def covers(self, op: OpT) -> bool:
        """Whether this op has the form on buffers, for a model of a whole trait."""
        return True


def model_of(op: Operation) -> Model[Any] | None:
    model = MODELS.get(op)
    return model if model and model.covers(op) else None
