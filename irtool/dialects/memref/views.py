"""Ops that show the same memory under another type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.memref import layouts
from irtool.dialects.memref.rules import (
    STRIDED_MEMREF,
    has_foreign_layout,
    require_identity_layouts,
    require_same_space,
)
from irtool.dialects.shaped.access import ShapeCast
from irtool.dialects.shaped.reassociation import Collapsing, Expanding, Regrouping
from irtool.dialects.shaped.rules import (
    follows_from,
    holding,
    list_of_sizes,
    mixed_shape,
    of_rank,
    require_compatible,
    require_dynamic_sizes,
    require_per_dimension,
    require_result,
    require_same_element,
    require_size_per_dimension,
    spell,
    static_shape,
)
from irtool.dialects.shaped.slices import Slice, Strided, find_dropped
from irtool.ir.affine import Dim
from irtool.ir.constraints import ANY_MEMREF, RANKED_MEMREF, exactly
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, MixedIndices, Operand, Operands, Result
from irtool.ir.interfaces import ViewLike
from irtool.ir.kinds import AFFINE_MAP
from irtool.ir.sizes import Extent, HasResultSizes, KeepsShape, Size
from irtool.ir.traits import NoEffect, Pure
from irtool.ir.types import I8, INDEX, MemRefType, UnrankedMemRefType
from irtool.syntax.attrs.affine.printer import spell_map
from irtool.syntax.attrs.reader import TextError
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def _involves_foreign_layout(op: Operation) -> bool:
    return any(map(has_foreign_layout, op.operand_types + op.result_types))


class Cast(ShapeCast, ViewLike, name="memref.cast"):
    """`source`, with a type that says more or less about its shape and layout."""

    source = Operand(ANY_MEMREF)
    result = Result(ANY_MEMREF, hint="cast")

    @property
    def is_speculatable(self) -> bool:
        source, result = self.source.type, self.result.type
        if not isinstance(source, MemRefType) or not isinstance(result, MemRefType):
            return super().is_speculatable
        known, claimed = source.strides_and_offset(), result.strides_and_offset()
        return (
            super().is_speculatable
            and known is not None
            and claimed is not None
            and (result.layout is not None or source.layout is None)
            and follows_from((*claimed[0], claimed[1]), (*known[0], known[1]))
        )

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_compatible(self, source, result)
        require_same_space(self, source, result)
        if isinstance(source, UnrankedMemRefType) and isinstance(result, UnrankedMemRefType):
            raise self.error("needs a rank in its source or its result")
        if (
            isinstance(source, MemRefType)
            and isinstance(result, MemRefType)
            and not (layouts.layouts_may_agree(source, result) or _involves_foreign_layout(self))
        ):
            raise self.error(f"needs {source} and {result} to agree in static strides and offset")


class MemorySpaceCast(ViewLike, Pure, KeepsShape, name="memref.memory_space_cast"):
    """`source`, as seen from another memory space."""

    source = Operand(ANY_MEMREF)
    result = Result(ANY_MEMREF, hint="memspacecast")

    syntax = ShapeCast.syntax

    def verify_signature(self) -> None:
        source, space = self.source.type, self.result.type.memory_space
        if isinstance(source, MemRefType):
            require_result(self, MemRefType(source.shape, source.element, source.layout, space))
        else:
            require_result(self, UnrankedMemRefType(source.element, space))


class Subview(Slice, ViewLike, NoEffect, HasResultSizes, name="memref.subview"):
    """The part of `source` that offsets, sizes and strides pick; unit dimensions may go."""

    source = Operand(STRIDED_MEMREF)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()
    result = Result(STRIDED_MEMREF, hint="subview")

    syntax = "$source `` $offsets $sizes $strides attr-dict `:` type($source) `to` type($result)"

    @property
    def whole_type(self) -> MemRefType:
        return self.source.type

    @property
    def part_type(self) -> MemRefType:
        return self.result.type

    @property
    def is_speculatable(self) -> bool:
        return self.is_in_bounds

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        dropped = self._dropped_by_strides()
        return super().dropped_dims if dropped is None else dropped

    def _inferred_type(self, dropped: tuple[int, ...] = ()) -> MemRefType | None:
        source = self.source.type
        return layouts.subview_type(source, self.offsets, self.sizes, self.strides, dropped)

    def _dropped_by_strides(self) -> tuple[int, ...] | None:
        """The strides tell unit dimensions apart. None if the result's layout does not fit."""
        full, reduced = self._inferred_type(), self.result.type
        wanted, given = full.strides_and_offset() if full else None, reduced.strides_and_offset()
        if full is None or wanted is None or given is None or wanted[1] != given[1]:
            return None
        return find_dropped(
            full.shape,
            list(zip(full.shape, wanted[0], strict=True)),
            list(zip(reduced.shape, given[0], strict=True)),
        )

    def verify_signature(self) -> None:
        require_same_space(self, self.source.type, self.result.type)
        if self._dropped_by_strides() is None and not _involves_foreign_layout(self):
            wanted = self._inferred_type(self.dropped_dims)
            raise self.error(f"needs the layout of {wanted}, but its result is {self.result.type}")

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.part_sizes


