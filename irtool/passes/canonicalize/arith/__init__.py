"""Laws of the arith dialect. They hold bit for bit, unless an op's fastmath flags allow less.

A rewrite may turn poison or undefined behaviour into a value, and never the reverse. So a new op
has no overflow flags, unless they are known to hold for it.
"""

from irtool.passes.canonicalize.arith import casts, comparisons, floats, integers

__all__ = ["casts", "comparisons", "floats", "integers"]
