"""Ops that compare elements, or choose among them."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.numerics import complexes
from irtool.dialects.numerics.encodings import total_order_key
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.broadcasting import Broadcasting
from irtool.dialects.stablehlo.elementwise import (
    Binary,
    GivesBooleans,
    Primitive,
    SometimesElementwise,
    Unary,
    require_elements,
)
from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.ir.attributes import Enumeration
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, OptionalAttr
from irtool.ir.kinds import case_of
from irtool.ir.traits import Pure, shapes_compatible
from irtool.ir.types import I1, ComplexType, FloatType, FunctionType, Type, element_of
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

DIRECTIONS = ("EQ", "NE", "GE", "GT", "LE", "LT")
ORDERS = ("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")
DIRECTION = Enumeration("stablehlo.comparison_direction", DIRECTIONS, angled=False)
ORDER = Enumeration("stablehlo.comparison_type", ORDERS, angled=False)


class Compare(GivesBooleans, Binary, name="stablehlo.compare"):
    """Compares in the order of the element type. `TOTALORDER` also orders zeros and NaNs."""

    direction = Attr(case_of(DIRECTION), key="comparison_direction")
    order = OptionalAttr(case_of(ORDER), key="compare_type")

    syntax = (
        "$direction `,` $lhs `,` $rhs (`,` $order^)? attr-dict"
        " `:` functional-type(operands, results)"
    )
    takes_booleans = True

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        if isinstance(lhs.type, ComplexType):
            return complexes.compare(b, self.direction.lower(), lhs, rhs)
        if self.order == "TOTALORDER" and isinstance(lhs.type, FloatType):
            lhs, rhs = total_order_key(b, lhs), total_order_key(b, rhs)
        return b.compare(self.direction.lower(), lhs, rhs)


class IsFinite(GivesBooleans, Primitive, Unary, name="stablehlo.is_finite"):
    """Whether the element is neither infinite nor a NaN."""

    elements = FloatType
    primitive = "isfinite"


def _maximum(b: Scalars, x: Value, y: Value) -> Value:
    if isinstance(x.type, ComplexType):
        return b.select(complexes.compare(b, "gt", x, y), x, y)
    return b.max(x, y)


def _minimum(b: Scalars, x: Value, y: Value) -> Value:
    if isinstance(x.type, ComplexType):
        return b.select(complexes.compare(b, "lt", x, y), x, y)
    return b.min(x, y)


class Maximum(Binary, name="stablehlo.maximum"):
    """The greater one, or NaN if either is. Complex numbers go by their real parts first."""

    takes_booleans = True

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return _maximum(b, lhs, rhs)


class Minimum(Binary, name="stablehlo.minimum"):
    """The lesser one, or NaN if either is. Complex numbers go by their real parts first."""

    takes_booleans = True

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return _minimum(b, lhs, rhs)


class TakesScalars(SometimesElementwise, Broadcasting):
    """Some of its operands may have rank 0, and then stand for all elements."""

    @staticmethod
    def is_elementwise(types: Sequence[Type]) -> bool:
        return len({_is_scalar(type) for type in types}) == 1

    def require_shapes(self, full: Sequence[Value], may_be_scalars: Sequence[Value]) -> None:
        others = [value.type for value in may_be_scalars if not _is_scalar(value.type)]
        if not shapes_compatible(self.result.type, *[value.type for value in full], *others):
            raise self.error("needs the shape of its result for its operands")
        require_elements(self, full, element_of(self.result.type), "its operands")


def _is_scalar(type: Type) -> bool:
    return getattr(type, "rank", None) == 0


class Select(TakesScalars, name="stablehlo.select"):
    """`on_true` where `pred` holds, and `on_false` elsewhere. `pred` may have rank 0."""

    pred = Operand(ANY_TENSOR)
    on_true = Operand(ANY_TENSOR)
    on_false = Operand(ANY_TENSOR)

    syntax = "$pred `,` $on_true `,` $on_false attr-dict `:` custom<types>()"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        match p.types():
            case [FunctionType([pred, on_true, on_false], [result])]:
                pass
            case [pred, result]:
                on_true = on_false = result
            case _:
                raise state.error("needs the types of its predicate and its result")
        state.types.update(pred=[pred], on_true=[on_true], on_false=[on_false], result=[result])

    def print_types(self, p: OpPrinter) -> str:
        if self.on_true.type is self.on_false.type is self.result.type:
            return p.types([self.pred.type, self.result.type])
        return p.signature(self.operand_types, self.result_types)

    def verify_signature(self) -> None:
        require_elements(self, [self.pred], I1, "its predicate")
        self.require_shapes([self.on_true, self.on_false], [self.pred])


class ElementwiseSelect(HasScalarBody, Pure, Select):
    def compute(self, b: Scalars, pred: Value, on_true: Value, on_false: Value) -> Value:
        return b.select(pred, on_true, on_false)


class Clamp(CompactTypes, TakesScalars, name="stablehlo.clamp"):
    """The minimum of `max` and the maximum of `operand` and `min`. A bound may have rank 0."""

    min = Operand(ANY_TENSOR)
    operand = Operand(ANY_TENSOR)
    max = Operand(ANY_TENSOR)

    syntax = "$min `,` $operand `,` $max attr-dict `:` custom<types>()"

    def verify_signature(self) -> None:
        require_elements(self, [self.min, self.max], element_of(self.result.type), "its bounds")
        self.require_shapes([self.operand], [self.min, self.max])


class ElementwiseClamp(HasScalarBody, Pure, Clamp):
    def compute(self, b: Scalars, low: Value, x: Value, high: Value) -> Value:
        return _minimum(b, _maximum(b, x, low), high)
