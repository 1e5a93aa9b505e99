"""The math ops work element by element, as those of arith do."""

from irtool.passes.bufferize.dialects.arith import ElementwiseModel, elementwise_ops


class Math(ElementwiseModel, ops=elementwise_ops("math")):
    pass
