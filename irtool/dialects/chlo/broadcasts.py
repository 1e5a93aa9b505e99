"""Elementwise ops whose operands broadcast as NumPy's do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.dialects.chlo.functions import NextAfter, Polygamma, Zeta
from irtool.dialects.stablehlo import arithmetic, bitwise, comparisons, conversions
from irtool.dialects.stablehlo.broadcasting import Broadcasting
from irtool.dialects.stablehlo.functions import Atan2
from irtool.dialects.stablehlo.inference import SIGNATURE
from irtool.ir.attributes import Attribute, DenseArrayAttr, Enumeration, IntegerAttr
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import Attr, Operand, OptionalAttr
from irtool.ir.kinds import I64_ARRAY, Kind, case_of
from irtool.ir.types import I64, TensorType, element_of


def _is_dimension_list(attr: Attribute) -> bool:
    if isinstance(attr, DenseElementsAttr):
        return attr.type.element is I64 and (attr.type.size or 0) <= 64
    return I64_ARRAY.accepts(attr)


def _dimension_list(attr: DenseArrayAttr | DenseElementsAttr) -> Sequence[int]:
    if isinstance(attr, DenseArrayAttr):
        return I64_ARRAY.decode(attr)
    return [each.value for each in attr.elements() if isinstance(each, IntegerAttr)]


# Older versions write dense<...>.
_DIMENSIONS = Kind(I64_ARRAY.summary, _is_dimension_list, _dimension_list, I64_ARRAY.encode)


class Broadcast(Broadcasting):
    elementwise: ClassVar[type[Operation]]

    def on_equal_shapes(self, operands: Sequence[Value]) -> Operation:
        return self.elementwise(operands, self.result_types)

    def verify_signature(self) -> None:
        result = self.result.type
        for type in self.operand_types:
            if isinstance(type, TensorType) and isinstance(result, TensorType):
                self._require_broadcast(type, result)
        # Shapes are settled, so the op that this one stands for judges the elements.
        operands = [Value(result.with_element(element_of(type))) for type in self.operand_types]
        op = self.on_equal_shapes(operands)
        try:
            for rule in op.definition.signature_rules:
                rule(op)
        except IRError as error:
            raise self.error(
                f"stands for an op that is invalid: {error.diagnostic.message}"
            ) from None

    def _require_broadcast(self, type: TensorType, result: TensorType) -> None:
        dims = self.dimensions_for(type.rank, result.rank)
        fits = len(set(dims)) == len(dims) == type.rank and all(
            0 <= dim < result.rank and (size in (1, None) or result.shape[dim] in (size, None))
            for size, dim in zip(type.shape, dims, strict=True)
        )
        if not fits:
            raise self.error(f"cannot broadcast {type} to {result}")


class Binary(Broadcast):
    lhs = Operand(ANY_TENSOR)
    rhs = Operand(ANY_TENSOR)
    dimensions = OptionalAttr(_DIMENSIONS, key="broadcast_dimensions")

    syntax = "$lhs `,` $rhs" + SIGNATURE

    def dimensions_for(self, rank: int, result_rank: int) -> Sequence[int]:
        if rank < result_rank and self.dimensions:
            return self.dimensions
        return super().dimensions_for(rank, result_rank)


def _declare(*kinds: type[Operation]) -> None:
    for kind in kinds:
        members = {
            "elementwise": kind,
            "__doc__": f"A `{kind.name}` of operands that broadcast.",
            "__module__": __name__,
        }
        name = "chlo.broadcast_" + kind.name.partition(".")[2]
        type(f"Broadcast{kind.__name__}", (Binary,), members, name=name)


_declare(
    arithmetic.Add,
    arithmetic.Subtract,
    arithmetic.Multiply,
    arithmetic.Divide,
    arithmetic.Remainder,
    arithmetic.Power,
    comparisons.Maximum,
    comparisons.Minimum,
    bitwise.And,
    bitwise.Or,
    bitwise.Xor,
    bitwise.ShiftLeft,
    bitwise.ShiftRightArithmetic,
    bitwise.ShiftRightLogical,
    conversions.Complex,
    Atan2,
    NextAfter,
    Polygamma,
    Zeta,
)

_DIRECTION = Enumeration("chlo.comparison_direction", comparisons.DIRECTIONS, angled=False)
_ORDER = Enumeration("chlo.comparison_type", comparisons.ORDERS, angled=False)


class BroadcastCompare(Binary, name="chlo.broadcast_compare"):
    """A `stablehlo.compare` of operands that broadcast."""

    direction = Attr(case_of(_DIRECTION), key="comparison_direction")
    order = OptionalAttr(case_of(_ORDER), key="compare_type")

    def on_equal_shapes(self, operands: Sequence[Value]) -> Operation:
        lhs, rhs = operands
        return comparisons.Compare.build(
            lhs=lhs, rhs=rhs, direction=self.direction, order=self.order, result=self.result.type
        )


class BroadcastSelect(Broadcast, name="chlo.broadcast_select"):
    """A `stablehlo.select` of operands that broadcast."""

    pred = Operand(ANY_TENSOR)
    on_true = Operand(ANY_TENSOR)
    on_false = Operand(ANY_TENSOR)

    syntax = "$pred `,` $on_true `,` $on_false" + SIGNATURE
    elementwise = comparisons.Select
