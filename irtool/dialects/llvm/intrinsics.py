"""The ops that stand for calls of LLVM's intrinsic functions."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.llvm.families import FLOATS, INTEGERS, POINTERS, HasFastMath, LikeArith
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import IntegerAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import BOOL
from irtool.ir.traits import Pure

_CALL = "`(` {} `)` attr-dict `:` functional-type(operands, results)"


class Intrinsic(Operation):
    """`llvm.intr.NAME` calls `@llvm.NAME`. LLVM works out the suffixes for the types."""

    @property
    def call_arguments(self) -> Sequence[Value | IntegerAttr]:
        """The operands, and the attributes that LLVM IR passes as constants."""
        return self.operands


def _flag(op: Operation, key: str) -> IntegerAttr:
    attr = op.attrs[key]
    assert isinstance(attr, IntegerAttr)
    return attr


class _OnOne(Intrinsic, LikeArith, Pure):
    operand = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="operand")


class _OnFloat(HasFastMath, _OnOne):
    operand = Operand(FLOATS)

    syntax = _CALL.format("$operand")


class _OnIntegers(Intrinsic, LikeArith, Pure):
    lhs = Operand(INTEGERS)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs")

    syntax = _CALL.format("$lhs `,` $rhs")


class _OnFloats(HasFastMath, _OnIntegers):
    lhs = Operand(FLOATS)


class _OnThreeFloats(HasFastMath, Intrinsic, LikeArith, Pure):
    a = Operand(FLOATS)
    b = Operand(ANY_TYPE, like="a")
    c = Operand(ANY_TYPE, like="a")
    result = Result(ANY_TYPE, like="a")

    syntax = _CALL.format("$a `,` $b `,` $c")


class _CountsZeros(_OnOne):
    is_zero_poison = Attr(BOOL)

    @property
    def call_arguments(self) -> Sequence[Value | IntegerAttr]:
        return self.operand, _flag(self, "is_zero_poison")

    def compute(self, b: Scalars, *operands: Value) -> Value:
        count = super().compute(b, *operands)
        if not self.is_zero_poison:
            return count
        return b.poison_unless(b.compare("ne", operands[0], 0), count)


class _CountsOnes(_OnOne):
    syntax = _CALL.format("$operand")


_FAMILIES: dict[type[Intrinsic], str] = {
    _OnFloat: """
        fabs:absf sqrt ceil floor trunc round roundeven exp exp2 log log2 log10
        sin cos tan asin acos atan sinh cosh tanh
    """,
    _OnFloats: """
        copysign pow:powf atan2 maximum:maximumf minimum:minimumf maxnum:maxnumf minnum:minnumf
    """,
    _OnThreeFloats: "fma",
    _OnIntegers: "smax:maxsi smin:minsi umax:maxui umin:minui",
    _CountsZeros: "ctlz cttz",
    _CountsOnes: "ctpop",
}
"""Each intrinsic, and after a colon the op of arith or math that it means, if that differs."""


def _declare(base: type[Intrinsic], word: str) -> tuple[str, type[Intrinsic]]:
    name, primitive = word.partition(":")[0], word.rpartition(":")[2]
    members = {"__doc__": f"Means what `{primitive}` does.", "__module__": __name__}
    members["primitive"] = primitive
    return name, type(name.title(), (base,), members, name=f"llvm.intr.{name}")


ELEMENTWISE_INTRINSICS = dict(
    _declare(base, word) for base, words in _FAMILIES.items() for word in words.split()
)


class MemoryIntrinsic(Intrinsic):
    """Its operands are a pointer to write through, what to write, and a count of bytes."""

    volatile = Attr(BOOL, key="isVolatile")

    @property
    def call_arguments(self) -> Sequence[Value | IntegerAttr]:
        return *self.operands, _flag(self, "isVolatile")


class _Copies(MemoryIntrinsic):
    target = Operand(POINTERS)
    source = Operand(POINTERS)
    length = Operand(INTEGERS)


class MemCpy(_Copies, name="llvm.intr.memcpy"):
    """Copies `length` bytes between places that are the same or do not overlap."""


class MemMove(_Copies, name="llvm.intr.memmove"):
    """Copies `length` bytes between places that may overlap."""


class MemSet(MemoryIntrinsic, name="llvm.intr.memset"):
    """Sets `length` bytes to `byte`."""

    target = Operand(POINTERS)
    byte = Operand(INTEGERS)
    length = Operand(INTEGERS)


class StackSave(Intrinsic, name="llvm.intr.stacksave"):
    """A mark for `llvm.intr.stackrestore`."""

    result = Result(POINTERS)

    syntax = "attr-dict `:` type($result)"


class StackRestore(Intrinsic, name="llvm.intr.stackrestore"):
    """Frees what `llvm.alloca` has made since `mark`."""

    mark = Operand(POINTERS)

    syntax = "$mark attr-dict `:` type($mark)"
