"""Ops that count along a dimension, or give the elements of a tensor another shape or order."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.shaped.rules import product
from irtool.dialects.stablehlo.inference import (
    INDEX_LIST,
    SIGNATURE,
    ArrayOp,
    Rearranges,
    Sizes,
    TakesSizes,
    known,
    require,
    require_count,
    require_dims,
    require_lists,
    spelled,
)
from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.fields import Attr, Operand, OptionalAttr, Result
from irtool.ir.kinds import I64_ARRAY, integer
from irtool.ir.types import I1, I32, TensorType
from irtool.ir.uniform import CopiesElements
from irtool.rewrite.regions import picked

_SIZE = TensorType((), I32)


class Counts(ArrayOp):
    dimension = Attr(integer(), key="iota_dimension")
    result = Result(RANKED_TENSOR)

    def infer_shapes(self, *lists: Sizes) -> list[Sizes]:
        type = self.result.type
        require_dims("dimension", [self.dimension], type.rank)
        require(type.element is not I1, "cannot count in booleans")
        require_lists("sizes", type.rank, *lists)
        require(lists or type.is_static, "needs a result of static shape")
        return [type.shape]


class Iota(Counts, name="stablehlo.iota"):
    """Each element is its own index along `dimension`."""

    syntax = "`dim` `=` $dimension attr-dict `:` type($result)"


class DynamicIota(TakesSizes, Counts, name="stablehlo.dynamic_iota"):
    """An `iota` whose shape is an operand."""

    shape = Operand(INDEX_LIST)

    syntax = "$shape `,` `dim` `=` $dimension" + SIGNATURE


class Copies(Rearranges, CopiesElements):
    source = Operand(RANKED_TENSOR)
    result = Result(RANKED_TENSOR)


class Broadcast(Copies, name="stablehlo.broadcast"):
    """Repeats `source` along new leading dimensions of the given `sizes`."""

    sizes = Attr(I64_ARRAY, key="broadcast_sizes")

    syntax = "$source `,` `sizes` `=` $sizes" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        require(min(self.sizes, default=0) >= 0, "cannot have a negative size")
        return [[*self.sizes, *source]]


class Spreads(Copies):
    dimensions = Attr(I64_ARRAY, key="broadcast_dimensions")

    def spread_shape(self, source: Sizes, result: Sizes) -> Sizes:
        require_count("dimensions", self.dimensions, len(source))
        require_dims("dimension", self.dimensions, len(result))
        for size, wanted in zip(source, picked(result, self.dimensions), strict=True):
            fits = known(wanted) is None or known(size) in (None, 1, wanted)
            require(fits, f"cannot broadcast a size of {size} to {wanted}")
        return result


class BroadcastInDim(Spreads, name="stablehlo.broadcast_in_dim"):
    """Puts each dimension of `source` where `dimensions` says, and repeats it along the rest."""

    syntax = "$source `,` `dims` `=` $dimensions" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        type = self.result.type
        require(type.is_static or type.encoding, "needs a result of static or bounded shape")
        shape = list(self.spread_shape(source, type.shape))
        for size, dim in zip(source, self.dimensions, strict=True):
            shape[dim] = size if shape[dim] is None else shape[dim]
        return [shape]


class DynamicBroadcastInDim(TakesSizes, Spreads, name="stablehlo.dynamic_broadcast_in_dim"):
    """A `broadcast_in_dim` whose shape is an operand."""

    shape = Operand(INDEX_LIST)
    expanding = OptionalAttr(I64_ARRAY, key="known_expanding_dimensions")
    nonexpanding = OptionalAttr(I64_ARRAY, key="known_nonexpanding_dimensions")

    syntax = "$source `,` $shape `,` `dims` `=` $dimensions" + SIGNATURE

    def infer_shapes(self, source: Sizes, shape: Sizes) -> list[Sizes]:
        require_lists("sizes", self.result.type.rank, shape)
        hinted = [*(self.expanding or ()), *(self.nonexpanding or ())]
        require_dims("known dimension", hinted, len(source))
        return [self.spread_shape(source, self.result.type.shape)]


def reshaped(source: Sizes, result: Sizes) -> Sizes:
    counts = {product(map(known, shape)) for shape in (source, result)} - {None}
    require(len(counts) <= 1, f"cannot reshape {spelled(source)} to {spelled(result)}")
    return result


class Reshape(Copies, name="stablehlo.reshape"):
    """The elements of `source`, in row-major order, in the shape of the result."""

    syntax = "$source" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        type = self.result.type
        require(type.is_static or type.encoding, "needs a result of static or bounded shape")
        return [reshaped(source, type.shape)]


class DynamicReshape(TakesSizes, Copies, name="stablehlo.dynamic_reshape"):
    """A `reshape` whose shape is an operand."""

    shape = Operand(INDEX_LIST)

    syntax = "$source `,` $shape" + SIGNATURE

    def infer_shapes(self, source: Sizes, shape: Sizes) -> list[Sizes]:
        require_lists("sizes", self.result.type.rank, shape)
        return [reshaped(source, self.result.type.shape)]


class Transpose(Copies, name="stablehlo.transpose"):
    """Dimension `i` of the result is dimension `permutation[i]` of `source`."""

    permutation = Attr(I64_ARRAY)

    syntax = "$source `,` `dims` `=` $permutation" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        require_count("dimensions", self.permutation, len(source))
        require_dims("dimension", self.permutation, len(source))
        return [picked(source, self.permutation)]


class Reverse(Copies, CompactTypes, name="stablehlo.reverse"):
    """`source` with the order along each of `dimensions` reversed."""

    dimensions = Attr(I64_ARRAY)

    syntax = "$source `,` `dims` `=` $dimensions attr-dict `:` custom<types>()"

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        require_dims("dimension", self.dimensions, len(source))
        return [source]


class GetDimensionSize(ArrayOp, name="stablehlo.get_dimension_size"):
    """The size of one dimension of `source`."""

    source = Operand(RANKED_TENSOR)
    dimension = Attr(integer())
    result = Result(_SIZE)

    syntax = "$source `,` `dim` `=` $dimension" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> Sequence[Sizes]:
        require_dims("dimension", [self.dimension], len(source))
        return [()]


class SetDimensionSize(TakesSizes, Rearranges, name="stablehlo.set_dimension_size"):
    """The first `size` elements of `source` along one dimension."""

    source = Operand(RANKED_TENSOR)
    size = Operand(_SIZE)
    dimension = Attr(integer())
    result = Result(RANKED_TENSOR)

    syntax = "$source `,` $size `,` `dim` `=` $dimension" + SIGNATURE

    def infer_shapes(self, source: Sizes, _: Sizes) -> list[Sizes]:
        require_dims("dimension", [self.dimension], len(source))
        return [[None if dim == self.dimension else size for dim, size in enumerate(source)]]
