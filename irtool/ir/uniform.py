"""Ops whose result may hold one element everywhere. `analysis.constants.scalars` follows them."""

from __future__ import annotations

from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, Value


class MayBeUniform(Operation):
    """Its one result, a tensor or a vector, may be made of copies of one thing."""

    def uniform_element(self) -> Value | Attribute | None:
        """What each element of the result is an unchanged copy of; None if nothing is.

        That is a scalar, or a tensor or vector from which the elements are picked. A value must
        be defined outside the op, so give a constant in the op's body as its attribute.
        """
        raise NotImplementedError


class CopiesElements(MayBeUniform):
    """Each element of its result is its first operand, or an element of that."""

    def uniform_element(self) -> Value:
        return self.operands[0]
