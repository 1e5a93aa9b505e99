"""The math ops work element by element, as those of arith do."""

from irtool.passes.bufferize.dialects.arith import Pointwise, elementwise_ops


class Math(Pointwise, ops=elementwise_ops("math")):
    pass
