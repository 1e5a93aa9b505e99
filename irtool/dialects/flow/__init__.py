"""IREE's `flow` dialect: dispatches, and the tensor ops that run between them."""

from irtool.dialects.flow.dispatches import (
    Dispatch,
    DispatchRegion,
    Executable,
    Export,
    Launch,
    Return,
    TieShape,
    Workgroups,
)
from irtool.dialects.flow.tensors import Blank, Constant, Load, Slice, Splat, Store, Update

__all__ = [
    "Blank",
    "Constant",
    "Dispatch",
    "DispatchRegion",
    "Executable",
    "Export",
    "Launch",
    "Load",
    "Return",
    "Slice",
    "Splat",
    "Store",
    "TieShape",
    "Update",
    "Workgroups",
]
