"""Printing and assertions."""

from __future__ import annotations

from irtool.dialects.arith.families import BOOL_LIKE
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr
from irtool.ir.kinds import BOOL, I32_ARRAY, STRING


class Print(Operation, name="tt.print"):
    """Prints `prefix` and the `values` on a GPU. A run shows nothing."""

    prefix = Attr(STRING)
    hex = OptionalAttr(BOOL)
    is_signed = OptionalAttr(I32_ARRAY, key="isSigned")
    values = Operands(ANY_TYPE)

    syntax = "$prefix attr-dict (`:` $values^ `:` type($values))?"


class Assert(Operation, name="tt.assert"):
    """Stops the kernel with `message`, unless each element of `condition` holds."""

    condition = Operand(BOOL_LIKE)
    message = Attr(STRING)

    syntax = "$condition `,` $message attr-dict `:` type($condition)"
