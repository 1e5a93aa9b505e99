"""Ops that work on each element by itself."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irtool.dialects.arith.families import FASTMATH, FLOAT_LIKE, INT_LIKE
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.dialects.tt.tiles import UNARY_SYNTAX
from irtool.ir.attributes import UNIT
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.kinds import BOOL, STRING, Kind, integer, numbered
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import F32, F64, I32, FloatType, bit_width
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_TRUE = Kind("true", lambda attr: attr is BOOL.encode(True), BOOL.decode, BOOL.encode)
_APPROXIMATE_PTX = re.compile(r"\s*(\w+)\.approx\.f32\s+\$0\s*,\s*\$1\s*;\s*")
_PTX_FUNCTIONS = {"ex2": "exp2", "lg2": "log2", "sin": "sin", "cos": "cos", "tanh": "tanh"}


class _Reinterpretation(Elementwise, Pure):
    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX


class Bitcast(_Reinterpretation, name="tt.bitcast"):
    """The bits of each element, read as another type."""


class IntToPtr(_Reinterpretation, name="tt.int_to_ptr"):
    """The pointer to each address."""


class PtrToInt(_Reinterpretation, name="tt.ptr_to_int"):
    """The address that each pointer holds."""


class FpToFp(HasScalarBody, Pure, name="tt.fp_to_fp"):
    """Converts between float types. An 8-bit result saturates at its largest finite value."""

    source = Operand(FLOAT_LIKE)
    rounding = OptionalAttr(numbered(("rtz", "rtne"), I32))
    result = Result(FLOAT_LIKE)

    syntax = """
        $source attr-dict (`,` `rounding` `=` $rounding^)? `:` type($source) `->` type($result)
    """
    older_syntax = (UNARY_SYNTAX.replace("attr-dict", "`,` `rounding` `=` $rounding attr-dict"),)

    def compute(self, b: Scalars, x: Value) -> Value:
        (target,) = b.result_types
        assert isinstance(target, FloatType)
        if x.type is target:
            return x
        wide = b.convert(x, F64 if F64 in (x.type, target) else F32)
        if bit_width(wide.type) <= target.width:
            return wide
        if target.width <= 8:
            largest = target.format.decode(target.format.largest)
            wide = b.max(b.min(wide, largest), -largest)
        mode = "toward_zero" if self.rounding == "rtz" else None
        return b.truncf(wide, to=target, rounding_mode=mode)


class ClampF(HasScalarBody, Pure, name="tt.clampf"):
    """`source`, kept between `min` and `max`. A NaN stays only with `propagateNan = all`."""

    source = Operand(FLOAT_LIKE, like="result")
    min = Operand(FLOAT_LIKE, like="result")
    max = Operand(FLOAT_LIKE, like="result")
    propagate_nan = Attr(numbered({"none": 0, "all": 0xFFFF}, I32), key="propagateNan")
    result = Result(FLOAT_LIKE, like="source")

    syntax = """
        $source `,` $min `,` $max `,` `propagateNan` `=` $propagate_nan attr-dict `:` type($result)
    """

    def compute(self, b: Scalars, x: Value, low: Value, high: Value) -> Value:
        if self.propagate_nan == "all":
            return b.min(b.max(x, low), high)
        return b.minnumf(b.maxnumf(x, low), high)


class PreciseSqrt(HasScalarBody, Pure, name="tt.precise_sqrt"):
    """The square root, rounded to nearest. In a kernel, a `math.sqrt` on f32 is approximate."""

    source = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE, like="source")

    syntax = "$source attr-dict `:` type($source)"

    def compute(self, b: Scalars, x: Value) -> Value:
        return b.convert(b.sqrt(b.convert(x, F64)), x.type)


class _Division(HasScalarBody, Pure):
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, like="lhs")
    result = Result(FLOAT_LIKE, like="lhs")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class PreciseDivF(_Division, name="tt.precise_divf"):
    """The quotient, rounded to nearest. In a kernel, an `arith.divf` on f32 may be 2 ulp off."""

    def compute(self, b: Scalars, x: Value, y: Value) -> Value:
        # Only a quotient of doubles is exact everywhere, and rounding that again does no harm.
        return b.convert(b.divf(b.convert(x, F64), b.convert(y, F64)), x.type)


class ApproxDivF(_Division, name="tt.approx_divf"):
    """The quotient, a few ulp off. Near the ends of the range of f32 it may be anything."""

    def compute(self, b: Scalars, x: Value, y: Value) -> Value:
        return b.divf(x, y, fastmath=FASTMATH("afn"))


class MulhiUI(HasScalarBody, Pure, name="tt.mulhiui"):
    """The upper half of the product of two unsigned integers."""

    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    result = Result(INT_LIKE, like="lhs")

    syntax = _Division.syntax

    def compute(self, b: Scalars, x: Value, y: Value) -> Value:
        return b.results("mului_extended", x, y)[1]


class ExternElementwise(HasScalarBody, Pure, name="tt.extern_elementwise"):
    """Calls the function `symbol` of libdevice or of AMD's OCML. One with effects stays foreign."""

    sources = Operands(ANY_TYPE)
    libname = OptionalAttr(STRING)
    libpath = OptionalAttr(STRING)
    symbol = Attr(STRING)
    pure = Attr(_TRUE)
    result = Result(ANY_TYPE)

    syntax = "$sources attr-dict `` custom<purity>() `:` functional-type(operands, results)"

    @classmethod
    def parse_purity(cls, p: OpParser, state: OperationState) -> None:
        if not _TRUE.accepts(state.attrs.get("pure", UNIT)):
            raise state.error("may have effects")

    def print_purity(self, p: OpPrinter) -> str:
        return ""

    def compute(self, b: Scalars, *elements: Value) -> Value:
        from irtool.dialects.tt.libdevice import call

        return call(b, self.symbol, elements)


class InlineAsm(Decomposable, ComputesEffects, name="tt.elementwise_inline_asm"):
    """Runs assembly on the elements. Only one instruction such as `tanh.approx.f32` can run."""

    asm_string = Attr(STRING)
    constraints = OptionalAttr(STRING)
    pure = OptionalAttr(BOOL)
    packed_element = OptionalAttr(integer(I32))
    sources = Operands(ANY_TYPE)
    returned = Results(ANY_TYPE)

    syntax = "$asm_string attr-dict ($sources^ `:` type($sources))? `->` type($returned)"

    def own_effects(self) -> Sequence[Effect] | None:
        return () if self.pure else None

    def decompose(self, build: Builder, *sources: Value) -> Value | None:
        found = _APPROXIMATE_PTX.fullmatch(self.asm_string)
        is_unary = len(sources) == 1 and self.operand_types == self.result_types
        if not (found and found[1] in _PTX_FUNCTIONS and is_unary and self.packed_element == 1):
            return None
        call = ExternElementwise.build(
            sources=sources,
            symbol=f"__nv_fast_{_PTX_FUNCTIONS[found[1]]}f",
            pure=True,
            result=sources[0].type,
        )
        return build.insert(call).result
