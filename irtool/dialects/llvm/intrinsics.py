"""The ops that stand for calls of LLVM's intrinsic functions."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.llvm.families import (
    FLOATS,
    INTEGERS,
    POINTERS,
    HasFastMath,
    LikeArith,
    bools_like,
)
from irtool.dialects.llvm.types import Struct
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import IntegerAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import BOOL, I32_ARRAY, STRING, array_of, integer
from irtool.ir.traits import Pure
from irtool.ir.types import I1, I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

CALL = "`(` {} `)` attr-dict `:` functional-type(operands, results)"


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

    syntax = CALL.format("$operand")


class _OnIntegers(Intrinsic, LikeArith, Pure):
    lhs = Operand(INTEGERS)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs")

    syntax = CALL.format("$lhs `,` $rhs")


class _OnFloats(HasFastMath, _OnIntegers):
    lhs = Operand(FLOATS)


class _OnThreeFloats(HasFastMath, Intrinsic, LikeArith, Pure):
    a = Operand(FLOATS)
    b = Operand(ANY_TYPE, like="a")
    c = Operand(ANY_TYPE, like="a")
    result = Result(ANY_TYPE, like="a")

    syntax = CALL.format("$a `,` $b `,` $c")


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
    syntax = CALL.format("$operand")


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


class FMulAdd(_OnThreeFloats, name="llvm.intr.fmuladd"):
    """`a * b + c`, rounded once or twice. irtool rounds once, as for `vector.fma`."""

    primitive = "fma"


class PowI(HasFastMath, Intrinsic, Pure, name="llvm.intr.powi"):
    """`base` to the power of one integer."""

    base = Operand(FLOATS)
    power = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="base")

    syntax = CALL.format("$base `,` $power")


class Abs(_OnOne, name="llvm.intr.abs"):
    """The magnitude. That of the most negative number is itself, or poison."""

    primitive = "absi"
    is_int_min_poison = Attr(BOOL)

    @property
    def call_arguments(self) -> Sequence[Value | IntegerAttr]:
        return self.operand, _flag(self, "is_int_min_poison")

    def compute(self, b: Scalars, *operands: Value) -> Value:
        size = super().compute(b, *operands)
        if not self.is_int_min_poison:
            return size
        return b.poison_unless(b.cmpi(size, 0, predicate="sge"), size)


class IsFPClass(Intrinsic, Pure, name="llvm.intr.is.fpclass"):
    """Whether a float is of a class whose `bit` is set, from signalling NaNs up to +infinity."""

    operand = Operand(FLOATS)
    bit = Attr(integer(I32))
    result = Result(ANY_TYPE, like="operand", via=bools_like)

    @property
    def call_arguments(self) -> Sequence[Value | IntegerAttr]:
        return self.operand, _flag(self, "bit")


class SinCos(Intrinsic, Pure, name="llvm.intr.sincos"):
    """A struct of the sine and the cosine."""

    operand = Operand(FLOATS)
    result = Result(ANY_TYPE, like="operand", via=lambda type: Struct((type, type)))

    syntax = CALL.format("$operand")


class UAddWithOverflow(Intrinsic, Pure, name="llvm.intr.uadd.with.overflow"):
    """A struct of the sum and the carry."""

    lhs = Operand(INTEGERS)
    rhs = Operand(ANY_TYPE, like="lhs")
    result = Result(ANY_TYPE, like="lhs", via=lambda type: Struct((type, bools_like(type))))


class Assume(Operation, name="llvm.intr.assume"):
    """Undefined unless `condition` holds, and the pointer in any `alignment` has that alignment."""

    condition = Operand(I1)
    alignment = Operands(ANY_TYPE)
    op_bundle_sizes = Attr(I32_ARRAY)
    op_bundle_tags = OptionalAttr(array_of(STRING))

    syntax = """
        $condition `` custom<bundle>($op_bundle_sizes, $op_bundle_tags) attr-dict
        `:` type($condition)
    """

    @classmethod
    def parse_bundle(cls, p: OpParser, state: OperationState) -> None:
        state.attrs["op_bundle_sizes"] = I32_ARRAY.encode([2] * (has_bundle := p.accept("[")))
        if has_bundle:
            p.expect('"align"', "(")
            state.operands["alignment"] = p.operands()
            p.expect(":")
            state.types["alignment"] = p.types()
            p.expect(")", "]")
            state.attrs["op_bundle_tags"] = array_of(STRING).encode(["align"])

    def print_bundle(self, p: OpPrinter) -> str:
        return f' ["align"({p.values_and_types(self.alignment)})]' if self.alignment else ""

    def verify_signature(self) -> None:
        bundles = [*self.op_bundle_sizes], [*(self.op_bundle_tags or ())], len(self.alignment)
        if bundles not in (([], [], 0), ([2], ["align"], 2)):
            raise self.error("needs a pointer and an integer in one bundle 'align', or no bundle")
