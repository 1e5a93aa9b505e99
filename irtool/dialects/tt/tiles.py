"""Ops that make tiles, rearrange them, or work on each element."""

from __future__ import annotations

from irtool.dialects.tt.pointers import require_alike
from irtool.ir.constraints import ANY_FLOAT, ANY_TYPE, Constraint, elementwise
from irtool.ir.fields import Attr, Flag, Operand, Result
from irtool.ir.kinds import I32_ARRAY, integer
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import I32, TensorType
from irtool.ir.uniform import CopiesElements

TILE: Constraint[TensorType] = Constraint(
    "a tensor of static shape", lambda type: isinstance(type, TensorType) and type.is_static
)
UNARY_SYNTAX = "$source attr-dict `:` type($source) `->` type($result)"


class MakeRange(Pure, name="tt.make_range"):
    """The integers from `start` up to, but without, `end`."""

    start = Attr(integer(I32))
    end = Attr(integer(I32))
    result = Result(TILE)

    syntax = "attr-dict `:` type($result)"

    def verify_signature(self) -> None:
        if self.end < self.start:
            raise self.error("needs an end that is not below its start")
        wanted = TensorType([self.end - self.start], I32)
        require_alike(self, "its results", self.result_types, [wanted])


class Splat(Pure, CopiesElements, name="tt.splat"):
    """A tile with `source` in every place."""

    source = Operand(ANY_TYPE)
    result = Result(TILE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        require_alike(self, "its operands", self.operand_types, [self.result.type.element])


class _Rearrangement(Pure, CopiesElements):
    source = Operand(TILE)
    result = Result(TILE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        wanted = self.source.type.element
        require_alike(self, "its result's elements", [self.result.type.element], [wanted])


class Broadcast(_Rearrangement, name="tt.broadcast"):
    """Repeats `source` along those of its dimensions that have size 1."""

    def verify_signature(self) -> None:
        old, new = self.source.type.shape, self.result.type.shape
        if len(old) != len(new) or any(a not in (1, b) for a, b in zip(old, new, strict=True)):
            raise self.error("must keep the rank, and can grow only dimensions of size 1")


class ExpandDims(_Rearrangement, name="tt.expand_dims"):
    """Adds a dimension of size 1 at `axis`."""

    axis = Attr(integer(I32, minimum=0))

    def verify_signature(self) -> None:
        shape, axis = self.source.type.shape, self.axis
        if axis > len(shape) or self.result.type.shape != (*shape[:axis], 1, *shape[axis:]):
            raise self.error(f"must give the shape of its operand with a 1 at position {axis}")


class Reshape(_Rearrangement, name="tt.reshape"):
    """The same elements in another shape; in any order, if `allow_reorder` is set."""

    allow_reorder = Flag()
    efficient_layout = Flag()

    syntax = (
        "$source (`allow_reorder` $allow_reorder^)? (`efficient_layout` $efficient_layout^)?"
        " attr-dict `:` type($source) `->` type($result)"
    )

    def verify_signature(self) -> None:
        if self.source.type.size != self.result.type.size:
            raise self.error("must keep the number of elements")


class Trans(Pure, CopiesElements, name="tt.trans"):
    """Dimension i of the result is dimension `order[i]` of `source`.

    Up to Triton 3.2 it also takes a descriptor of shared memory, and gives a view of that.
    """

    source = Operand(ANY_TYPE)
    order = Attr(I32_ARRAY)
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        source, order = self.source.type, self.order
        if not isinstance(source, TensorType):
            return
        if sorted(order) != list(range(source.rank)):
            raise self.error(f"needs 'order' to list each of the {source.rank} dimensions once")
        wanted = TensorType([source.shape[dimension] for dimension in order], source.element)
        require_alike(self, "its results", self.result_types, [wanted])


class Bitcast(Elementwise, Pure, name="tt.bitcast"):
    """The bits of each element, read as another type."""

    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX


class PreciseSqrt(Elementwise, Pure, name="tt.precise_sqrt"):
    """The square root, rounded to nearest."""

    source = Operand(elementwise(ANY_FLOAT))
    result = Result(ANY_TYPE, like="source")

    syntax = "$source attr-dict `:` type($source)"


class PreciseDivF(Elementwise, Pure, name="tt.precise_divf"):
    """The quotient, rounded to nearest."""

    lhs = Operand(elementwise(ANY_FLOAT))
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"
