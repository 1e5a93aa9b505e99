"""Conversions between types."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.llvm.families import FLOATS, INTEGERS, OVERFLOW_SYNTAX, POINTERS, HasOverflow
from irtool.dialects.llvm.types import address_space
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Flag, Operand, Result
from irtool.ir.traits import Pure
from irtool.ir.types import FloatType, IntegerType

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


class _FromUnsigned(Cast):
    """Gives poison under `nneg` if the top bit is set."""

    nneg = Flag(key="nonNeg")

    syntax = f"(`nneg` $nneg^)? $source {_TAIL}"


class Trunc(HasOverflow, Cast, name="llvm.trunc"):
    """Keeps the low bits."""

    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "narrower"

    syntax = f"$source {OVERFLOW_SYNTAX} {_TAIL}"


class ZExt(_FromUnsigned, name="llvm.zext"):
    """Widens with zeros."""

    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "wider"


class SExt(Cast, name="llvm.sext"):
    """Widens with the sign."""

    source = Operand(INTEGERS)
    result = Result(INTEGERS)
    growth = "wider"


class FPTrunc(Cast, name="llvm.fptrunc"):
    """Rounds to a narrower float."""

    source = Operand(FLOATS)
    result = Result(FLOATS)
    growth = "narrower"


class FPExt(Cast, name="llvm.fpext"):
    """The same number as a wider float."""

    source = Operand(FLOATS)
    result = Result(FLOATS)
    growth = "wider"


class SIToFP(Cast, name="llvm.sitofp"):
    """Rounds a signed integer to a float."""

    source = Operand(INTEGERS)
    result = Result(FLOATS)


class UIToFP(_FromUnsigned, name="llvm.uitofp"):
    """Rounds an unsigned integer to a float."""

    source = Operand(INTEGERS)
    result = Result(FLOATS)


class FPToSI(Cast, name="llvm.fptosi"):
    """Rounds toward zero, to a signed integer; poison if that does not fit."""

    source = Operand(FLOATS)
    result = Result(INTEGERS)


class FPToUI(Cast, name="llvm.fptoui"):
    """Rounds toward zero, to an unsigned integer; poison if that does not fit."""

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


class Bitcast(Cast, name="llvm.bitcast"):
    """The same bits as another type."""

    growth = "equally wide"

    def verify_signature(self) -> None:
        if address_space(self.source.type) != address_space(self.result.type):
            raise self.error("can cast a pointer only to and from one of the same address space")
