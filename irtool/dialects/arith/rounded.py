"""Arithmetic on floats that names its rounding mode. The laws of the plain ops do not hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar

from irtool.dialects.arith.casts import ROUNDING_MODE
from irtool.dialects.arith.families import FLOAT_LIKE, HasFastMath
from irtool.dialects.arith.floats import AddF, DivF, MulF, SubF
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation
from irtool.ir.fields import Operand, OptionalAttr, Result
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import Type
from irtool.ir.variants import Variant


class Rounded(Variant, HasFastMath, Elementwise, Pure):
    """Computes what the op `plain` does, but rounds the exact result by `rounding_mode`."""

    rounding_mode = OptionalAttr(ROUNDING_MODE, key="roundingmode")

    plain: ClassVar[type[Operation]]

    @classmethod
    def applies(cls, attrs: Mapping[str, Attribute], types: Iterable[Type]) -> bool:
        return "roundingmode" in attrs


class _Binary(Rounded):
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, like="lhs")
    result = Result(FLOAT_LIKE, like="lhs")

    syntax = """
        $lhs `,` $rhs ($rounding_mode^)? angled(`fastmath`, $fastmath) attr-dict `:` type($lhs)
    """


class RoundedAddF(_Binary, of=AddF):
    plain = AddF


class RoundedSubF(_Binary, of=SubF):
    plain = SubF


class RoundedMulF(_Binary, of=MulF):
    plain = MulF


class RoundedDivF(_Binary, of=DivF):
    plain = DivF
