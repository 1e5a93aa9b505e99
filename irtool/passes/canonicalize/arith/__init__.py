"""These laws hold bit for bit, unless an op's fastmath flags allow less.

A rewrite may turn poison or undefined behaviour into a value, but never the reverse. So a new op
has no overflow flags, unless they are known to hold for it.

Three folds of mlir-opt 22 are left out, because they can change a result:

- An `index_cast` to a narrower integer and back stays, because it loses the high bits.
- A `mulsi_extended` by `true` is not treated as a product with 1, because a signed `true` is -1.
- A `truncf` of an infinity is not folded if the new type has no infinity.
"""

from irtool.passes.canonicalize.arith import casts, comparisons, floats, integers

__all__ = ["casts", "comparisons", "floats", "integers"]
