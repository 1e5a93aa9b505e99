"""Ops that combine the elements of tiles, or run a body on them."""

from __future__ import annotations

from irtool.dialects.tt.memory import mask_type
from irtool.dialects.tt.pointers import require_alike
from irtool.dialects.tt.tiles import TILE
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import (
    Attr,
    Body,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.kinds import BOOL, STRING, integer
from irtool.ir.traits import Pure, RecursiveEffects, Terminator
from irtool.ir.types import I32, IntegerType, TensorType


class Combining(RecursiveEffects):
    """Its body takes one element of each source, then another of each, and combines them."""

    sources = Operands(TILE)
    axis = Attr(integer(I32, minimum=0))
    body = Body("one")

    @property
    def is_speculatable(self) -> bool:
        return 0 not in self.sources[0].type.shape

    def verify_signature(self) -> None:
        shapes = {source.type.shape for source in self.sources}
        if len(shapes) != 1:
            raise self.error("needs one or more operands, all of one shape")
        if self.axis >= (rank := len(shapes.pop())):
            verb = self.name.removeprefix("tt.")
            raise self.error(f"cannot {verb} axis {self.axis} of a tensor of rank {rank}")

    def verify(self) -> None:
        block, elements = self.body.entry, [source.type.element for source in self.sources]
        require_alike(self, "its block's arguments", block.arg_types, elements * 2)
        if isinstance(end := block.terminator, CombiningReturn):
            require_alike(end, "its operands", end.operand_types, elements)


class CombiningReturn(Terminator, Pure):
    values = Operands(ANY_TYPE)

    syntax = "$values attr-dict `:` type($values)"

    def verify_signature(self) -> None:
        if not self.operands:
            raise self.error("needs at least 1 operand")


class Reduce(Combining, name="tt.reduce"):
    """Folds `axis` of the sources with `body`, in any order. A 1-D source gives a scalar.

    The body takes one element of each source, then another of each.
    """

    reduction_ordering = OptionalAttr(STRING)
    reduced = Results(ANY_TYPE)

    @property
    def is_ordered(self) -> bool:
        """Whether it asks for one fixed order after all, as Meta's fork of Triton allows."""
        return self.reduction_ordering not in (None, "", "unordered")

    def verify_signature(self) -> None:
        types = [source.type for source in self.sources]
        rest = types[0].shape[: self.axis] + types[0].shape[self.axis + 1 :]
        wanted = [TensorType(rest, type.element) if rest else type.element for type in types]
        require_alike(self, "its results", self.result_types, wanted)


class ReduceReturn(CombiningReturn, name="tt.reduce.return"):
    """Gives the result of one step of a reduction."""


class Scan(Combining, name="tt.scan"):
    """Folds each element with all before it along `axis`, or with `reverse` all after it.

    The body is like that of `tt.reduce`. It must be associative, and keeps its operands' order.
    """

    reverse = Attr(BOOL)
    scanned = Results(TILE)

    def verify_signature(self) -> None:
        require_alike(self, "its results", self.result_types, self.operand_types)


class ScanReturn(CombiningReturn, name="tt.scan.return"):
    """Gives the result of one step of a scan."""


class Histogram(Pure, name="tt.histogram"):
    """Element i counts the elements of `source` that equal i, of those where `mask` holds."""

    source = Operand(TILE)
    mask = OptionalOperand(ANY_TYPE, like="source", via=mask_type)
    result = Result(TILE)

    syntax = "$source (`,` $mask^)? attr-dict `:` type($source) `->` type($result)"

    def verify_signature(self) -> None:
        types = self.source.type, self.result.type
        if types[1].rank != 1 or not all(isinstance(t.element, IntegerType) for t in types):
            raise self.error("needs integers, and a result of rank 1")


class MapElementwise(RecursiveEffects, name="tt.map_elementwise"):
    """Runs `body` on `pack` elements of each source at a time. It gives as many of each result."""

    sources = Operands(TILE)
    pack = Attr(integer(I32, minimum=1))
    body = Body()
    mapped = Results(TILE)

    @property
    def may_not_end(self) -> bool:
        return len(self.body.blocks) > 1

    def verify(self) -> None:
        tiles = [value.type for value in (*self.sources, *self.mapped)]
        if not (self.sources and self.body.blocks) or len({tile.shape for tile in tiles}) != 1:
            raise self.error("needs a body, and operands and results of one shape")
        if self.pack > len(self.body.entry.args) or (tiles[0].size or 0) % self.pack:
            raise self.error(f"cannot take {self.pack} elements at a time")
        packs, count = [t.element for t in tiles for _ in range(self.pack)], len(self.sources)
        inputs, outputs = packs[: count * self.pack], packs[count * self.pack :]
        require_alike(self, "its block's arguments", self.body.entry.arg_types, inputs)
        for block in self.body.blocks:
            if isinstance(end := block.last, MapElementwiseReturn):
                require_alike(end, "its operands", end.operand_types, outputs)


class MapElementwiseReturn(Terminator, Pure, name="tt.map_elementwise.return"):
    """Gives the elements of the results."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"
