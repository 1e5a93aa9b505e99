"""Ops that make a tensor: from nothing, from scalars, from a body, or around other tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.shaped.rules import (
    may_equal,
    mixed_shape,
    require_dynamic_sizes,
    require_per_dimension,
    require_same_element,
    static,
    static_shape,
    total,
)
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.effects import is_effect_free, is_removable
from irtool.ir.field_rules import counted
from irtool.ir.fields import Attr, Body, Flag, MixedIndices, Operand, Operands, Result
from irtool.ir.kinds import integer
from irtool.ir.sizes import Formula, HasResultSizes, Size, extents, sum_of
from irtool.ir.traits import (
    NoEffect,
    Pure,
    RecursiveEffects,
    Terminator,
    constant_of,
    require_types,
)
from irtool.ir.types import INDEX, IndexType, Shape, TensorType, element_of
from irtool.ir.uniform import CopiesElements, MayBeUniform


class _Sized(HasResultSizes):
    """Takes a value for each `?` of its result."""

    dynamic_sizes: Operands[IndexType]
    result: Result[TensorType]

    @property
    def sizes(self) -> tuple[int | Value, ...]:
        return mixed_shape(self.result.type, self.dynamic_sizes)

    @property
    def is_speculatable(self) -> bool:
        # A size could be negative.
        return not self.dynamic_sizes

    def verify_signature(self) -> None:
        require_dynamic_sizes(self, self.dynamic_sizes, self.result.type)

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.sizes


class Empty(_Sized, NoEffect, name="tensor.empty"):
    """A tensor of the given shape, whose elements are undefined."""

    dynamic_sizes = Operands(INDEX)
    result = Result(RANKED_TENSOR)

    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"


class Splat(_Sized, NoEffect, CopiesElements, name="tensor.splat"):
    """A tensor whose elements are all `input`."""

    input = Operand(ANY_TYPE, like="result", via=element_of)
    dynamic_sizes = Operands(INDEX)
    result = Result(RANKED_TENSOR, hint="splat")

    syntax = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)"


class FromElements(Pure, name="tensor.from_elements"):
    """A tensor of the given elements, in row-major order."""

    elements = Operands(ANY_TYPE, like="result", via=element_of)
    result = Result(static(RANKED_TENSOR), hint="from_elements")

    syntax = "$elements attr-dict `:` type($result)"

    def verify_signature(self) -> None:
        type, count = self.result.type, len(self.elements)
        if count != type.size:
            raise self.error(f"has {counted(count, 'element')}, which do not fill {type} exactly")


class Yield(Terminator, Pure, name="tensor.yield"):
    """Gives the element that a `tensor.generate` or a `tensor.pad` has at one position."""

    value = Operand(ANY_TYPE)

    syntax = "$value attr-dict `:` type($value)"
    parents = ("tensor.generate", "tensor.pad")


class _ElementBody(RecursiveEffects):
    """Its body takes a position in the result, and yields the element there."""

    body = Body("one", terminator="tensor.yield")
    result: Result[TensorType]

    @property
    def fill(self) -> Value | None:
        """The value that the body yields, or None where it may depend on the position.

        A constant may be defined inside the body. A body that may never end has no such value.
        """
        block = self.body.entry
        if block.first is not block.last and is_effect_free(self) and not is_removable(self):
            return None
        value = block.terminator.operands[0]
        return value if constant_of(value) is not None or not self.body.defines(value) else None

    def verify(self) -> None:
        type, block = self.result.type, self.body.entry
        require_types(self, "its body's arguments", block.arg_types, [INDEX] * type.rank)
        yielded = block.terminator.operands[0].type
        if yielded is not type.element:
            raise self.error(f"needs its body to yield {type.element}, but it yields {yielded}")


class Generate(_Sized, _ElementBody, MayBeUniform, name="tensor.generate"):
    """A tensor whose elements `body` computes from their positions."""

    dynamic_sizes = Operands(INDEX)
    result = Result(RANKED_TENSOR, hint="generated")

    syntax = "$dynamic_sizes $body attr-dict `:` type($result)"

    def uniform_element(self) -> Value | Attribute | None:
        if (fill := self.fill) is None or not is_effect_free(self):
            return None
        return constant_of(fill) if self.body.defines(fill) else fill


class Pad(_ElementBody, HasResultSizes, name="tensor.pad"):
    """Grows `source` by `low` and `high` elements, which `body` yields; a negative amount crops."""

    source = Operand(RANKED_TENSOR)
    low = MixedIndices()
    high = MixedIndices()
    nofold = Flag()
    result = Result(RANKED_TENSOR, hint="padded")

    syntax = (
        "$source (`nofold` $nofold^)? `low` `` $low `high` `` $high $body attr-dict"
        " `:` type($source) `to` type($result)"
    )

    @property
    def padded_shape(self) -> Shape:
        """What the source's type and the constant amounts say of the result's shape."""
        terms = self.source.type.shape, static_shape(self.low), static_shape(self.high)
        return tuple(map(total, zip(*terms, strict=True)))

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_per_dimension(self, "low amounts", self.low, source)
        require_per_dimension(self, "high amounts", self.high, source)
        if result.rank != source.rank:
            raise self.error(f"needs a result of rank {source.rank}, but it is {result}")
        for dim, size in enumerate(self.padded_shape):
            if size is not None and size != result.shape[dim]:
                raise self.error(f"pads dimension {dim} to {size}, but its result is {result}")

    def result_sizes(self, result: Value[Any]) -> Sequence[Size | Formula]:
        return list(map(sum_of, zip(extents(self.source), self.low, self.high, strict=True)))


class Concat(NoEffect, HasResultSizes, name="tensor.concat"):
    """Joins `inputs` along the dimension `dim`."""

    dim = Attr(integer())
    inputs = Operands(RANKED_TENSOR)
    result = Result(RANKED_TENSOR, hint="concat")

    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"

    @property
    def is_speculatable(self) -> bool:
        return all(value.type.is_static for value in self.inputs)

    def verify_signature(self) -> None:
        result, types = self.result.type, [value.type for value in self.inputs]
        if not types:
            raise self.error("needs at least one input")
        for type in types:
            require_same_element(self, type, result)
            if type.rank != result.rank:
                raise self.error(f"needs one rank in {type} and {result}")
        if not 0 <= self.dim < result.rank:
            raise self.error(f"joins along dimension {self.dim}, which {result} does not have")
        for dim, sizes in enumerate(zip(*(type.shape for type in types), strict=True)):
            known = {total(sizes)} if dim == self.dim else set(sizes) - {None}
            if len(known) > 1:
                raise self.error(f"needs its inputs to have one size in dimension {dim}")
            if known and not may_equal(size := known.pop(), result.shape[dim]):
                raise self.error(f"gives dimension {dim} the size {size}, unlike {result}")

    def result_sizes(self, result: Value[Any]) -> Sequence[Size | Formula]:
        sizes: list[Size | Formula] = [*extents(self.inputs[0])]
        sizes[self.dim] = sum_of(extents(value)[self.dim] for value in self.inputs)
        return sizes
