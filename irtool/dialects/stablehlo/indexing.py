"""`gather` and `scatter`: boxes of a tensor, at places that another tensor lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects.stablehlo.inference import (
    INDEX_LIST,
    INDICES,
    AnySize,
    Sizes,
    TakesSizes,
    known,
    matched,
    other_dims,
    require,
    require_count,
    require_dims,
    require_lists,
    require_one_element,
)
from irtool.dialects.stablehlo.reductions import RETURN, AppliesBody, require_combiner
from irtool.dialects.stablehlo.shapes import Copies
from irtool.dialects.stablehlo.slicing import require_box
from irtool.ir.attributes import DialectAttr
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.fields import Attr, Body, Operand, Operands, Result, Results
from irtool.ir.kinds import BOOL, I64_ARRAY, integer
from irtool.ir.traits import NoEffect
from irtool.rewrite.regions import picked


class Indexing(NamedTuple):
    """The dimension numbers of either op. *Boxes* are a gather's result or a scatter's updates."""

    box_dims: Sequence[int]
    """The dimensions of the boxes that run within one box. The others say which box it is."""
    collapsed_dims: Sequence[int]
    """The dimensions of the operand in which a box has size 1, and which the boxes leave out."""
    operand_batch_dims: Sequence[int]
    indices_batch_dims: Sequence[int]
    index_map: Sequence[int]
    """The dimension of the operand that each part of an index is for."""
    index_vector_dim: int

    def spanned_dims(self, rank: int) -> list[int]:
        """The dimension of the operand for each of `box_dims`."""
        return other_dims(rank, self.collapsed_dims, self.operand_batch_dims)

    def boxes_shape(self, operand: Sizes, indices: Sizes, box: Sizes) -> list[AnySize]:
        """Checks the numbers. `box` has a size for each of `box_dims`."""
        rank, vector = len(operand), self.index_vector_dim
        require_dims("index_vector_dim", [vector], len(indices) + 1)
        listed = picked(indices, other_dims(len(indices), [vector]))
        require_lists(
            "parts in each index", len(self.index_map), indices[vector : vector + 1] or [1]
        )
        require_dims("window dimension", self.box_dims, len(listed) + len(box), ordered=True)
        require_dims("collapsed dimension", self.collapsed_dims, rank, ordered=True)
        batch, indices_batch = self.operand_batch_dims, self.indices_batch_dims
        require_dims("batching dimension", batch, rank, ordered=True)
        require_dims("collapsed or batching dimension", [*self.collapsed_dims, *batch], rank)
        require_dims("indexed or batching dimension", [*self.index_map, *batch], rank)
        require_dims("batching dimension of its indices", indices_batch, len(indices))
        require(vector not in indices_batch, "cannot batch along its index_vector_dim")
        matched("its batch sizes", picked(operand, batch), picked(indices, indices_batch))
        require_count("window dimensions", self.box_dims, len(self.spanned_dims(rank)))
        for dim, size in zip(self.box_dims, box, strict=True):
            listed.insert(dim, size)
        return listed


class GatherDimensions(DialectAttr, name="stablehlo.gather"):
    """Which dimensions of a gather's operand, indices and result belong together."""

    offset_dims: tuple[int, ...] = ()
    collapsed_slice_dims: tuple[int, ...] = ()
    operand_batching_dims: tuple[int, ...] = ()
    start_indices_batching_dims: tuple[int, ...] = ()
    start_index_map: tuple[int, ...] = ()
    index_vector_dim: int = 0

    syntax = "`<` struct(params) `>`"
    lenient = True
    keeps_aliases = False


class ScatterDimensions(DialectAttr, name="stablehlo.scatter"):
    """Which dimensions of a scatter's inputs, indices and updates belong together."""

    update_window_dims: tuple[int, ...] = ()
    inserted_window_dims: tuple[int, ...] = ()
    input_batching_dims: tuple[int, ...] = ()
    scatter_indices_batching_dims: tuple[int, ...] = ()
    scatter_dims_to_operand_dims: tuple[int, ...] = ()
    index_vector_dim: int = 0

    syntax = "`<` struct(params) `>`"
    lenient = True
    keeps_aliases = False


