"""Arithmetic, comparisons and selection."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.llvm.families import (
    FLOATS,
    INTEGERS,
    OVERFLOW_SYNTAX,
    POINTERS,
    HasFastMath,
    HasOverflow,
    LikeArith,
    bools_like,
)
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Flag, Operand, Result
from irtool.ir.kinds import numbered
from irtool.ir.traits import Pure
from irtool.ir.types import I1
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_INT_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_PREDICATES = (
    *("_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true"),
)
_TAIL = "attr-dict `:` type($lhs)"


class IntBinary(LikeArith):
    lhs = Operand(INTEGERS)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs")

    syntax = f"$lhs `,` $rhs {_TAIL}"


class _Wrapping(HasOverflow, IntBinary, Pure):
    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} {_TAIL}"


class _MayBeExact(IntBinary):
    """Gives poison under `exact` if there is a remainder."""

    exact = Flag(key="isExact")

    syntax = f"(`exact` $exact^)? $lhs `,` $rhs {_TAIL}"

    def arith_fields(self) -> dict[str, object]:
        return {"exact": self.exact}


class FloatBinary(HasFastMath, LikeArith, Pure):
    lhs = Operand(FLOATS)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs")

    syntax = f"$lhs `,` $rhs {_TAIL}"


class Add(_Wrapping, name="llvm.add"):
    """The sum."""

    primitive = "addi"


class Sub(_Wrapping, name="llvm.sub"):
    """The difference."""

    primitive = "subi"


class Mul(_Wrapping, name="llvm.mul"):
    """The product."""

    primitive = "muli"


class Shl(_Wrapping, name="llvm.shl"):
    """Shifts left; poison from the width on."""

    primitive = "shli"


class SDiv(_MayBeExact, name="llvm.sdiv"):
    """The signed quotient, rounded toward zero."""

    primitive = "divsi"


class UDiv(_MayBeExact, name="llvm.udiv"):
    """The unsigned quotient."""

    primitive = "divui"


class AShr(_MayBeExact, Pure, name="llvm.ashr"):
    """Shifts right, repeating the sign."""

    primitive = "shrsi"


class LShr(_MayBeExact, Pure, name="llvm.lshr"):
    """Shifts right, filling with zeros."""

    primitive = "shrui"


class SRem(IntBinary, name="llvm.srem"):
    """The remainder, with the sign of `lhs`."""

    primitive = "remsi"


class URem(IntBinary, name="llvm.urem"):
    """The unsigned remainder."""

    primitive = "remui"


class And(IntBinary, Pure, name="llvm.and"):
    """The bits set in both."""

    primitive = "andi"


class XOr(IntBinary, Pure, name="llvm.xor"):
    """The bits set in just one."""

    primitive = "xori"


class Or(IntBinary, Pure, name="llvm.or"):
    """The bits set in either; poison under `disjoint` if one is set in both."""

    primitive = "ori"
    disjoint = Flag(key="isDisjoint")

    syntax = f"(`disjoint` $disjoint^)? $lhs `,` $rhs {_TAIL}"

    def compute(self, b: Scalars, *operands: Value) -> Value:
        union = super().compute(b, *operands)
        if not self.disjoint:
            return union
        return b.poison_unless(b.compare("eq", b.andi(*operands), 0), union)


class FAdd(FloatBinary, name="llvm.fadd"):
    """The sum."""

    primitive = "addf"


class FSub(FloatBinary, name="llvm.fsub"):
    """The difference."""

    primitive = "subf"


class FMul(FloatBinary, name="llvm.fmul"):
    """The product."""

    primitive = "mulf"


class FDiv(FloatBinary, name="llvm.fdiv"):
    """The quotient."""

    primitive = "divf"


class FRem(FloatBinary, name="llvm.frem"):
    """The remainder, with the sign of `lhs`."""

    primitive = "remf"


class FNeg(HasFastMath, LikeArith, Pure, name="llvm.fneg"):
    """Flips the sign."""

    primitive = "negf"
    operand = Operand(FLOATS)
    result = Result(ANY_TYPE, like="operand")

    syntax = "$operand attr-dict `:` type($operand)"


class Comparison(LikeArith, Pure):
    predicate: ClassVar[Attr[str]]
    lhs = Operand(ANY_TYPE)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs", via=bools_like)

    syntax = f"custom<predicate>($predicate) $lhs `,` $rhs {_TAIL}"

    @classmethod
    def parse_predicate(cls, p: OpParser, state: OperationState) -> None:
        kind = vars(cls)["predicate"].kind
        state.attrs["predicate"] = kind.encode(p.keyword(kind.keywords))

    def print_predicate(self, p: OpPrinter) -> str:
        return f'"{self.predicate}"'

    def arith_fields(self) -> dict[str, object]:
        return {"predicate": self.predicate.removeprefix("_")}


class ICmp(Comparison, name="llvm.icmp"):
    """Compares integers or addresses."""

    primitive = "cmpi"
    predicate = Attr(numbered(_INT_PREDICATES))
    lhs = Operand(INTEGERS | POINTERS)


class FCmp(HasFastMath, Comparison, name="llvm.fcmp"):
    """Compares floats. A NaN gives false if `predicate` starts with o, and true if with u."""

    primitive = "cmpf"
    predicate = Attr(numbered(_FLOAT_PREDICATES))
    lhs = Operand(FLOATS)


class Select(HasFastMath, HasScalarBody, Pure, name="llvm.select"):
    """`true_value` if `condition` holds, and else `false_value`."""

    condition = Operand(INTEGERS)
    true_value = Operand(ANY_TYPE)
    false_value = Operand(ANY_TYPE, like="true_value")
    result = Result(ANY_TYPE, like="true_value")

    syntax = """
        $condition `,` $true_value `,` $false_value attr-dict
        `:` type($condition) `,` type($true_value)
    """

    def compute(self, b: Scalars, condition: Value, if_true: Value, if_false: Value) -> Value:
        if self.fastmath.cases & {"nnan", "ninf", "nsz"}:
            b.refuse("has fastmath flags that 'arith.select' cannot carry")
        return b.select(condition, if_true, if_false)

    def verify_signature(self) -> None:
        if self.condition.type not in (I1, bools_like(self.result.type)):
            raise self.error("needs an i1, or one for each element, as its condition")
