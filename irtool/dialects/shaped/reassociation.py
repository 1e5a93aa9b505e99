"""Ops that merge neighbouring dimensions into one, or split one into several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.shaped.rules import (
    product,
    require_per_dimension,
    require_same_element,
    spell,
    static_shape,
)
from irtool.ir.core import Value
from irtool.ir.fields import Attr, MixedIndices, Operand, Result
from irtool.ir.kinds import array_of, integer
from irtool.ir.sizes import Formula, HasResultSizes, Size, extents, product_of
from irtool.ir.traits import NoEffect
from irtool.ir.types import RankedType, Shape


class Regrouping(NoEffect):
    """`reassociation` lists, for each collapsed dimension, the expanded ones that make it up."""

    source: Operand[Any]
    result: Result[Any]
    reassociation = Attr(array_of(array_of(integer())))

    @property
    def collapsed_type(self) -> RankedType:
        raise NotImplementedError

    @property
    def expanded_type(self) -> RankedType:
        raise NotImplementedError

    def collapse(self, shape: Shape) -> Shape:
        groups = ([shape[dim] for dim in group] for group in self.reassociation)
        return tuple([None if None in sizes else product(sizes) for sizes in groups])

    def verify_signature(self) -> None:
        collapsed, expanded, groups = self.collapsed_type, self.expanded_type, self.reassociation
        require_same_element(self, collapsed, expanded)
        require_per_dimension(self, "groups", groups, collapsed)
        dims = [dim for group in groups for dim in group]
        if groups and not (all(groups) and dims == list(range(expanded.rank))):
            raise self.error(
                f"needs groups that are not empty and list each dimension of {expanded} in order"
            )
        if (shape := self.collapse(expanded.shape)) != collapsed.shape:
            raise self.error(
                f"groups {expanded} into the shape {spell(shape)}, which {collapsed} does not have"
            )


class Collapsing(Regrouping, HasResultSizes):
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    @property
    def collapsed_type(self) -> RankedType:
        type: RankedType = self.result.type
        return type

    @property
    def expanded_type(self) -> RankedType:
        type: RankedType = self.source.type
        return type

    def result_sizes(self, result: Value[Any]) -> Sequence[Size | Formula]:
        sizes = extents(self.source)
        return [product_of(sizes[dim] for dim in group) for group in self.reassociation]


class Expanding(Regrouping, HasResultSizes):
    output_shape: MixedIndices

    syntax = (
        "$source $reassociation `output_shape` $output_shape attr-dict"
        " `:` type($source) `into` type($result)"
    )

    @property
    def collapsed_type(self) -> RankedType:
        type: RankedType = self.source.type
        return type

    @property
    def expanded_type(self) -> RankedType:
        type: RankedType = self.result.type
        return type

    @property
    def is_speculatable(self) -> bool:
        type = self.expanded_type
        keeps_size = type.is_static and type.size == self.collapsed_type.size
        return keeps_size and type.shape == static_shape(self.output_shape)

    def verify_signature(self) -> None:
        require_per_dimension(self, "output sizes", self.output_shape, self.expanded_type)

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.output_shape
