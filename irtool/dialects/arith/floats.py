"""Arithmetic on floats. Results round to the nearest, and ties to even."""

from __future__ import annotations

from math import inf, nan

from irtool.dialects.arith.families import FloatBinary, FloatUnary
from irtool.ir.algebra import Associative, Element, Idempotent
from irtool.ir.traits import Commutative

_NAN = Element(nan)
_NSZ, _NNAN = ("nsz",), ("nnan",)


class NegF(FloatUnary, name="arith.negf"):
    """The operand with its sign flipped."""


class AddF(FloatBinary, Commutative, Associative, name="arith.addf"):
    """The sum."""

    identity = (Element(-0.0), Element(0.0, needs=_NSZ))
    absorbing = (_NAN,)


class SubF(FloatBinary, name="arith.subf"):
    """The difference."""

    identity = (Element(0.0), Element(-0.0, needs=_NSZ))
    absorbing = (_NAN,)


class MulF(FloatBinary, Commutative, Associative, name="arith.mulf"):
    """The product."""

    identity = (Element(1.0),)
    absorbing = (_NAN, Element(0.0, needs=_NNAN + _NSZ), Element(-0.0, needs=_NNAN + _NSZ))


class DivF(FloatBinary, name="arith.divf"):
    """The quotient."""

    identity = (Element(1.0),)
    absorbing = (_NAN,)


class RemF(FloatBinary, name="arith.remf"):
    """The remainder of a division rounded toward zero; it has the sign of `lhs`."""

    absorbing = (_NAN,)


class MaximumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.maximumf"):
    """The greater operand, with -0.0 below 0.0; NaN if either is."""

    identity = (Element(-inf),)
    absorbing = (_NAN,)


class MinimumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.minimumf"):
    """The lesser operand, with -0.0 below 0.0; NaN if either is."""

    identity = (Element(inf),)
    absorbing = (_NAN,)


class MaxNumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.maxnumf"):
    """The greater operand, or the one that is not NaN; either of two zeros."""

    identity = (_NAN, Element(-inf, needs=_NNAN))
    absorbing = (Element(inf),)


class MinNumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.minnumf"):
    """The lesser operand, or the one that is not NaN; either of two zeros."""

    identity = (_NAN, Element(inf, needs=_NNAN))
    absorbing = (Element(-inf),)


class MaximumNumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.maximumnumf"):
    """The greater operand, with -0.0 below 0.0, or the one that is not NaN."""

    identity, absorbing = MaxNumF.identity, MaxNumF.absorbing


class MinimumNumF(FloatBinary, Commutative, Associative, Idempotent, name="arith.minimumnumf"):
    """The lesser operand, with -0.0 below 0.0, or the one that is not NaN."""

    identity, absorbing = MinNumF.identity, MinNumF.absorbing


class FlushDenormals(FloatUnary, name="arith.flush_denormals"):
    """The operand, or a zero of its sign if it is subnormal."""
