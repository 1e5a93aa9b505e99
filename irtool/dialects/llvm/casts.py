"""Conversions between types."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.llvm.families import (
    FLOATS,
    INTEGERS,
    OVERFLOW_SYNTAX,
    POINTERS,
    HasOverflow,
    LikeArith,
)
from irtool.dialects.llvm.types import Byte, address_space
from irtool.dialects.scalars import Scalars
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Flag, Operand, Result
from irtool.ir.traits import Pure, shapes_compatible
from irtool.ir.types import FloatType, IntegerType, Type, bit_width, element_of
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable

_TAIL = "attr-dict `:` type($source) `to` type($result)"


class Cast(Pure):
    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    growth: ClassVar[str | None] = None
    """How the result's width must compare with the source's."""

    syntax = f"$source {_TAIL}"

    def verify_signature(self) -> None:
        old, new = self.source.type, self.result.type
        if isinstance(old, IntegerType | FloatType) and isinstance(new, IntegerType | FloatType):
            found = "wider" if new.width > old.width else "narrower"
            if self.growth not in (None, "equally wide" if new.width == old.width else found):
                raise self.error(f"needs its result to be {self.growth}, but casts {old} to {new}")


class _FromUnsigned(Cast, LikeArith):
    """Gives poison under `nneg` if the top bit is set."""

    nneg = Flag(key="nonNeg")

    syntax = f"(`nneg` $nneg^)? $source {_TAIL}"

    def compute(self, b: Scalars, *operands: Value) -> Value:
        result = super().compute(b, *operands)
        if not self.nneg:
            return result
        return b.poison_unless(b.cmpi(operands[0], 0, predicate="sge"), result)


class Trunc(HasOverflow, Cast, LikeArith, name="llvm.trunc"):
    """Keeps the low bits."""

    primitive = "trunci"
    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "narrower"

    syntax = f"$source {OVERFLOW_SYNTAX} {_TAIL}"


class ZExt(_FromUnsigned, name="llvm.zext"):
    """Widens with zeros."""

    primitive = "extui"
    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "wider"


class SExt(Cast, LikeArith, name="llvm.sext"):
    """Widens with the sign."""

    primitive = "extsi"
    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "wider"


class FPTrunc(Cast, LikeArith, name="llvm.fptrunc"):
    """Rounds to a narrower float."""

    primitive = "truncf"
    source = Operand(FLOATS)
    result = Result(FLOATS)
    growth = "narrower"


class FPExt(Cast, LikeArith, name="llvm.fpext"):
    """The same number as a wider float."""

    primitive = "extf"
    source = Operand(FLOATS)
    result = Result(FLOATS)
    growth = "wider"


class SIToFP(Cast, LikeArith, name="llvm.sitofp"):
    """Rounds a signed integer to a float."""

    primitive = "sitofp"
    source = Operand(INTEGERS)
    result = Result(FLOATS)


class UIToFP(_FromUnsigned, name="llvm.uitofp"):
    """Rounds an unsigned integer to a float."""

    primitive = "uitofp"
    source = Operand(INTEGERS)
    result = Result(FLOATS)


class FPToSI(Cast, LikeArith, name="llvm.fptosi"):
    """Rounds toward zero, to a signed integer; poison if that does not fit."""

    primitive = "fptosi"
    source = Operand(FLOATS)
    result = Result(INTEGERS)


class FPToUI(Cast, LikeArith, name="llvm.fptoui"):
    """Rounds toward zero, to an unsigned integer; poison if that does not fit."""

    primitive = "fptoui"
    source = Operand(FLOATS)
    result = Result(INTEGERS)


class PtrToInt(Cast, name="llvm.ptrtoint"):
    """The address as a number."""

    source = Operand(POINTERS)
    result = Result(INTEGERS)


class IntToPtr(Cast, name="llvm.inttoptr"):
    """The number as an address."""

    source = Operand(INTEGERS)
    result = Result(POINTERS)


class AddrSpaceCast(Cast, name="llvm.addrspacecast"):
    """A pointer to the same place, in another address space."""

    source = Operand(POINTERS)
    result = Result(POINTERS)


def _is_arithmetic(type: Type) -> bool:
    return isinstance(type, FloatType) or (isinstance(type, IntegerType) and not type.sign)


class Bitcast(Cast, Decomposable, name="llvm.bitcast"):
    """The same bits as another type."""

    growth = "equally wide"

    def decompose(self, build: Builder, source: Value) -> Value | None:
        """It is not elementwise, since it may regroup the bits of a vector."""
        types = source.type, self.result.type
        old, new = map(element_of, types)
        if not (_is_arithmetic(old) and _is_arithmetic(new) and shapes_compatible(*types)):
            return None
        if bit_width(old) != bit_width(new):
            return None
        return build.create("arith.bitcast", source, types=self.result_types).results[0]

    def verify_signature(self) -> None:
        old, new = element_of(self.source.type), element_of(self.result.type)
        has_bytes = isinstance(old, Byte) or isinstance(new, Byte)  # Those may hold a pointer.
        if not has_bytes and address_space(old) != address_space(new):
            raise self.error("can cast a pointer only to and from one of the same address space")
