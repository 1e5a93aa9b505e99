"""Views of a buffer. They read nothing."""

from __future__ import annotations

from irtool.dialects.tt.tiles import UNARY_SYNTAX
from irtool.dialects.ttg.eras import since_3_2
from irtool.dialects.ttg.protocol import View
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.types import I32

_TYPES = "attr-dict `:` type($source) `->` type($result)"


class UnaryView(View):
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX


class MemDescIndex(UnaryView, name="ttg.memdesc_index"):
    """One slot of `source`, whose first dimension counts slots."""

    index = Operand(I32)

    syntax = f"$source `[` $index `]` {_TYPES}"

    @property
    def slot(self) -> Value:
        return self.index


class MemDescDynamicSubslice(UnaryView, name="ttg.memdesc_dynamic_subslice"):
    """The part of `source` that starts at `offsets`."""

    offsets = Operands(I32)

    syntax = f"$source `[` $offsets `]` {_TYPES}"


@since_3_2()
class MemDescSubview(UnaryView, name="ttg.memdesc_subview"):
    """The part of `source` that starts at `offsets`. It may drop leading dimensions."""

    offsets = Operands(I32)

    syntax = MemDescDynamicSubslice.syntax

    @property
    def slot(self) -> Value | None:
        return next(iter(self.offsets), None)


class MemDescSubslice(UnaryView, name="ttg.memdesc_subslice"):
    """The part of `source` that starts at the constant `offsets`."""

    offsets = Attr(I32_ARRAY)

    syntax = f"$source `` $offsets {_TYPES}"


class MemDescTrans(UnaryView, name="ttg.memdesc_trans"):
    """Dimension i of the result is dimension `order[i]` of `source`."""

    order = OptionalAttr(I32_ARRAY)


class MemDescReshape(UnaryView, name="ttg.memdesc_reshape"):
    """The same elements, in row-major order, with another shape."""


class MemDescReinterpret(UnaryView, name="ttg.memdesc_reinterpret"):
    """The same memory as a buffer of another type."""
