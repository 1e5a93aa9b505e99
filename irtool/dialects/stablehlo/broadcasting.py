"""Ops that broadcast their operands to one shape, and then work on each element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Result
from irtool.ir.traits import Elementwise, NoEffect
from irtool.ir.types import TensorType, has_open_sizes
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable


class Broadcasting(NoEffect, Decomposable):
    result = Result(ANY_TENSOR)

    @property
    def is_speculatable(self) -> bool:
        return not any(map(has_open_sizes, self.operand_types))

    def dimensions_for(self, rank: int, result_rank: int) -> Sequence[int]:
        """Where the dimensions of an operand of `rank` lie in the result."""
        return range(result_rank - rank, result_rank)

    def on_equal_shapes(self, operands: Sequence[Value]) -> Operation:
        """A new elementwise op, for the operands once they are broadcast."""
        return self.remake(operands, self.result_types)

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        result = self.result.type
        if isinstance(self, Elementwise):
            return None
        if not isinstance(result, TensorType) or not (result.is_static and self.is_speculatable):
            return None

        def stretched(value: Value[Any]) -> Value:
            if value.type.shape == result.shape:
                return value
            return build.create(
                "stablehlo.broadcast_in_dim",
                value,
                types=[value.type.with_shape(result.shape)],
                broadcast_dimensions=tuple(self.dimensions_for(value.type.rank, result.rank)),
            ).results[0]

        return build.insert(self.on_equal_shapes(list(map(stretched, operands)))).results
