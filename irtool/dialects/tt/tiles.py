"""Ops that make tiles or rearrange them."""

from __future__ import annotations

from math import prod

from irtool.dialects.tt.pointers import require_alike, shape_of
from irtool.ir.constraints import ANY_TYPE, Constraint
from irtool.ir.fields import Attr, Flag, Operand, Result
from irtool.ir.kinds import I32_ARRAY, integer
from irtool.ir.traits import Pure
from irtool.ir.types import I32, IntegerType, TensorType, Type, element_of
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


class Rearrangement(Pure, CopiesElements):
    source = Operand(TILE)
    result = Result(TILE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        wanted = self.source.type.element
        require_alike(self, "its result's elements", [self.result.type.element], [wanted])


class Broadcast(Rearrangement, name="tt.broadcast"):
    """Repeats `source` along those of its dimensions that have size 1."""

    def verify_signature(self) -> None:
        old, new = self.source.type.shape, self.result.type.shape
        if len(old) != len(new) or any(a not in (1, b) for a, b in zip(old, new, strict=True)):
            raise self.error("must keep the rank, and can grow only dimensions of size 1")


class ExpandDims(Rearrangement, name="tt.expand_dims"):
    """Adds a dimension of size 1 at `axis`."""

    axis = Attr(integer(I32, minimum=0))

    def verify_signature(self) -> None:
        shape, axis = self.source.type.shape, self.axis
        if axis > len(shape) or self.result.type.shape != (*shape[:axis], 1, *shape[axis:]):
            raise self.error(f"must give the shape of its operand with a 1 at position {axis}")


class Reshape(Rearrangement, name="tt.reshape"):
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


class Unsplat(Pure, name="tt.unsplat"):
    """The only element of `source`."""

    source = Operand(TILE)
    result = Result(ANY_TYPE, like="source", via=element_of)

    syntax = "$source attr-dict `:` type($source)"

    def verify_signature(self) -> None:
        if self.source.type.size != 1:
            raise self.error("needs a tile of one element")


class _Pairing(Pure):
    lhs = Operand(ANY_TYPE)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(TILE)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"


def _paired(type: Type) -> Type:
    return TensorType([*shape_of(type), 2], element_of(type))


class Join(_Pairing, name="tt.join"):
    """Pairs the elements of `lhs` and `rhs`, along a new last dimension of size 2."""

    def verify_signature(self) -> None:
        require_alike(self, "its results", self.result_types, [_paired(self.lhs.type)])


class Cat(_Pairing, name="tt.cat"):
    """The elements of `lhs` and `rhs`, in any order."""

    def verify_signature(self) -> None:
        half, whole = self.lhs.type, self.result.type
        if not TILE.accepts(half) or 2 * prod(shape_of(half)) != whole.size:
            raise self.error("needs two tiles that are each half as large as its result")
        require_alike(self, "its result's elements", [whole.element], [element_of(half)])


class Split(Pure, name="tt.split"):
    """Undoes `tt.join`."""

    source = Operand(TILE)
    lhs = Result(ANY_TYPE, hint="outLHS")
    rhs = Result(ANY_TYPE, like="lhs", hint="outRHS")

    syntax = "$source attr-dict `:` type($source) `->` type($lhs)"

    def verify_signature(self) -> None:
        require_alike(self, "its operands", self.operand_types, [_paired(self.lhs.type)])


class Gather(Pure, name="tt.gather"):
    """Each element comes from the place along `axis` of `source` that `indices` has for it.

    An index outside `source` gives poison.
    """

    source = Operand(TILE)
    indices = Operand(TILE)
    axis = Attr(integer(I32, minimum=0))
    efficient_layout = Flag()
    result = Result(TILE)

    syntax = "$source `[` $indices `]` attr-dict `:` functional-type(operands, results)"

    def verify_signature(self) -> None:
        source, indices, axis = self.source.type, self.indices.type, self.axis
        others = {(*type.shape[:axis], *type.shape[axis + 1 :]) for type in (source, indices)}
        if not axis < source.rank == indices.rank or len(others) > 1:
            raise self.error(f"needs a source and indices whose shapes differ only in axis {axis}")
        if not isinstance(indices.element, IntegerType):
            raise self.error("needs integers as its indices")
        require_alike(
            self, "its results", self.result_types, [indices.with_element(source.element)]
        )
