"""Bases of the ops that ask about a shape, cast it, or reach one element."""

from __future__ import annotations

from typing import Any

from irtool.dialects.shaped.rules import follows_from, require_per_dimension
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Operand, Operands, Result
from irtool.ir.sizes import KeepsShape
from irtool.ir.traits import NoEffect, constant_int
from irtool.ir.types import INDEX, IndexType, RankedType


class DimQuery(NoEffect):
    """Gives the size of dimension `index` of `source`."""

    source: Operand[Any]
    index: Operand[IndexType]
    result = Result(INDEX, hint="dim")

    syntax = "attr-dict $source `,` $index `:` type($source)"

    @property
    def dimension(self) -> int | None:
        """The index, if it is a constant that the source is known to have."""
        index, type = constant_int(self.index), self.source.type
        if index is not None and isinstance(type, RankedType) and 0 <= index < type.rank:
            return index
        return None

    @property
    def is_speculatable(self) -> bool:
        return self.dimension is not None

    def verify_signature(self) -> None:
        if isinstance(self.source.type, RankedType) and not self.source.type.rank:
            raise self.error(f"needs a source with dimensions, but {self.source.type} has none")


class ShapeCast(NoEffect, KeepsShape):
    """Gives its operand another type, which must be true of it at run time."""

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @property
    def is_speculatable(self) -> bool:
        source, result = self.operands[0].type, self.results[0].type
        if not isinstance(result, RankedType):
            return True
        return isinstance(source, RankedType) and follows_from(result.shape, source.shape)


class ElementAccess(Operation):
    """Reaches the element of `container` at `indices`."""

    indices: Operands[IndexType]

    @property
    def container(self) -> Value[RankedType]:
        raise NotImplementedError

    @property
    def is_in_bounds(self) -> bool:
        """Whether constants and the type prove that the element exists."""
        pairs = zip(map(constant_int, self.indices), self.container.type.shape, strict=True)
        return all(index is not None and 0 <= index < (size or 0) for index, size in pairs)

    def verify_signature(self) -> None:
        require_per_dimension(self, "indices", self.indices, self.container.type)
