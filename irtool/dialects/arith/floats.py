"""Arithmetic on floats. Results round to the nearest, and ties to even."""

from __future__ import annotations

from irtool.dialects.arith.families import FloatBinary, FloatUnary
from irtool.ir.traits import Commutative


class NegF(FloatUnary, name="arith.negf"):
    """The operand with its sign flipped."""


class AddF(FloatBinary, Commutative, name="arith.addf"):
    """The sum."""


class SubF(FloatBinary, name="arith.subf"):
    """The difference."""


class MulF(FloatBinary, Commutative, name="arith.mulf"):
    """The product."""


class DivF(FloatBinary, name="arith.divf"):
    """The quotient."""


class RemF(FloatBinary, name="arith.remf"):
    """The remainder of a division rounded toward zero; it has the sign of `lhs`."""


class MaximumF(FloatBinary, Commutative, name="arith.maximumf"):
    """The greater operand, with -0.0 below 0.0; NaN if either is."""


class MinimumF(FloatBinary, Commutative, name="arith.minimumf"):
    """The lesser operand, with -0.0 below 0.0; NaN if either is."""


class MaxNumF(FloatBinary, Commutative, name="arith.maxnumf"):
    """The greater operand, or the one that is not NaN; either of two zeros."""


class MinNumF(FloatBinary, Commutative, name="arith.minnumf"):
    """The lesser operand, or the one that is not NaN; either of two zeros."""
