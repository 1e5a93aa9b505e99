"""Reductions and matrix products of tiles."""

from __future__ import annotations

from irtool.dialects.tt.pointers import require_alike
from irtool.dialects.tt.tiles import TILE
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Body, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.kinds import STRING, integer, numbered
from irtool.ir.traits import Pure, RecursiveEffects, Terminator
from irtool.ir.types import I32, TensorType

_PRECISION = numbered(("tf32", "tf32x3", "ieee", "bf16x3", "bf16x6"), I32)


class Reduce(RecursiveEffects, name="tt.reduce"):
    """Folds `axis` of the sources with `body`, in any order. A 1-D source gives a scalar.

    The body takes one element of each source, then another of each.
    """

    sources = Operands(TILE)
    axis = Attr(integer(I32, minimum=0))
    reduction_ordering = OptionalAttr(STRING)
    body = Body("one")
    reduced = Results(ANY_TYPE)

    @property
    def is_ordered(self) -> bool:
        """Whether it asks for one fixed order after all, as Meta's fork of Triton allows."""
        return self.reduction_ordering not in (None, "", "unordered")

    def verify_signature(self) -> None:
        types = [source.type for source in self.sources]
        if len({type.shape for type in types}) != 1:
            raise self.error("needs one or more operands, all of one shape")
        shape, axis = types[0].shape, self.axis
        if axis >= len(shape):
            raise self.error(f"cannot reduce axis {axis} of a tensor of rank {len(shape)}")
        rest = shape[:axis] + shape[axis + 1 :]
        wanted = [TensorType(rest, type.element) if rest else type.element for type in types]
        require_alike(self, "its results", self.result_types, wanted)

    def verify(self) -> None:
        block, elements = self.body.entry, [source.type.element for source in self.sources]
        require_alike(self, "its block's arguments", block.arg_types, elements * 2)
        if isinstance(end := block.terminator, ReduceReturn):
            require_alike(end, "its operands", end.operand_types, elements)


class ReduceReturn(Terminator, Pure, name="tt.reduce.return"):
    """Gives the result of one step of a reduction."""

    values = Operands(ANY_TYPE)

    syntax = "$values attr-dict `:` type($values)"

    def verify_signature(self) -> None:
        if not self.operands:
            raise self.error("needs at least 1 operand")


class Dot(Pure, name="tt.dot"):
    """`a @ b + c`, for matrices or for batches of them."""

    a = Operand(ANY_TYPE)
    b = Operand(ANY_TYPE)
    c = Operand(TILE, like="result")
    precision = OptionalAttr(_PRECISION, key="inputPrecision")
    imprecise_steps = OptionalAttr(integer(I32), key="maxNumImpreciseAcc")
    result = Result(TILE, like="c")

    syntax = (
        "$a `,` $b `,` $c (`,` `inputPrecision` `=` $precision^)? attr-dict"
        " `:` type($a) `*` type($b) `->` type($result)"
    )

    def verify_signature(self) -> None:
        a, b, c = self.a.type, self.b.type, self.c.type
        if not (isinstance(a, TensorType) and isinstance(b, TensorType)):
            return
        fits = (
            a.rank == b.rank == c.rank >= 2
            and a.shape[:-1] == c.shape[:-1]
            and b.shape == (*c.shape[:-2], a.shape[-1], c.shape[-1])
        )
        if not fits:
            raise self.error("needs operands of the shapes MxK, KxN and MxN, after any batch size")
