"""CHLO's ops as those of the core dialects. The elementwise ones share StableHLO's rule."""

from __future__ import annotations

from irtool.dialects.chlo.tensors import Constant, TopK
from irtool.transforms.decompositions.stablehlo import elementwise, sorting
from irtool.transforms.decompositions.stablehlo.code import Code, Tensor, Values, decomposes


@decomposes(Constant)
def _constant(code: Code, op: Constant) -> Tensor:
    return elementwise.constant(code, op)


@decomposes(TopK)
def _top_k(code: Code, op: TopK, source: Tensor) -> Values:
    return sorting.top_k(code, source, op.operand.type.element, op.k)
