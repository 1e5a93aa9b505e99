"""Loads and stores of vectors: whole, under a mask, packed, or at a list of offsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects.memref.layouts import has_identity_layout
from irtool.dialects.memref.rules import Aligned, require_same_space
from irtool.dialects.shaped.rules import require_same_element, static
from irtool.dialects.vector.accesses import (
    MEMREF_OR_TENSOR,
    VectorAccess,
    read_element,
    shifted,
    size_of,
    write_element,
)
from irtool.dialects.vector.lanes import arith, pack, points, unpack
from irtool.dialects.vector.masks import Maskable
from irtool.dialects.vector.rules import (
    INDEX_VECTOR,
    MASK,
    VECTOR,
    VECTOR_ND,
    is_scalable,
    require_type,
    shape_of,
)
from irtool.ir.constraints import RANKED_MEMREF, RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Operands, OptionalResult, Result
from irtool.ir.interfaces import ViewLike
from irtool.ir.kinds import BOOL
from irtool.ir.traits import Pure, require_types
from irtool.ir.types import I1, INDEX, MemRefType, TensorType, VectorType, element_of
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable


class LaneAccess(VectorAccess, Aligned, Decomposable):
    """Moves each lane of a vector from or to an element of `base`, if its mask has that lane."""

    @property
    def vector_type(self) -> VectorType:
        """That of the result of a read, or of the value of a write."""
        value = self.results[0] if self.access == "read" else self.field_value("value")
        assert value is not None and isinstance(value.type, VectorType)
        return value.type

    def field_value(self, name: str) -> Value | None:
        """The operand of that name, or None if this op has none."""
        return getattr(self, name, None)

    def verify_signature(self) -> None:
        if (mask := self.field_value("mask")) is not None:
            require_same_element(self, self.base.type, self.vector_type)
            require_type(self, "its mask", mask.type, self.vector_type.with_element(I1))

    def addresses(
        self, build: Builder, given: dict[str, Sequence[Value]], bits: Sequence[Value]
    ) -> Iterator[list[Value]]:
        """The indices of each lane. The vector lies along the last dimensions of `base`."""
        indices = given["indices"]
        for point in points(shape_of(self.vector_type)):
            steps = [0] * len(indices) + list(point)
            yield [shifted(build, *pair) for pair in zip(indices, steps[len(point) :], strict=True)]

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        return None if is_scalable(self) else self.decompose_masked(build, None, operands)

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        layout = self.definition.operands
        given = {f.name: operands[layout.span(f.name, len(operands), self)] for f in layout.fields}
        base, type = given["base"][0], self.vector_type
        if self.base.type.element is type:
            if self.access == "read":
                return [read_element(build, base, given["indices"], None, None)]
            write_element(build, base, given["indices"], None, given["value"][0])
            return []
        own = given.get("mask", ())
        bits = unpack(build, arith(build, "andi", mask, *own) if mask else own[0]) if own else []
        vector = given.get("value") or given.get("pass_thru")
        lanes = unpack(build, vector[0]) if vector else []
        elements = []
        for lane, at in enumerate(self.addresses(build, given, bits)):
            bit = bits[lane] if bits else None
            if self.access == "read":
                elements.append(read_element(build, base, at, bit, lanes[lane] if bits else None))
            else:
                base = write_element(build, base, at, bit, lanes[lane])
        return [pack(build, elements, type)] if elements else [base] * len(self.results)


class WholeAccess(LaneAccess):
    nontemporal = Attr(BOOL, default=False, stored=False)

    def verify_signature(self) -> None:
        base, vector = self.base.type, self.vector_type
        if isinstance(base.element, VectorType):
            require_type(self, "its vector", vector, base.element)
            return
        require_same_element(self, base, vector)
        if vector.rank > base.rank:
            raise self.error(f"needs {base} to have at least the rank of {vector}")
        if (vector.scalable or vector.size != 1) and not isinstance(base, TensorType):
            layout = base.strides_and_offset()
            if layout is None or layout[0][-1:] not in ((), (1,)):
                raise self.error(f"needs the last dimension of {base} to have the stride 1")


class Load(WholeAccess, name="vector.load"):
    """The box of `base` that starts at `indices`."""

    base = Operand(RANKED_MEMREF)
    indices = Operands(INDEX)
    result = Result(VECTOR)

    access = "read"
    syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"


class Store(WholeAccess, name="vector.store"):
    """Writes `value` to the box of `base` that starts at `indices`."""

    value = Operand(VECTOR)
    base = Operand(RANKED_MEMREF)
    indices = Operands(INDEX)

    access = "write"
    syntax = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)"


class _Masked(LaneAccess):
    base = Operand(RANKED_MEMREF)
    indices = Operands(INDEX)
    mask = Operand(MASK)


class MaskedRead(_Masked):
    pass_thru = Operand(VECTOR_ND)
    result = Result(VECTOR_ND, like="pass_thru")

    access = "read"
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )


class MaskedWrite(_Masked):
    value = Operand(VECTOR_ND)

    access = "write"
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $value attr-dict"
        " `:` type($base) `,` type($mask) `,` type($value)"
    )


class MaskedLoad(MaskedRead, name="vector.maskedload"):
    """Like `vector.load` where `mask` is true, and the elements of `pass_thru` elsewhere."""


class MaskedStore(MaskedWrite, name="vector.maskedstore"):
    """Like `vector.store`, for the elements where `mask` is true."""


class Packed(LaneAccess):
    """The lanes whose bit is set lie next to each other in memory."""

    def addresses(
        self, build: Builder, given: dict[str, Sequence[Value]], bits: Sequence[Value]
    ) -> Iterator[list[Value]]:
        at = list(given["indices"])
        for bit in bits:
            yield at
            step = arith(build, "index_castui", bit, types=[INDEX])
            at = [*at[:-1], *(shifted(build, last, step) for last in at[-1:])]


class ExpandLoad(MaskedRead, Packed, name="vector.expandload"):
    """Reads consecutive elements into the lanes where `mask` is true; the rest are `pass_thru`."""


class CompressStore(MaskedWrite, Packed, name="vector.compressstore"):
    """Writes the elements where `mask` is true to consecutive places."""


class Scattered(LaneAccess):
    """Each lane lies `offsets` elements after the one at `indices`, in row-major order."""

    base = Operand(MEMREF_OR_TENSOR)
    indices = Operands(INDEX)
    offsets = Operand(INDEX_VECTOR)
    mask = Operand(MASK)

    def verify_signature(self) -> None:
        offsets = self.offsets.type
        require_type(self, "its offsets", offsets, self.vector_type.with_element(offsets.element))

    def addresses(
        self, build: Builder, given: dict[str, Sequence[Value]], bits: Sequence[Value]
    ) -> Iterator[list[Value]]:
        base, indices = given["base"][0], given["indices"]
        one = build.constant(1, INDEX)
        sizes = [
            arith(build, "maxsi", size_of(build, base, dim), one) for dim in range(1, len(indices))
        ]
        for offset in unpack(build, given["offsets"][0]):
            is_index = offset.type is INDEX
            carry = offset if is_index else arith(build, "index_cast", offset, types=[INDEX])
            at = []
            for index, size in zip(indices[:0:-1], sizes[::-1], strict=True):
                total = shifted(build, index, carry)
                carry = arith(build, "floordivsi", total, size)
                at.append(arith(build, "subi", total, arith(build, "muli", carry, size)))
            yield [shifted(build, index, carry) for index in indices[:1]] + at[::-1]


class Gather(Scattered, Maskable, name="vector.gather"):
    """The elements at `offsets` from `indices` where `mask` is true, and `pass_thru` elsewhere."""

    pass_thru = Operand(VECTOR_ND)
    result = Result(VECTOR_ND, like="pass_thru")

    access = "read"
    syntax = (
        "$base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`"
        " type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )

    @property
    def mask_type(self) -> VectorType:
        return self.mask.type

    @property
    def masks_its_result(self) -> bool:
        return True

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        return None if self.masking_op else super().decompose(build, *operands)


class Scatter(Scattered, name="vector.scatter"):
    """Writes the elements where `mask` is true at `offsets` from `indices`, from first to last."""

    value = Operand(VECTOR_ND)
    result = OptionalResult(RANKED_TENSOR)

    access = "write"
    syntax = (
        "$base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $value attr-dict `:`"
        " type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?"
    )

    def verify_signature(self) -> None:
        if self.result is not None:
            require_types(self, "its results", self.result_types, [self.base.type])


class TypeCast(Pure, ViewLike, name="vector.type_cast"):
    """The memory of `source`, with its last dimensions seen as vectors."""

    source = Operand(static(RANKED_MEMREF))
    result = Result(RANKED_MEMREF)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        dense = MemRefType(source.shape, source.element).strides_and_offset()
        if source.strides_and_offset() != dense or not has_identity_layout(result):
            raise self.error("needs memrefs with the identity layout")
        require_same_space(self, source, result)
        flat = {(t.shape + shape_of(t.element), element_of(t.element)) for t in (source, result)}
        if len(flat) > 1:
            raise self.error(f"needs the same scalars in the same shape in {source} and {result}")
