"""The target of a module, which `llvm_ir` writes."""

from __future__ import annotations

from irtool.dialects.builtin import Module
from irtool.export.hooks import Additions, translates
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation


@translates("llvm.target_triple")
@translates("llvm.data_layout")
def _require_module(op: Operation, value: Attribute, additions: Additions) -> None:
    if not isinstance(op, Module):
        raise op.error("has a target triple or data layout, which must be a string on the module")


@translates("llvm.emit_c_interface")
def _ignore(op: Operation, value: Attribute, additions: Additions) -> None:
    """`--convert-to-llvm` has written the wrapper."""
