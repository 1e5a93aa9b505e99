"""The types and flags that several of the dialect's ops share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import ClassVar

from irtool.dialects.llvm.types import address_space
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import Enumeration
from irtool.ir.constraints import Constraint
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr
from irtool.ir.kinds import Kind, enum_of, integer
from irtool.ir.types import (
    I1,
    I32,
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    Type,
    VectorType,
)
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_FLAGS = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
FASTMATH = Enumeration("llvm.fastmath", _FLAGS, flags=True, separator=", ", groups={"fast": _FLAGS})


def _scalars(summary: str, accepts: Callable[[Type], bool]) -> Constraint[Type]:
    def fits(type: Type) -> bool:
        scalar = type.element if isinstance(type, VectorType) else type
        # Which other dialect types an op takes is not known, so they get the benefit of the doubt.
        is_unknown = isinstance(scalar, OpaqueType | DialectType) and address_space(scalar) is None
        return is_unknown or accepts(scalar)

    return Constraint(summary, fits)


INTEGERS = _scalars("an integer", lambda type: isinstance(type, IntegerType))
FLOATS = _scalars("a float", lambda type: isinstance(type, FloatType))
POINTERS = _scalars("a pointer", lambda type: address_space(type) is not None)


def bools_like(type: Type) -> Type:
    return type.with_element(I1) if isinstance(type, VectorType) else I1


def flag_set(words: Mapping[str, int]) -> Kind[tuple[str, ...]]:
    """Flags that are stored as the bits of an i32. A word that implies others comes first."""
    number = integer(I32, minimum=0)

    def spell(bits: int) -> tuple[str, ...]:
        found = []
        for word, mask in words.items():
            if bits & mask == mask:
                found.append(word)
                bits &= ~mask
        return tuple(found)

    def bits_of(flags: tuple[str, ...]) -> int:
        bits = 0
        for word in flags:
            bits |= words[word]
        return bits

    return Kind(
        f"a set of the flags {', '.join(words)}",
        lambda attr: number.accepts(attr) and bits_of(spell(n := number.decode(attr))) == n,
        lambda attr: spell(attr.value),
        lambda flags: number.encode(bits_of(flags)),
        keywords=tuple(words),
    )


_OVERFLOW = flag_set({"nsw": 1, "nuw": 2})
OVERFLOW_SYNTAX = "`` custom<overflow>($overflow_flags)"


class LikeArith(HasScalarBody):
    """Means what the arith op `primitive` does, with the same flags."""

    primitive: ClassVar[str]

    def compute(self, b: Scalars, *operands: Value) -> Value:
        fields = self.arith_fields()
        if isinstance(self, HasOverflow):
            from irtool.dialects.arith import OVERFLOW

            fields["overflow_flags"] = OVERFLOW(*self.overflow_flags)
        if isinstance(self, HasFastMath):
            from irtool.dialects.arith import FASTMATH as ARITH_FASTMATH

            fields["fastmath"] = ARITH_FASTMATH(*self.fastmath.cases)
        return b.results(self.primitive, *operands, to=b.result_types[0], **fields)[0]

    def arith_fields(self) -> dict[str, object]:
        return {}


class HasFastMath(Operation):
    fastmath = Attr(enum_of(FASTMATH), key="fastmathFlags", default=FASTMATH())


class HasOverflow(Operation):
    """Gives poison on signed wrapping under `nsw`, and on unsigned wrapping under `nuw`."""

    overflow_flags = Attr(_OVERFLOW, key="overflowFlags", default=())

    @classmethod
    def parse_overflow(cls, p: OpParser, state: OperationState) -> None:
        if (body := p.angled("overflow")) is not None:
            flags = tuple({word.strip() for word in body.split(",")} - {"none"})
            if not set(flags) <= set(_OVERFLOW.keywords):
                raise state.error("has an unknown overflow flag")
            state.add_attrs({"overflowFlags": _OVERFLOW.encode(flags)})

    def print_overflow(self, p: OpPrinter) -> str:
        return f" overflow<{', '.join(self.overflow_flags)}>" if self.overflow_flags else ""
