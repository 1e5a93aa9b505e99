"""Which `Model` bufferizes each op. Those of dialect `d` are in `dialects/d.py`."""

from __future__ import annotations

from typing import Any

from irtool.ir.core import Operation
from irtool.ir.op_table import OpTable
from irtool.passes.bufferize.analysis.interface import Bufferizable

MODELS: OpTable[Bufferizable[Any, Any]] = OpTable(
    "form on buffers", f"{__package__}.dialects", f"{__package__}.elementwise"
)


def model_of(op: Operation) -> Bufferizable[Any, Any] | None:
    model = MODELS.get(op)
    return model if model and model.covers(op) else None
