"""Ops that read or replace some elements of a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from irtool.dialects.shaped.access import ElementAccess
from irtool.dialects.shaped.rules import holding
from irtool.dialects.shaped.slices import Slice
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR, SIGNLESS_OR_INDEX
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Flag, MixedIndices, Operand, Operands, Result
from irtool.ir.interfaces import DestinationStyle, ParallelUpdate
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.sizes import HasResultSizes, Size
from irtool.ir.traits import HasParent, NoEffect
from irtool.ir.types import INDEX, TensorType, element_of
from irtool.ir.uniform import CopiesElements

_COORDINATES = holding(RANKED_TENSOR, SIGNLESS_OR_INDEX)


class Extract(ElementAccess, NoEffect, name="tensor.extract"):
    """The element of `tensor` at `indices`."""

    tensor = Operand(RANKED_TENSOR)
    indices = Operands(INDEX)
    result = Result(ANY_TYPE, like="tensor", via=element_of, hint="extracted")

    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"

    @property
    def container(self) -> Value[TensorType]:
        return self.tensor

    @property
    def is_speculatable(self) -> bool:
        return self.is_in_bounds


class Insert(ElementAccess, DestinationStyle, NoEffect, name="tensor.insert"):
    """`dest`, with `scalar` as the element at `indices`."""

    scalar = Operand(ANY_TYPE, like="dest", via=element_of)
    dest = Operand(RANKED_TENSOR)
    indices = Operands(INDEX)
    result = Result(RANKED_TENSOR, like="dest", hint="inserted")

    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"

    @property
    def container(self) -> Value[TensorType]:
        return self.dest

    @property
    def inits(self) -> Sequence[Value]:
        return (self.dest,)

    @property
    def is_speculatable(self) -> bool:
        return self.is_in_bounds


class ExtractSlice(Slice, NoEffect, HasResultSizes, CopiesElements, name="tensor.extract_slice"):
    """The part of `source` that offsets, sizes and strides pick; unit dimensions may go."""

    source = Operand(RANKED_TENSOR)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()
    result = Result(RANKED_TENSOR, hint="extracted_slice")

    syntax = "$source `` $offsets $sizes $strides attr-dict `:` type($source) `to` type($result)"

    @property
    def whole_type(self) -> TensorType:
        return self.source.type

    @property
    def part_type(self) -> TensorType:
        return self.result.type

    @property
    def is_speculatable(self) -> bool:
        return self.is_in_bounds

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.part_sizes


class SliceInsertion(Slice):
    """Puts `source` in the part of `dest` that offsets, sizes and strides pick."""

    source = Operand(RANKED_TENSOR)
    dest = Operand(RANKED_TENSOR)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()

    syntax = (
        "$source `into` $dest `` $offsets $sizes $strides attr-dict"
        " `:` type($source) `into` type($dest)"
    )

    @property
    def whole_type(self) -> TensorType:
        return self.dest.type

    @property
    def part_type(self) -> TensorType:
        return self.source.type


class InsertSlice(SliceInsertion, DestinationStyle, NoEffect, name="tensor.insert_slice"):
    """`dest`, with `source` as the part that offsets, sizes and strides pick."""

    result = Result(RANKED_TENSOR, like="dest", hint="inserted_slice")

    @property
    def inits(self) -> Sequence[Value]:
        return (self.dest,)

    @property
    def is_speculatable(self) -> bool:
        return self.is_in_bounds


class ParallelInsertSlice(
    SliceInsertion, ParallelUpdate, HasParent, name="tensor.parallel_insert_slice"
):
    """Makes `source` one thread's slice of the shared tensor `dest`."""

    parents = ("scf.forall.in_parallel",)

    @property
    def destination(self) -> Value:
        return self.dest


def _require_gathered(
    op: Operation, whole: TensorType, indices: TensorType, dims: Sequence[int], parts: TensorType
) -> None:
    """Check that `parts` holds a slice of `whole` for each tuple of coordinates in `indices`."""
    if not dims or any(a >= b for a, b in pairwise([-1, *dims, whole.rank])):
        raise op.error(f"needs one or more dimensions of {whole}, in ascending order")
    if indices.shape[-1:] != (len(dims),):
        raise op.error(f"needs the last dimension of {indices} to be {len(dims)}")
    batch, indexed = indices.shape[:-1], set(dims)
    kept = [1 if dim in indexed else size for dim, size in enumerate(whole.shape)]
    dropped = [size for dim, size in enumerate(whole.shape) if dim not in indexed]
    full, reduced = (whole.with_shape([*batch, *shape]) for shape in (kept, dropped))
    if parts not in (full, reduced):
        raise op.error(f"needs its slices to be {full} or {reduced}, but they are {parts}")


class Gather(NoEffect, CopiesElements, name="tensor.gather"):
    """The slices of `source` at the coordinates that `indices` gives for `gather_dims`."""

    source = Operand(RANKED_TENSOR)
    indices = Operand(_COORDINATES)
    gather_dims = Attr(I64_ARRAY)
    unique = Flag()
    result = Result(RANKED_TENSOR, hint="gather")

    syntax = (
        "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)?"
        " attr-dict `:` functional-type(operands, results)"
    )

    def verify_signature(self) -> None:
        whole, parts = self.source.type, self.result.type
        _require_gathered(self, whole, self.indices.type, self.gather_dims, parts)


class Scatter(NoEffect, name="tensor.scatter"):
    """`dest`, with the slices in `source` at the coordinates that `indices` gives."""

    source = Operand(RANKED_TENSOR)
    dest = Operand(RANKED_TENSOR)
    indices = Operand(_COORDINATES)
    scatter_dims = Attr(I64_ARRAY)
    unique = Flag()
    result = Result(RANKED_TENSOR, hint="scatter")

    syntax = (
        "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)`"
        " (`unique` $unique^)? attr-dict `:` functional-type(operands, results)"
    )

    def verify_signature(self) -> None:
        whole, parts = self.dest.type, self.source.type
        _require_gathered(self, whole, self.indices.type, self.scatter_dims, parts)
        if not self.unique:
            raise self.error("needs 'unique': coordinates that repeat have no meaning")
