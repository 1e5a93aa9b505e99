"""Ops that give the elements of vectors another shape or another order."""

from __future__ import annotations

from math import prod

from irtool.dialects.shaped.rules import require_same_element
from irtool.dialects.vector.lanes import Lane, Rearranges, lanes_of, strided, strides_of
from irtool.dialects.vector.rules import (
    FIXED_VECTOR,
    POISON_INDEX,
    UNIT,
    VECTOR,
    VECTOR_ND,
    extents,
    require_type,
    row_bits,
    shape_of,
    vector_of,
)
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.traits import Pure
from irtool.ir.types import INDEX, VectorType, bit_width
from irtool.ir.uniform import CopiesElements
from irtool.syntax.data_layout import index_width
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def can_reshape(source: VectorType, result: VectorType) -> bool:
    return source.size == result.size and sum(source.scalable) == sum(result.scalable)


class ShapeCast(Pure, Rearranges, CopiesElements, name="vector.shape_cast"):
    """The elements of `source`, in the same row-major order, in another shape."""

    source = Operand(VECTOR)
    result = Result(VECTOR)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_same_element(self, source, result)
        if not can_reshape(source, result):
            raise self.error(f"needs as many elements in {result} as in {source}")

    def lanes(self) -> list[list[Lane]]:
        return [lanes_of(0, range(prod(shape_of(self.source.type))))]


class BitCast(Pure, name="vector.bitcast"):
    """The bits of each row of `source`, cut into elements of another type, lowest bits first."""

    source = Operand(VECTOR)
    result = Result(VECTOR)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if source.rank != result.rank or source.shape[:-1] != result.shape[:-1]:
            raise self.error(f"needs {source} and {result} to differ only in the last dimension")

    def verify(self) -> None:
        # The width of an index depends on where the op is, so this is no rule of the signature.
        width = index_width(self) or bit_width(INDEX)
        source, result = self.source.type, self.result.type
        if len({row_bits(source, width), row_bits(result, width)} - {None}) > 1:
            raise self.error(f"needs as many bits in a row of {result} as in one of {source}")


class Transpose(Pure, Rearranges, CopiesElements, name="vector.transpose"):
    """Dimension i of the result is dimension `permutation[i]` of `source`."""

    source = Operand(VECTOR)
    permutation = Attr(I64_ARRAY)
    result = Result(VECTOR)

    syntax = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source = self.source.type
        if sorted(self.permutation) != list(range(source.rank)):
            raise self.error(f"needs a permutation of the {source.rank} dimensions of {source}")
        dims = extents(source)
        wanted = vector_of([dims[dim] for dim in self.permutation], source.element)
        require_type(self, "its result", self.result.type, wanted)

    def lanes(self) -> list[list[Lane]]:
        steps = strides_of(shape_of(self.source.type))
        permuted = [steps[dim] for dim in self.permutation]
        return [lanes_of(0, strided(shape_of(self.result.type), permuted))]


def _shuffled_type(source: VectorType, count: int) -> VectorType:
    return source.with_shape([count, *source.shape[1:]])


class Shuffle(Pure, Rearranges, name="vector.shuffle"):
    """The rows that `mask` picks from those of `v1` followed by those of `v2`. -1 is poison."""

    v1 = Operand(FIXED_VECTOR)
    v2 = Operand(FIXED_VECTOR)
    mask = Attr(I64_ARRAY)
    result = Result(FIXED_VECTOR)

    syntax = "$v1 `,` $v2 $mask attr-dict `:` custom<types>()"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        first = p.type()
        p.expect(",")
        count = len(I64_ARRAY.decode(state.attrs["mask"]))
        result = _shuffled_type(first, count) if isinstance(first, VectorType) else first
        state.types.update(v1=[first], v2=[p.type()], result=[result])

    def print_types(self, p: OpPrinter) -> str:
        return p.types(self.operand_types)

    @property
    def row_counts(self) -> list[int]:
        return [prod(shape_of(type)[:1]) for type in self.operand_types]

    def verify_signature(self) -> None:
        first, second = self.v1.type, self.v2.type
        require_same_element(self, first, second)
        if first.rank != second.rank or first.shape[1:] != second.shape[1:]:
            raise self.error(f"needs {first} and {second} to differ only in the first dimension")
        rows = sum(self.row_counts)
        if not self.mask or not all(POISON_INDEX <= row < rows for row in self.mask):
            raise self.error(f"needs a mask of one or more numbers from -1 to {rows - 1}")
        require_type(self, "its result", self.result.type, _shuffled_type(first, len(self.mask)))

    def lanes(self) -> list[list[Lane]]:
        width, first = prod(shape_of(self.result.type)[1:]), self.row_counts[0]
        lanes: list[Lane] = []
        for row in self.mask:
            operand, start = (0, row * width) if row < first else (1, (row - first) * width)
            picked = lanes_of(operand, range(start, start + width))
            lanes += [None] * width if row == POISON_INDEX else picked
        return [lanes]


def _doubled(type: VectorType) -> VectorType:
    *rows, last = extents(type) or [UNIT]
    return vector_of([*rows, last._replace(size=2 * last.size)], type.element)


class Interleave(Pure, Rearranges, name="vector.interleave"):
    """Takes elements from `lhs` and `rhs` by turns, along the last dimension."""

    lhs = Operand(VECTOR)
    rhs = Operand(VECTOR, like="lhs")
    result = Result(VECTOR_ND, like="lhs", via=_doubled)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"

    def lanes(self) -> list[list[Lane]]:
        return [[(lane % 2, lane // 2) for lane in range(self.result.type.size or 0)]]


class Deinterleave(Pure, Rearranges, name="vector.deinterleave"):
    """The elements at even places and those at odd places, along the last dimension."""

    source = Operand(VECTOR_ND)
    even = Result(VECTOR_ND, hint="res1")
    odd = Result(VECTOR_ND, like="even", hint="res2")

    syntax = "$source attr-dict `:` type($source) `->` type($even)"

    def verify_signature(self) -> None:
        require_type(self, "its source", self.source.type, _doubled(self.even.type))

    def lanes(self) -> list[list[Lane]]:
        return [lanes_of(0, range(start, self.source.type.size or 0, 2)) for start in (0, 1)]
