"""Batch normalization."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.shaped.rules import holding
from irtool.dialects.stablehlo.inference import (
    ArrayOp,
    Sizes,
    matched,
    require_dims,
    require_one_element,
)
from irtool.ir.attributes import FloatAttr
from irtool.ir.constraints import RANKED_TENSOR, Constraint
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import attribute_of, integer
from irtool.ir.types import F32, ComplexType, IntegerType

_FLOATS = holding(
    RANKED_TENSOR, Constraint("a float", lambda t: not isinstance(t, IntegerType | ComplexType))
)


class BatchNorm(ArrayOp):
    source = Operand(_FLOATS)
    scale = Operand(_FLOATS)
    epsilon = Attr(attribute_of("a float of type f32", FloatAttr, lambda attr: attr.type is F32))
    feature_index = Attr(integer())

    def features(self, source: Sizes, lists: Sequence[Sizes]) -> Sizes:
        """The shape of a list with a number for each feature, which all of `lists` must have."""
        require_dims("feature_index", [self.feature_index], len(source))
        return matched("its numbers of features", [source[self.feature_index]], *lists)

    def verify_signature(self) -> None:
        require_one_element(self, *self.operands, *self.results)


class BatchNormInference(BatchNorm, name="stablehlo.batch_norm_inference"):
    """`(source - mean) / sqrt(variance + epsilon) * scale + offset`, for each feature."""

    offset = Operand(_FLOATS)
    mean = Operand(_FLOATS)
    variance = Operand(_FLOATS)
    result = Result(_FLOATS)

    def infer_shapes(self, source: Sizes, *lists: Sizes) -> list[Sizes]:
        self.features(source, lists)
        return [source]


class BatchNormTraining(BatchNorm, name="stablehlo.batch_norm_training"):
    """Normalizes each feature by its own mean and variance, and gives those too."""

    offset = Operand(_FLOATS)
    output = Result(_FLOATS, hint="output")
    batch_mean = Result(_FLOATS, hint="batch_mean")
    batch_var = Result(_FLOATS, hint="batch_var")

    def infer_shapes(self, source: Sizes, *lists: Sizes) -> list[Sizes]:
        return [source, *[self.features(source, lists)] * 2]


class BatchNormGrad(BatchNorm, name="stablehlo.batch_norm_grad"):
    """The gradients of `batch_norm_training` for its source, scale and offset."""

    mean = Operand(_FLOATS)
    variance = Operand(_FLOATS)
    grad_output = Operand(_FLOATS)
    grad_operand = Result(_FLOATS, hint="grad_operand")
    grad_scale = Result(_FLOATS, hint="grad_scale")
    grad_offset = Result(_FLOATS, hint="grad_offset")

    def infer_shapes(self, source: Sizes, *others: Sizes) -> list[Sizes]:
        shape = matched("the shapes of its source and gradient", source, others[-1])
        return [shape, *[self.features(shape, others[:-1])] * 2]
