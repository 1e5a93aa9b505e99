"""The elements of vectors, their reductions, and masked accesses."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.llvm.families import FLOATS, INTEGERS, POINTERS, HasFastMath, bools_like
from irtool.dialects.llvm.intrinsics import CALL, Intrinsic
from irtool.ir.constraints import ANY_TYPE, Constraint
from irtool.ir.fields import Attr, Operand, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import ANY_ATTR, I32_ARRAY, integer
from irtool.ir.traits import Pure
from irtool.ir.types import I1, I32, Type, VectorType, element_of
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

VECTORS: Constraint[VectorType] = Constraint(
    "a vector of rank 1", lambda type: isinstance(type, VectorType) and type.rank == 1
)
_POSITION = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


class ExtractElement(Pure, name="llvm.extractelement"):
    """The element of `vector` at `position`; poison if there is none."""

    vector = Operand(VECTORS)
    position = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="vector", via=element_of)

    syntax = _POSITION


class InsertElement(Pure, name="llvm.insertelement"):
    """`vector` with `value` at `position`; poison if there is no such element."""

    vector = Operand(VECTORS)
    value = Operand(ANY_TYPE, like="vector", via=element_of)
    position = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="vector")

    syntax = f"$value `,` {_POSITION}"


class ShuffleVector(Pure, name="llvm.shufflevector"):
    """The elements that `mask` picks from `lhs` and `rhs` in a row; poison where it has -1."""

    lhs = Operand(VECTORS)
    rhs = Operand(ANY_TYPE, like="lhs")
    mask = Attr(I32_ARRAY)
    result = Result(VECTORS)

    syntax = "$lhs `,` $rhs $mask attr-dict `:` type($lhs) `` custom<result>()"

    @classmethod
    def parse_result(cls, p: OpParser, state: OperationState) -> None:
        [source], count = state.types["lhs"], len(I32_ARRAY.decode(state.attrs["mask"]))
        if not isinstance(source, VectorType) or not count:
            raise state.error("needs vectors, and a mask that is not empty")
        state.types["result"] = [VectorType([count], source.element, source.scalable)]

    def print_result(self, p: OpPrinter) -> str:
        # mlir-opt ends this line with a blank.
        return " "

    def verify_signature(self) -> None:
        source, result = self.lhs.type, self.result.type
        if result.shape != (len(self.mask),) or result.element is not source.element:
            raise self.error("needs an element of its result for each entry of its mask")


class Reduction(Intrinsic, Pure):
    """Combines the elements of its last operand in order, after any first operand."""

    kind: ClassVar[str]
    """As `memref.atomic_rmw` names it."""
    result = Result(ANY_TYPE)

    def verify_signature(self) -> None:
        *start, vector = self.operand_types
        if any(type is not element_of(vector) for type in (*start, self.result.type)):
            raise self.error("needs scalars of the type of its vector's elements")


class _OfIntegers(Reduction):
    vector = Operand(VECTORS)


class _OfFloats(HasFastMath, _OfIntegers):
    syntax = CALL.format("$vector")


class _FromStart(HasFastMath, Reduction):
    start = Operand(FLOATS)
    vector = Operand(VECTORS)


class PredicatedReduction(Intrinsic, Pure):
    """Combines `start` with those of the first `count` elements whose bit of `mask` is set."""

    kind: ClassVar[str]
    start = Operand(ANY_TYPE)
    vector = Operand(VECTORS)
    mask = Operand(VECTORS, like="vector", via=bools_like)
    count = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="vector", via=element_of)

    def verify_signature(self) -> None:
        if self.start.type is not self.result.type:
            raise self.error("needs scalars of the type of its vector's elements")


_INTEGER_KINDS = """
    add:addi mul:muli and:andi or:ori xor:xori smax:maxs smin:mins umax:maxu umin:minu
"""
for _family, _prefix, _words in (
    (_OfIntegers, "vector", _INTEGER_KINDS),
    (_OfFloats, "vector", "fmax:maxnumf fmin:minnumf fmaximum:maximumf fminimum:minimumf"),
    (_FromStart, "vector", "fadd:addf fmul:mulf"),
    (PredicatedReduction, "vp", f"{_INTEGER_KINDS} fadd:addf fmul:mulf fmax:maxnumf fmin:minnumf"),
):
    for _name, _kind in (word.split(":") for word in _words.split()):
        _doc = f"Combines the elements of a vector by `{_kind}`."
        _members = {"__doc__": _doc, "__module__": __name__, "kind": _kind}
        type(_name.title(), (_family,), _members, name=f"llvm.intr.{_prefix}.reduce.{_name}")


class MaskedAccess(Intrinsic):
    """Touches only the elements whose bit of `mask` is set."""

    address: ClassVar[Operand[Type]]
    mask: ClassVar[Operand[VectorType]]

    def verify_signature(self) -> None:
        others = [v for v in (*self.operands, *self.results) if v not in (self.address, self.mask)]
        if any(bools_like(value.type) is not self.mask.type for value in others):
            raise self.error("needs an i1 in its mask for each element")
        addresses = self.address.type
        wanted = self.mask.type if isinstance(self, Gather | Scatter) else I1
        if bools_like(addresses) is not wanted:
            raise self.error(f"cannot have {addresses} as its address")


class MaskedRead(MaskedAccess):
    address = Operand(POINTERS)
    mask = Operand(VECTORS)
    pass_thru = OptionalOperand(VECTORS)
    result = Result(VECTORS)

    def verify_signature(self) -> None:
        if self.pass_thru and self.pass_thru.type is not self.result.type:
            raise self.error("needs 'pass_thru' to have the type of its result")


class MaskedWrite(MaskedAccess):
    value = Operand(VECTORS)
    address = Operand(POINTERS)
    mask = Operand(VECTORS)


class _AlignedRead(MaskedRead):
    alignment = Attr(integer(I32))

    syntax = """
        $address `,` $mask (`,` $pass_thru^)? attr-dict `:` functional-type(operands, results)
    """


class _AlignedWrite(MaskedWrite):
    alignment = Attr(integer(I32))

    syntax = """
        $value `,` $address `,` $mask attr-dict
        `:` type($value) `,` type($mask) `into` type($address)
    """


class MaskedLoad(_AlignedRead, name="llvm.intr.masked.load"):
    """The vector at `address`, with `pass_thru` where `mask` is clear."""


class Gather(_AlignedRead, name="llvm.intr.masked.gather"):
    """An element from each address, with `pass_thru` where `mask` is clear."""


class ExpandLoad(MaskedRead, name="llvm.intr.masked.expandload"):
    """Adjacent elements from `address` where `mask` is set, and `pass_thru` elsewhere."""

    arg_attrs = OptionalAttr(ANY_ATTR)


class MaskedStore(_AlignedWrite, name="llvm.intr.masked.store"):
    """Writes a vector to `address`, where `mask` is set."""


class Scatter(_AlignedWrite, name="llvm.intr.masked.scatter"):
    """Writes an element to each address, where `mask` is set."""


class CompressStore(MaskedWrite, name="llvm.intr.masked.compressstore"):
    """Writes the elements where `mask` is set to adjacent places from `address`."""

    arg_attrs = OptionalAttr(ANY_ATTR)
