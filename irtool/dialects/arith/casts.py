"""Conversions of each element to another type."""

from __future__ import annotations

from irtool.dialects.arith.families import FASTMATH, FLOAT_LIKE, HasOverflow
from irtool.ir.constraints import ANY_FLOAT, SIGNLESS, SIGNLESS_OR_INDEX, Constraint, elementwise
from irtool.ir.fields import Flag, Operand, OptionalAttr, Result
from irtool.ir.kinds import enum_of, numbered
from irtool.ir.traits import Elementwise, Pure, shapes_compatible
from irtool.ir.types import I32, INDEX, MemRefType, TensorType, Type, bit_width, element_of

ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")
ROUNDING_MODE = numbered(ROUNDING_MODES, I32)


def _also_in_memrefs(scalar: Constraint[Type]) -> Constraint[Type]:
    like = elementwise(scalar)
    return Constraint(
        f"{scalar.summary}, or a vector, tensor or ranked memref of such",
        lambda type: like.accepts(type.element if isinstance(type, MemRefType) else type),
    )


_SIZED_INT_LIKE = elementwise(SIGNLESS)
_INTS = _also_in_memrefs(SIGNLESS_OR_INDEX)
_BITS = _also_in_memrefs(SIGNLESS | ANY_FLOAT)


class Cast(Elementwise, Pure):
    """The types here are those of a cast between floats; other casts override them."""

    source = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @property
    def source_element(self) -> Type:
        return element_of(self.source.type)

    @property
    def result_element(self) -> Type:
        return element_of(self.result.type)

    @property
    def added_bits(self) -> int:
        return bit_width(self.result_element) - bit_width(self.source_element)

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if not shapes_compatible(source, result) or (
            isinstance(source, TensorType) and source.with_element(self.result_element) != result
        ):
            raise self.error(f"may change only the element type, but casts {source} to {result}")


class Widening(Cast):
    def verify_signature(self) -> None:
        if self.added_bits <= 0:
            raise self.error(f"needs a result type that is wider than {self.source_element}")


class Narrowing(Cast):
    def verify_signature(self) -> None:
        if self.added_bits >= 0:
            raise self.error(f"needs a result type that is narrower than {self.source_element}")


class IntToInt(Cast):
    source = Operand(_SIZED_INT_LIKE)
    result = Result(_SIZED_INT_LIKE)


class IntToFloat(Cast):
    source = Operand(_SIZED_INT_LIKE)


class FloatToInt(Cast):
    result = Result(_SIZED_INT_LIKE)


class IndexConversion(Cast):
    source = Operand(_INTS)
    result = Result(_INTS)

    def verify_signature(self) -> None:
        if (self.source_element is INDEX) == (self.result_element is INDEX):
            raise self.error("needs index on one side and an integer type on the other")


class FloatWidening(Widening):
    fastmath = OptionalAttr(enum_of(FASTMATH))


class RoundingCast(Cast):
    rounding_mode = OptionalAttr(ROUNDING_MODE, key="roundingmode")
    fastmath = OptionalAttr(enum_of(FASTMATH))

    syntax = """
        $source ($rounding_mode^)? angled(`fastmath`, $fastmath) attr-dict
        `:` type($source) `to` type($result)
    """


class FromUnsigned(Cast):
    """With `nneg`, gives poison for a source whose highest bit is set."""

    nneg = Flag(key="nonNeg")

    syntax = "$source (`nneg` $nneg^)? attr-dict `:` type($source) `to` type($result)"


class ExtSI(IntToInt, Widening, name="arith.extsi"):
    """Widens an integer with copies of its sign bit."""


class ExtUI(FromUnsigned, IntToInt, Widening, name="arith.extui"):
    """Widens an integer with zeros."""


class TruncI(HasOverflow, IntToInt, Narrowing, name="arith.trunci"):
    """Keeps the low bits of an integer."""

    syntax = """
        $source angled(`overflow`, $overflow_flags) attr-dict `:` type($source) `to` type($result)
    """


class ExtF(FloatWidening, name="arith.extf"):
    """Converts a float to a wider type."""

    syntax = "$source angled(`fastmath`, $fastmath) attr-dict `:` type($source) `to` type($result)"


class TruncF(RoundingCast, Narrowing, name="arith.truncf"):
    """Rounds a float to a narrower type: to the nearest, unless `rounding_mode` says otherwise."""


class ConvertF(RoundingCast, name="arith.convertf"):
    """Rounds a float to another type of the same width, in the way that `arith.truncf` does."""

    def verify_signature(self) -> None:
        if self.added_bits or self.source_element is self.result_element:
            raise self.error(f"needs another result type that is as wide as {self.source_element}")


class ScalingExtF(FloatWidening, name="arith.scaling_extf"):
    """Widens a float, and multiplies it by the power of two in `scale`."""

    scale = Operand(FLOAT_LIKE)

    syntax = """
        $source `,` $scale angled(`fastmath`, $fastmath) attr-dict
        `:` type($source) `,` type($scale) `to` type($result)
    """


class ScalingTruncF(RoundingCast, Narrowing, name="arith.scaling_truncf"):
    """Divides a float by the power of two in `scale`, and rounds it to a narrower type."""

    scale = Operand(FLOAT_LIKE)

    syntax = """
        $source `,` $scale ($rounding_mode^)? angled(`fastmath`, $fastmath) attr-dict
        `:` type($source) `,` type($scale) `to` type($result)
    """


class SIToFP(IntToFloat, name="arith.sitofp"):
    """The float nearest to a signed integer."""


class UIToFP(FromUnsigned, IntToFloat, name="arith.uitofp"):
    """The float nearest to an unsigned integer."""


class FPToSI(FloatToInt, name="arith.fptosi"):
    """Rounds a float toward zero, to a signed integer; poison if that does not fit."""


class FPToUI(FloatToInt, name="arith.fptoui"):
    """Rounds a float toward zero, to an unsigned integer; poison if that does not fit."""


class IndexCast(IndexConversion, name="arith.index_cast"):
    """Converts to or from index, by cutting bits off or copying the sign bit."""


class IndexCastUI(FromUnsigned, IndexConversion, name="arith.index_castui"):
    """Converts to or from index, by cutting bits off or adding zeros."""


class Bitcast(Cast, name="arith.bitcast"):
    """Reads the same bits as another type."""

    source = Operand(_BITS)
    result = Result(_BITS)

    def verify_signature(self) -> None:
        if self.added_bits:
            raise self.error(f"needs a result type that is as wide as {self.source_element}")
