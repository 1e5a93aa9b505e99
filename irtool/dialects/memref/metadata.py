"""Ops that ask for facts about a memref, or promise some, and leave its elements alone."""

from __future__ import annotations

from irtool.dialects.memref.rules import STRIDED_MEMREF, require_power_of_two
from irtool.dialects.shaped.access import DimQuery
from irtool.dialects.shaped.rules import require_per_dimension
from irtool.ir.constraints import ANY_MEMREF, RANKED_MEMREF
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Operands, Result, Results
from irtool.ir.interfaces import ViewLike
from irtool.ir.kinds import integer
from irtool.ir.sizes import KeepsShape
from irtool.ir.traits import NoEffect, Pure
from irtool.ir.types import I32, INDEX, MemRefType


class Dim(DimQuery, name="memref.dim"):
    """The size of dimension `index` of `source`."""

    source = Operand(ANY_MEMREF)
    index = Operand(INDEX)


class Rank(Pure, name="memref.rank"):
    """The number of dimensions of `source`."""

    source = Operand(ANY_MEMREF)
    result = Result(INDEX)

    syntax = "$source attr-dict `:` type($source)"


class ExtractAlignedPointerAsIndex(Pure, name="memref.extract_aligned_pointer_as_index"):
    """The address of the memory behind `source`, without its offset."""

    source = Operand(ANY_MEMREF)
    result = Result(INDEX, hint="intptr")

    syntax = "$source `:` type($source) `->` type($result) attr-dict"


def _base_of(type: MemRefType) -> MemRefType:
    return MemRefType((), type.element, None, type.memory_space)


class ExtractStridedMetadata(ViewLike, Pure, name="memref.extract_strided_metadata"):
    """The memory behind `source`, and its offset, sizes and strides."""

    source = Operand(STRIDED_MEMREF)
    base_buffer = Result(RANKED_MEMREF, like="source", via=_base_of, hint="base_buffer")
    offset = Result(INDEX, hint="offset")
    sizes = Results(INDEX, hint="sizes")
    strides = Results(INDEX, hint="strides")

    syntax = "$source `:` type($source) `->` type(results) attr-dict"

    def verify_signature(self) -> None:
        require_per_dimension(self, "sizes and strides", self.sizes, self.source.type)


class AssumeAlignment(ViewLike, NoEffect, KeepsShape, name="memref.assume_alignment"):
    """`source`, with the promise that its address is a multiple of `alignment` bytes."""

    source = Operand(RANKED_MEMREF)
    alignment = Attr(integer(I32))
    result = Result(RANKED_MEMREF, like="source", hint="assume_align")

    syntax = "$source `,` $alignment attr-dict `:` type($source)"

    def verify_signature(self) -> None:
        require_power_of_two(self, self.alignment)


class DistinctObjects(ViewLike, NoEffect, name="memref.distinct_objects"):
    """`sources`, with the promise that no two of them overlap."""

    sources = Operands(RANKED_MEMREF)
    distinct = Results(RANKED_MEMREF, like="sources")

    syntax = "$sources attr-dict `:` type($sources)"

    def viewed(self, result: Value) -> Value:
        return self.sources[result.index]

    def verify_signature(self) -> None:
        if not self.sources:
            raise self.error("needs at least one memref")
