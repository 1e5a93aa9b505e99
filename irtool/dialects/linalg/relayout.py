"""linalg.pack and linalg.unpack, which go between a plain layout and a tiled one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TYPE, RANKED_MEMREF, RANKED_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, MixedIndices, Operand, OptionalOperand, Result
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.traits import NoEffect, constant_int, shapes_compatible
from irtool.ir.types import MemRefType, RankedType, TensorType, Type
from irtool.ir.variants import Variant

_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "
    "`inner_tiles` `=` $inner_tiles `into` $dest attr-dict `:` type($source) `->` type($dest)"
)


class Tiled(Operation):
    """The packed tensor has a dimension for each plain one, in `outer_order`, then the tiles.

    Plain dimension `inner_dims_pos[i]` is cut into tiles of `inner_tiles[i]` elements.
    """

    source: Operand[Any] = Operand(RANKED_MEMREF, effects=["read"])
    dest: Operand[Any] = Operand(RANKED_MEMREF, effects=["write"])
    outer_dims_perm = Attr(I64_ARRAY, default=(), stored=False)
    inner_dims_pos = Attr(I64_ARRAY)

    @property
    def inner_tiles(self) -> Sequence[int | Value]:
        raise NotImplementedError

    @property
    def plain_type(self) -> RankedType:
        raise NotImplementedError

    @property
    def packed_type(self) -> RankedType:
        raise NotImplementedError

    @property
    def outer_order(self) -> Sequence[int]:
        """The plain dimension that each outer dimension of the packed tensor counts."""
        return self.outer_dims_perm or range(self.plain_type.rank)

    def verify_signature(self) -> None:
        plain, packed = self.plain_type, self.packed_type
        tiled, dimensions = self.inner_dims_pos, range(plain.rank)
        if len(set(tiled).intersection(dimensions)) != len(tiled):
            raise self.error(f"needs 'inner_dims_pos' to be distinct dimensions of {plain}")
        if sorted(self.outer_order) != list(dimensions):
            raise self.error(f"needs 'outer_dims_perm' to list each dimension of {plain} once")
        tiles = [tile if isinstance(tile, int) else None for tile in self.inner_tiles]
        if len(tiles) != len(tiled):
            raise self.error("needs a tile size for each entry of 'inner_dims_pos'")
        if any(tile is not None and tile <= 0 for tile in tiles):
            raise self.error("needs its tile sizes to be positive")
        counts = list(plain.shape)
        for dimension, tile in zip(tiled, tiles, strict=True):
            size = counts[dimension]
            counts[dimension] = None if size is None or tile is None else -(-size // tile)
        wanted = packed.with_shape([*(counts[each] for each in self.outer_order), *tiles])
        if not shapes_compatible(wanted, packed):
            raise self.error(f"needs the packed tensor to fit {wanted}, but it is {packed}")

    def verify(self) -> None:
        sizes = self.packed_type.shape[self.plain_type.rank :]
        for number, (tile, size) in enumerate(zip(self.inner_tiles, sizes, strict=True)):
            known = constant_int(tile)
            if known == 0:
                raise self.error("needs its tile sizes to be positive")
            if size != (tile if isinstance(tile, int) else None):
                raise self.error(f"needs tile size #{number} to agree with {self.packed_type}")


class Packing(Tiled):
    padding_value = OptionalOperand(ANY_TYPE)
    inner_tiles = MixedIndices()

    syntax = (
        f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_TILING}"
    )

    @property
    def plain_type(self) -> RankedType:
        return cast(RankedType, self.source.type)

    @property
    def packed_type(self) -> RankedType:
        return cast(RankedType, self.dest.type)

    def verify(self) -> None:
        plain = self.plain_type
        if self.padding_value:
            if self.padding_value.type is not plain.element:
                raise self.error(f"needs its padding value to be {plain.element}")
            return
        for dimension, tile in zip(self.inner_dims_pos, self.inner_tiles, strict=True):
            size = plain.shape[dimension]
            count = self.packed_type.shape[self.outer_order.index(dimension)]
            divisor = constant_int(tile) or count
            if size and divisor and size % divisor:
                raise self.error(
                    f"needs a padding value, as its tiles do not divide dimension {dimension}"
                )


class Unpacking(Tiled):
    inner_tiles = MixedIndices()

    syntax = f"$source {_TILING}"

    @property
    def plain_type(self) -> RankedType:
        return cast(RankedType, self.dest.type)

    @property
    def packed_type(self) -> RankedType:
        return cast(RankedType, self.source.type)


class Relayout(Tiled, DestinationStyle, NoEffect):
    source: Operand[TensorType] = Operand(RANKED_TENSOR)
    dest: Operand[TensorType] = Operand(RANKED_TENSOR)

    @property
    def inits(self) -> Sequence[Value]:
        return (self.dest,)


class Pack(Packing, Relayout, name="linalg.pack"):
    """Cuts `source` into tiles; `padding_value` fills those that it does not cover."""

    result = Result(RANKED_TENSOR, like="dest", hint="pack")


class Unpack(Unpacking, Relayout, name="linalg.unpack"):
    """Joins the tiles of `source`, and drops what lies outside the shape of `dest`."""

    result = Result(RANKED_TENSOR, like="dest", hint="unpack")


class _OnMemRefs(Variant):
    @classmethod
    def applies(cls, attrs: Mapping[str, Attribute], types: Iterable[Type]) -> bool:
        return any(isinstance(type, MemRefType) for type in types)


class PackMemRef(_OnMemRefs, Packing, of=Pack):
    pass


class UnpackMemRef(_OnMemRefs, Unpacking, of=Unpack):
    pass
