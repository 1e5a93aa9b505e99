"""The probes that LLVM's tests of the core dialects put around integer values.

mlir-opt has LLVM's test dialect built in, so it prints these attributes as properties. Every other
op of that dialect stays unknown here.
"""

from __future__ import annotations

from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import AFFINE_MAP, ANY_ATTR, STRING, integer
from irtool.ir.types import INDEX


class Constant(Operation, name="test.constant"):
    """A value that stands for any attribute."""

    value = Attr(ANY_ATTR)
    result = Result(ANY_TYPE)


class ReifyBound(Operation, name="test.reify_bound"):
    """Asks for a bound on an index, or on dimension `dim` of a shaped value."""

    variable = Operand(ANY_TYPE)
    dim = OptionalAttr(integer())
    kind = Attr(STRING, key="type", default="EQ")
    constant = Flag()
    scalable = Flag()
    vscale_min = OptionalAttr(integer())
    vscale_max = OptionalAttr(integer())
    result = Result(INDEX)


class Compare(Operation, name="test.compare"):
    """Asks whether a relation holds between two indices."""

    values = Operands(INDEX)
    cmp = Attr(STRING, default="EQ")
    lhs_map = OptionalAttr(AFFINE_MAP)
    rhs_map = OptionalAttr(AFFINE_MAP)
    compose = Flag()
