"""Ops that ask for a tensor's shape, or give its elements another shape or type."""

from __future__ import annotations

from irtool.dialects.shaped.access import DimQuery, ShapeCast
from irtool.dialects.shaped.reassociation import Collapsing, Expanding
from irtool.dialects.shaped.rules import (
    holding,
    list_of_sizes,
    may_equal,
    require_compatible,
    require_compatible_shapes,
    require_same_element,
    require_size_per_dimension,
)
from irtool.ir.constraints import ANY_FLOAT, ANY_INTEGER, ANY_TENSOR, RANKED_TENSOR
from irtool.ir.fields import MixedIndices, Operand, Result
from irtool.ir.traits import NoEffect, Pure
from irtool.ir.types import INDEX, TensorType, bit_width
from irtool.ir.uniform import CopiesElements

_OF_NUMBERS = holding(ANY_TENSOR, ANY_INTEGER | ANY_FLOAT)


class Dim(DimQuery, name="tensor.dim"):
    """The size of dimension `index` of `source`."""

    source = Operand(ANY_TENSOR)
    index = Operand(INDEX)


class Rank(Pure, name="tensor.rank"):
    """The number of dimensions of `source`."""

    source = Operand(ANY_TENSOR)
    result = Result(INDEX, hint="rank")

    syntax = "$source attr-dict `:` type($source)"


class Cast(ShapeCast, CopiesElements, name="tensor.cast"):
    """`source`, with a type that says more or less about its shape."""

    source = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR, hint="cast")

    def verify_signature(self) -> None:
        require_compatible(self, self.source.type, self.result.type)


class Bitcast(ShapeCast, name="tensor.bitcast"):
    """The bits of each element of `source`, as another type of that width."""

    source = Operand(_OF_NUMBERS)
    result = Result(_OF_NUMBERS)

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_compatible_shapes(self, source, result)
        if bit_width(source.element) != bit_width(result.element):
            raise self.error(f"needs {source.element} and {result.element} to be equally wide")


class Reshape(NoEffect, CopiesElements, name="tensor.reshape"):
    """The elements of `source`, in the shape that the tensor `shape` holds."""

    source = Operand(ANY_TENSOR)
    shape = Operand(list_of_sizes(RANKED_TENSOR))
    result = Result(ANY_TENSOR, hint="reshape")

    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_same_element(self, source, result)
        require_size_per_dimension(self, self.shape.type, result)
        sizes = [type.size if isinstance(type, TensorType) else None for type in (source, result)]
        if not may_equal(*sizes):
            raise self.error(f"needs equally many elements in {source} and {result}")


class CollapseShape(Collapsing, CopiesElements, name="tensor.collapse_shape"):
    """`source`, with each group of dimensions merged into one."""

    source: Operand[TensorType] = Operand(RANKED_TENSOR)
    result: Result[TensorType] = Result(RANKED_TENSOR, hint="collapsed")

    @property
    def is_speculatable(self) -> bool:
        return bool(self.reassociation) or self.source.type.size == 1


class ExpandShape(Expanding, CopiesElements, name="tensor.expand_shape"):
    """`source`, with each dimension split into a group that has the sizes in `output_shape`."""

    source: Operand[TensorType] = Operand(RANKED_TENSOR)
    output_shape = MixedIndices()
    result: Result[TensorType] = Result(RANKED_TENSOR, hint="expanded")
