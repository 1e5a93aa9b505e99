"""Ops that read or replace a part of a vector."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.dialects.shaped.rules import require_same_element
from irtool.dialects.vector.lanes import (
    Lane,
    Rearranges,
    arith,
    lanes_of,
    offset_of,
    pack,
    points,
    poison,
    strided,
    strides_of,
    unpack,
)
from irtool.dialects.vector.rules import (
    POISON_INDEX,
    SCALABLE_1D,
    VECTOR,
    VECTOR_1D,
    VECTOR_ND,
    Extent,
    extents,
    is_scalable,
    require_type,
    shape_of,
    vector_of,
    vector_or_scalar,
)
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, MixedIndices, Operand, Result
from irtool.ir.kinds import array_of, integer
from irtool.ir.traits import Pure
from irtool.ir.types import I1, INDEX, Type, VectorType, element_of
from irtool.rewrite.builder import Builder

_INTEGERS = array_of(integer())


class Positioned(Pure, Rearranges):
    """Reaches the part of a vector at `position`. Out of bounds, the whole result is poison."""

    position: MixedIndices

    @property
    def whole_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def part_type(self) -> Type:
        raise NotImplementedError

    @property
    def static_position(self) -> list[int] | None:
        constants = [entry for entry in self.position if isinstance(entry, int)]
        return constants if len(constants) == len(self.position) else None

    def verify_signature(self) -> None:
        whole, position = self.whole_type, self.position
        if len(position) > whole.rank:
            raise self.error(f"has more indices than {whole} has dimensions")
        wanted = vector_or_scalar(extents(whole)[len(position) :], whole.element)
        require_type(self, "the part", self.part_type, wanted)
        for index, size in zip(position, shape_of(whole), strict=False):
            if isinstance(index, int) and not POISON_INDEX <= index < size:
                raise self.error(f"has the index {index} for a dimension of size {size}")

    def _matches(self, build: Builder, values: Sequence[Value]) -> list[tuple[int, Value]]:
        """For each place that the part may have, its first lane and whether it is there."""
        shape, given = shape_of(self.whole_type), iter(values)
        position = [i if isinstance(i, int) else next(given) for i in self.position]
        places = []
        for point in points(shape[: len(position)]):
            pairs = list(zip(position, point, strict=True))
            if all(index == at for index, at in pairs if isinstance(index, int)):
                is_here = build.constant(1, I1)
                for index, at in pairs:
                    if isinstance(index, Value):
                        same = arith(
                            build, "cmpi", index, build.constant(at, INDEX), predicate="eq"
                        )
                        is_here = arith(build, "andi", is_here, same)
                places.append((offset_of(point, shape), is_here))
        return places


class Extract(Positioned, name="vector.extract"):
    """The element or the smaller vector at `position` of `source`."""

    source = Operand(VECTOR)
    position = MixedIndices()
    result = Result(ANY_TYPE)

    syntax = "$source `` $position attr-dict `:` type($result) `from` type($source)"

    @property
    def whole_type(self) -> VectorType:
        return self.source.type

    @property
    def part_type(self) -> Type:
        return self.result.type

    def lanes(self) -> list[list[Lane]] | None:
        if (position := self.static_position) is None:
            return None
        count = prod(shape_of(self.part_type))
        if POISON_INDEX in position:
            return [[None] * count]
        start = offset_of(position, shape_of(self.whole_type))
        return [lanes_of(0, range(start, start + count))]

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        if len(operands) == 1 or is_scalable(self):
            return super().decompose(build, *operands)
        elements = unpack(build, operands[0])
        part = [poison(build, self.whole_type.element)] * prod(shape_of(self.part_type))
        for start, is_here in self._matches(build, operands[1:]):
            pairs = zip(elements[start:], part, strict=False)
            part = [arith(build, "select", is_here, new, old) for new, old in pairs]
        return [pack(build, part, self.part_type)]


class Insert(Positioned, name="vector.insert"):
    """`dest`, with `value` as the element or the smaller vector at `position`."""

    value = Operand(ANY_TYPE)
    dest = Operand(VECTOR)
    position = MixedIndices()
    result = Result(VECTOR, like="dest")

    syntax = "$value `,` $dest $position attr-dict `:` type($value) `into` type($dest)"

    @property
    def whole_type(self) -> VectorType:
        return self.dest.type

    @property
    def part_type(self) -> Type:
        return self.value.type

    def lanes(self) -> list[list[Lane]] | None:
        if (position := self.static_position) is None:
            return None
        shape, count = shape_of(self.whole_type), prod(shape_of(self.part_type))
        if POISON_INDEX in position:
            return [[None] * prod(shape)]
        lanes, start = lanes_of(1, range(prod(shape))), offset_of(position, shape)
        lanes[start : start + count] = lanes_of(0, range(count))
        return [lanes]

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        if len(operands) == 2 or is_scalable(self):
            return super().decompose(build, *operands)
        part, whole = unpack(build, operands[0]), list(unpack(build, operands[1]))
        is_inside = build.constant(0, I1)
        for start, is_here in self._matches(build, operands[2:]):
            is_inside = arith(build, "ori", is_inside, is_here)
            for lane, new in enumerate(part, start):
                whole[lane] = arith(build, "select", is_here, new, whole[lane])
        hole = poison(build, self.whole_type.element)
        whole = [arith(build, "select", is_inside, element, hole) for element in whole]
        return [pack(build, whole, self.whole_type)]


def _require_box(
    op: Operation, whole: VectorType, offsets: Sequence[int], sizes: Sequence[Extent]
) -> None:
    """Check that the box lies in `whole`, and takes all of each scalable dimension."""
    for dim, (extent, offset, size) in enumerate(zip(extents(whole), offsets, sizes, strict=False)):
        if offset < 0 or size.size < 1 or offset + size.size > extent.size:
            raise op.error(f"needs its slice to lie inside dimension {dim} of {whole}")
        if (extent.is_scalable or size.is_scalable) and size != extent:
            raise op.error(f"needs its slice to be like {whole} in the scalable dimension {dim}")


def _require_unit_strides(op: Operation, strides: Sequence[int], count: int) -> None:
    if list(strides) != [1] * count:
        raise op.error(f"needs {[1] * count} as its strides")


def _box(whole: VectorType, offsets: Sequence[int], part: VectorType) -> list[int]:
    """The lanes of `whole` that a part at `offsets` covers."""
    shape = shape_of(whole)
    steps = strides_of(shape)[whole.rank - part.rank :]
    return strided(shape_of(part), steps, offset_of(offsets, shape))


class ExtractStridedSlice(Pure, Rearranges, name="vector.extract_strided_slice"):
    """The box of `source` that `offsets` and `sizes` give for its leading dimensions."""

    source = Operand(VECTOR_ND)
    offsets = Attr(_INTEGERS)
    sizes = Attr(_INTEGERS)
    strides = Attr(_INTEGERS)
    result = Result(VECTOR_ND)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source, count = self.source.type, len(self.offsets)
        if count != len(self.sizes) or count > source.rank:
            raise self.error(f"needs an offset for each size, and at most {source.rank} of them")
        _require_unit_strides(self, self.strides, count)
        dims = extents(source)
        dims[:count] = [dims[dim]._replace(size=size) for dim, size in enumerate(self.sizes)]
        _require_box(self, source, self.offsets, dims)
        require_type(self, "its result", self.result.type, vector_of(dims, source.element))

    def lanes(self) -> list[list[Lane]]:
        return [lanes_of(0, _box(self.source.type, self.offsets, self.result.type))]


class InsertStridedSlice(Pure, Rearranges, name="vector.insert_strided_slice"):
    """`dest`, with `value` at `offsets`. The dimensions of `value` are the last ones of `dest`."""

    value = Operand(VECTOR_ND)
    dest = Operand(VECTOR_ND)
    offsets = Attr(_INTEGERS)
    strides = Attr(_INTEGERS)
    result = Result(VECTOR_ND, like="dest")

    syntax = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)"

    def verify_signature(self) -> None:
        part, whole = self.value.type, self.dest.type
        require_same_element(self, part, whole)
        if len(self.offsets) != whole.rank or part.rank > whole.rank:
            raise self.error(f"needs {whole.rank} offsets, and a value of at most that rank")
        _require_unit_strides(self, self.strides, part.rank)
        leading = whole.rank - part.rank
        rows = VectorType(whole.shape[:leading], whole.element)
        _require_box(self, rows, self.offsets, [Extent(1)] * leading)
        trailing = vector_of(extents(whole)[leading:], whole.element)
        _require_box(self, trailing, self.offsets[leading:], extents(part))

    def lanes(self) -> list[list[Lane]]:
        lanes = lanes_of(1, range(prod(shape_of(self.dest.type))))
        for number, lane in enumerate(_box(self.dest.type, self.offsets, self.value.type)):
            lanes[lane] = (0, number)
        return [lanes]


def _require_aligned(op: Operation, position: int, part: VectorType, whole: VectorType) -> None:
    if element_of(part) is not whole.element or position % (part.size or 1):
        raise op.error(f"needs a part of {whole}, at a multiple of the part's length")


class ScalableExtract(Pure, name="vector.scalable.extract"):
    """The part of the scalable vector `source` that starts at `pos`."""

    source = Operand(SCALABLE_1D)
    pos = Attr(integer())
    result = Result(VECTOR_1D)

    syntax = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"

    def verify_signature(self) -> None:
        _require_aligned(self, self.pos, self.result.type, self.source.type)


class ScalableInsert(Pure, name="vector.scalable.insert"):
    """The scalable vector `dest`, with `value` as the part that starts at `pos`."""

    value = Operand(VECTOR_1D)
    dest = Operand(SCALABLE_1D)
    pos = Attr(integer())
    result = Result(SCALABLE_1D, like="dest")

    syntax = "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)"

    def verify_signature(self) -> None:
        _require_aligned(self, self.pos, self.value.type, self.dest.type)
