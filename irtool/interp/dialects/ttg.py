"""Triton's GPU dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects import ttg
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics


@semantics(ttg.ConvertLayout)
def _convert_layout(m: Machine, op: ttg.ConvertLayout) -> Any:
    return m[op.source]