def _indexing(numbers: GatherDimensions | ScatterDimensions) -> Indexing:
    return Indexing(*[getattr(numbers, name) for name in numbers.parameters])


class Gathers(Copies):
    indices = Operand(INDICES)
    dimension_numbers = Attr(GatherDimensions)
    indices_are_sorted = Attr(BOOL, default=False, stored=False)

    @property
    def indexing(self) -> Indexing:
        return _indexing(self.dimension_numbers)

    def gathered_shape(self, source: Sizes, indices: Sizes, sizes: Sizes) -> Sizes:
        require_box(sizes, source)
        spanned = self.indexing.spanned_dims(len(source))
        for size in map(known, picked(sizes, other_dims(len(source), spanned))):
            require((size or 0) <= 1, f"cannot leave out a dimension whose slice has size {size}")
        return self.indexing.boxes_shape(source, indices, picked(sizes, spanned))


class Gather(Gathers, name="stablehlo.gather"):
    """A box of `sizes` from `source` for each index. An index is clamped so that its box fits."""

    sizes = Attr(I64_ARRAY, key="slice_sizes")

    @property
    def is_speculatable(self) -> bool:
        return self.has_static_shapes and not self.indices_are_sorted

    def infer_shapes(self, source: Sizes, indices: Sizes) -> list[Sizes]:
        return [self.gathered_shape(source, indices, self.sizes)]


class DynamicGather(TakesSizes, Gathers, name="stablehlo.dynamic_gather"):
    """A `gather` whose slice sizes are an operand."""

    sizes = Operand(INDEX_LIST)

    def infer_shapes(self, source: Sizes, indices: Sizes, sizes: Sizes) -> list[Sizes]:
        require_lists("slice sizes", len(source), sizes)
        return [self.gathered_shape(source, indices, [None] * len(source))]


class Scatter(AppliesBody, name="stablehlo.scatter"):
    """Combines boxes of updates into the inputs with `body`. What falls outside is dropped."""

    equal_segments = True

    inputs = Operands(RANKED_TENSOR)
    indices = Operand(INDICES)
    updates = Operands(RANKED_TENSOR)
    dimension_numbers = Attr(ScatterDimensions, key="scatter_dimension_numbers")
    indices_are_sorted = Attr(BOOL, default=False, stored=False)
    unique_indices = Attr(BOOL, default=False, stored=False)
    body = Body("one", terminator=RETURN)
    updated = Results(RANKED_TENSOR)

    @property
    def indexing(self) -> Indexing:
        return _indexing(self.dimension_numbers)

    @property
    def is_speculatable(self) -> bool:
        return self.has_static_shapes and not (self.indices_are_sorted or self.unique_indices)

    def infer_shapes(self, *shapes: Sizes) -> list[Sizes]:
        count, numbers = len(shapes) // 2, self.indexing
        require(count, "needs at least 1 input")
        shape = matched("the shapes of its inputs", *shapes[:count])
        updates = matched("the shapes of its updates", *shapes[count + 1 :])
        require_dims("window dimension", numbers.box_dims, len(updates))
        box = picked(updates, numbers.box_dims)
        matched("its updates and indices", updates, numbers.boxes_shape(shape, shapes[count], box))
        require_box(box, picked(shape, numbers.spanned_dims(len(shape))))
        return [shape] * count

    def verify(self) -> None:
        for pair in zip(self.inputs, self.updates, strict=True):
            require_one_element(self, *pair)
        require_combiner(self, self.body, self.inputs, self.updated)


class TorchIndexSelect(NoEffect, name="stablehlo.torch_index_select"):
    """The slices of `source` along `dim` at `indices`. Their first `batch_dims` pair up."""

    source = Operand(RANKED_TENSOR)
    indices = Operand(RANKED_TENSOR)
    dim = Attr(integer())
    batch_dims = Attr(integer())
    result = Result(RANKED_TENSOR)
