"""The index dialect: arithmetic on `index`. Each op means what its namesake in arith does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.dialects.arith.comparisons import INT_PREDICATES
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import Attribute, Enumeration, IntegerAttr
from irtool.ir.constraints import ANY_INTEGER, exactly
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import BOOL, case_of, integer
from irtool.ir.traits import Commutative, ConstantLike, Pure
from irtool.ir.types import I1, INDEX, Type, bit_width
from irtool.rewrite.builder import Builder
from irtool.rewrite.constants import materializes_constants
from irtool.rewrite.decomposition import Decomposable

PREDICATE = Enumeration("index.cmp_predicate", INT_PREDICATES, angled=False)
_INTEGER_OR_INDEX = ANY_INTEGER | exactly("an index", INDEX)


class Binary(HasScalarBody):
    lhs = Operand(INDEX)
    rhs = Operand(INDEX)
    result = Result(INDEX)

    syntax = "$lhs `,` $rhs attr-dict"
    primitive: ClassVar[str]

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Sequence[Value]:
        return b.results(self.primitive, lhs, rhs)


class Add(Binary, Commutative, Pure, name="index.add"):
    """The sum, which wraps."""

    primitive = "addi"


class Sub(Binary, Pure, name="index.sub"):
    """The difference, which wraps."""

    primitive = "subi"


class Mul(Binary, Commutative, Pure, name="index.mul"):
    """The product, which wraps."""

    primitive = "muli"


class DivS(Binary, name="index.divs"):
    """The signed quotient, rounded towards zero."""

    primitive = "divsi"


class DivU(Binary, name="index.divu"):
    """The unsigned quotient, rounded down."""

    primitive = "divui"


class CeilDivS(Binary, name="index.ceildivs"):
    """The signed quotient, rounded up."""

    primitive = "ceildivsi"


class CeilDivU(Binary, name="index.ceildivu"):
    """The unsigned quotient, rounded up."""

    primitive = "ceildivui"


class FloorDivS(Binary, name="index.floordivs"):
    """The signed quotient, rounded down."""

    primitive = "floordivsi"


class RemS(Binary, name="index.rems"):
    """The remainder of `index.divs`."""

    primitive = "remsi"


class RemU(Binary, name="index.remu"):
    """The remainder of `index.divu`."""

    primitive = "remui"


class MaxS(Binary, Commutative, Pure, name="index.maxs"):
    """The greater, as signed numbers."""

    primitive = "maxsi"


class MaxU(Binary, Commutative, Pure, name="index.maxu"):
    """The greater, as unsigned numbers."""

    primitive = "maxui"


class MinS(Binary, Commutative, Pure, name="index.mins"):
    """The lesser, as signed numbers."""

    primitive = "minsi"


class MinU(Binary, Commutative, Pure, name="index.minu"):
    """The lesser, as unsigned numbers."""

    primitive = "minui"


class Shl(Binary, Pure, name="index.shl"):
    """`lhs` shifted left. It is poison if `rhs` is not less than the width."""

    primitive = "shli"


class ShrS(Binary, Pure, name="index.shrs"):
    """`lhs` shifted right, with copies of its sign coming in."""

    primitive = "shrsi"


class ShrU(Binary, Pure, name="index.shru"):
    """`lhs` shifted right, with zeros coming in."""

    primitive = "shrui"


class And(Binary, Commutative, Pure, name="index.and"):
    """The bits that both have."""

    primitive = "andi"


class Or(Binary, Commutative, Pure, name="index.or"):
    """The bits that either has."""

    primitive = "ori"


class XOr(Binary, Commutative, Pure, name="index.xor"):
    """The bits that exactly one has."""

    primitive = "xori"


class Cmp(HasScalarBody, Pure, name="index.cmp"):
    """Compares as signed if `pred` starts with s, and as unsigned if with u."""

    pred = Attr(case_of(PREDICATE))
    lhs = Operand(INDEX)
    rhs = Operand(INDEX)
    result = Result(I1)

    syntax = "$pred `` `(` $lhs `,` $rhs `)` attr-dict"

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.cmpi(lhs, rhs, predicate=self.pred)


class Cast(HasScalarBody, Pure):
    input = Operand(_INTEGER_OR_INDEX)
    result = Result(_INTEGER_OR_INDEX)

    syntax = "$input attr-dict `:` type($input) `to` type($result)"
    primitive: ClassVar[str]

    def verify_signature(self) -> None:
        if (self.input.type is INDEX) == (self.result.type is INDEX):
            raise self.error("needs an index on one side, and an integer on the other")

    def compute(self, b: Scalars, input: Value) -> Sequence[Value]:
        return b.results(self.primitive, input, to=b.result_types[0])


class CastS(Cast, name="index.casts"):
    """Converts between an index and an integer. Widening copies the sign."""

    primitive = "index_cast"


class CastU(Cast, name="index.castu"):
    """Converts between an index and an integer. Widening adds zeros."""

    primitive = "index_castui"


class SizeOf(Pure, Decomposable, name="index.sizeof"):
    """The number of bits in an index."""

    result = Result(INDEX)

    syntax = "attr-dict"

    def decompose(self, build: Builder) -> Value:
        return build.constant(bit_width(INDEX), INDEX)


class Literal(ConstantLike, Decomposable):
    syntax = "attr-dict $value"

    @property
    def constant(self) -> Attribute:
        return self.attrs["value"]

    def decompose(self, build: Builder) -> Sequence[Value]:
        return build.create("arith.constant", value=self.constant).results


class Constant(Literal, name="index.constant"):
    """The index `value`."""

    value = Attr(integer(INDEX))
    result = Result(INDEX)

    def result_hints(self) -> Sequence[str]:
        return [f"idx{self.value}"]


class BoolConstant(Literal, name="index.bool.constant"):
    """`true` or `false`."""

    value = Attr(BOOL)
    result = Result(I1)

    def result_hints(self) -> Sequence[str]:
        return ["true" if self.value else "false"]


@materializes_constants("index")
def _materialize(value: Attribute, type: Type) -> Operation | None:
    if not isinstance(value, IntegerAttr) or type not in (INDEX, I1):
        return None
    return (Constant if type is INDEX else BoolConstant).build(value=value.value)
