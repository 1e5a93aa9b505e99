"""The math ops are all elementwise, so the model for those of arith serves them."""

from irtool.passes.bufferize.dialects.arith import Pointwise

__all__ = ["Pointwise"]