class ReinterpretCast(Strided, ViewLike, NoEffect, HasResultSizes, name="memref.reinterpret_cast"):
    """The memory behind `source`, with a new offset, sizes and strides."""

    source = Operand(ANY_MEMREF)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()
    result = Result(STRIDED_MEMREF, hint="reinterpret_cast")

    syntax = (
        "$source `to` `offset` `` `:` $offsets `,` `sizes` `` `:` $sizes `,` `strides` `` `:`"
        " $strides attr-dict `:` type($source) `to` type($result)"
    )

    def verify_signature(self) -> None:
        result = self.result.type
        require_same_element(self, self.source.type, result)
        require_same_space(self, self.source.type, result)
        if len(self.offsets) != 1:
            raise self.error(f"needs one offset, but has {len(self.offsets)}")
        require_per_dimension(self, "sizes", self.sizes, result)
        require_per_dimension(self, "strides", self.strides, result)
        strides, offset = result.strides_and_offset() or ((None,) * result.rank, None)
        for what, claimed, given in (
            ("sizes", result.shape, static_shape(self.sizes)),
            ("offset", (offset,), static_shape(self.offsets)),
            ("strides", strides, static_shape(self.strides)),
        ):
            if not follows_from(claimed, given):
                raise self.error(
                    f"sets the {what} {spell(given)}, but {result} has {spell(claimed)}"
                )

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.sizes


class Reshape(ViewLike, name="memref.reshape"):
    """The elements of `source`, in the shape that the memref `shape` holds."""

    source = Operand(ANY_MEMREF)
    shape = Operand(list_of_sizes(RANKED_MEMREF), effects=["read"])
    result = Result(ANY_MEMREF, hint="reshape")

    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_same_element(self, source, result)
        require_identity_layouts(self, source, result)
        require_size_per_dimension(self, self.shape.type, result)


class _RegroupedView(Regrouping, ViewLike):
    def _inferred_type(self) -> MemRefType | None:
        raise NotImplementedError

    def verify_signature(self) -> None:
        if not self.reassociation and self.expanded_type.size != 1:
            raise self.error(f"has no groups, so all sizes of {self.expanded_type} must be 1")
        if _involves_foreign_layout(self):
            return
        if (wanted := self._inferred_type()) is None:
            raise self.error(f"merges dimensions of {self.source.type} that are not contiguous")
        require_result(self, wanted)


class CollapseShape(Collapsing, _RegroupedView, name="memref.collapse_shape"):
    """`source`, with each group of contiguous dimensions merged into one."""

    source: Operand[MemRefType] = Operand(STRIDED_MEMREF)
    result: Result[MemRefType] = Result(STRIDED_MEMREF, hint="collapse_shape")

    @property
    def is_speculatable(self) -> bool:
        return self.source.type.layout is None

    def _inferred_type(self) -> MemRefType | None:
        return layouts.collapsed_type(self.source.type, self.reassociation, self.result.type.shape)


class ExpandShape(Expanding, _RegroupedView, name="memref.expand_shape"):
    """`source`, with each dimension split into a group that has the sizes in `output_shape`."""

    source: Operand[MemRefType] = Operand(STRIDED_MEMREF)
    output_shape = MixedIndices()
    result: Result[MemRefType] = Result(STRIDED_MEMREF, hint="expand_shape")

    def _inferred_type(self) -> MemRefType | None:
        return layouts.expanded_type(self.source.type, self.reassociation, self.result.type.shape)

    def verify_signature(self) -> None:
        sizes, result = static_shape(self.output_shape), self.result.type
        if not follows_from(result.shape, sizes):
            raise self.error(f"has the output shape {spell(sizes)}, but its result is {result}")


def _skip_list(p: OpParser) -> None:
    if p.peek() != "(":
        raise p.expected("'(', as in (i, j) -> (j, i)")
    p.skip_brackets()


class Transpose(ViewLike, Pure, HasResultSizes, name="memref.transpose"):
    """`source`, with its dimensions in the order of `permutation`."""

    source = Operand(STRIDED_MEMREF)
    permutation = Attr(AFFINE_MAP)
    result = Result(STRIDED_MEMREF, hint="transpose")

    syntax = "$source custom<map>($permutation) attr-dict `:` type($source) `to` type($result)"

    @property
    def order(self) -> tuple[int, ...]:
        """For each dimension of the result, that of the source."""
        return tuple([expr.position for expr in self.permutation.results if isinstance(expr, Dim)])

    @classmethod
    def parse_map(cls, p: OpParser, state: OperationState) -> None:
        start = p.pos
        _skip_list(p)
        if p.peek() == "[":
            p.skip_brackets()
        p.expect("->")
        _skip_list(p)
        text = p.document.text_between(start, p.pos)
        try:
            state.attrs["permutation"] = p.reader.attribute(f"affine_map<{text}>")
        except TextError as error:
            raise p.error(error.message, start) from None

    def print_map(self, p: OpPrinter) -> str:
        return spell_map(self.permutation)

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if not self.permutation.is_permutation or self.permutation.dims != source.rank:
            raise self.error(f"needs a permutation of the dimensions of {source}")
        wanted = layouts.transposed_type(source, self.order)
        if wanted is None or has_foreign_layout(result):
            return
        layout = result.strides_and_offset()
        if layout is None or layouts.with_strides(result, result.shape, *layout) is not wanted:
            require_result(self, wanted)

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return [Extent(self.source, dim) for dim in self.order]


class View(ViewLike, NoEffect, HasResultSizes, name="memref.view"):
    """The bytes of `source` from `byte_shift` on, as elements of another type and shape."""

    source = Operand(holding(of_rank(RANKED_MEMREF, 1), exactly("an i8", I8)))
    byte_shift = Operand(INDEX)
    dynamic_sizes = Operands(INDEX)
    result = Result(RANKED_MEMREF, hint="view")

    syntax = (
        "$source `[` $byte_shift `]` `` `[` $dynamic_sizes `]` attr-dict"
        " `:` type($source) `to` type($result)"
    )

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_identity_layouts(self, source, result)
        require_same_space(self, source, result)
        require_dynamic_sizes(self, self.dynamic_sizes, result)

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return mixed_shape(result.type, self.dynamic_sizes)
