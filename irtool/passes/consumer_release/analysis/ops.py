"""What the analysis asks of an op, beyond the interfaces of `dialects/ttg/protocol.py`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeGuard

from irtool.dialects import arith, nvws, tt, ttng
from irtool.dialects.tt.descriptors import MemDesc
from irtool.dialects.ttg.protocol import Action, Participant, Signal, View
from irtool.ir.attributes import DenseArrayAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.interfaces import CallLike, ReturnLike, runs_of
from irtool.ir.types import RankedType, Type
from irtool.ir.unknown import UnknownOp
from irtool.syntax.attrs.parts import parts_of


def is_opaque(op: Operation) -> bool:
    """Whether nothing is known of what `op` does with a memdesc."""
    if isinstance(op, arith.Select | Participant) or is_view(op):
        return False
    return runs_of(op.parent_op if isinstance(op, ReturnLike) else op) == "concurrently"


def is_view(op: Operation | None) -> TypeGuard[View | tt.Trans]:
    return isinstance(op, View | tt.Trans)


def slot_of(op: Operation | None) -> Value | None:
    """The index, if `op` is a view of one slot."""
    return op.slot if isinstance(op, View) else None


def is_release(op: Operation) -> bool:
    return isinstance(op, Signal) and op.action in (Action.RELEASE, Action.ARRIVE)


def signals_of(op: Operation) -> Sequence[Value]:
    """The values that `op` shows to be tokens, barriers or arefs."""
    if isinstance(op, nvws.CreateToken | nvws.ArefCreate):
        return op.results
    if isinstance(op, Signal | ttng.InitBarrier):
        return op.operands[:1]
    operands = op.operands if isinstance(op, UnknownOp | CallLike) else ()
    return [value for value in operands if _holds_token(value.type)]


@lru_cache(maxsize=256)
def _holds_token(type: Type) -> bool:
    return any(isinstance(part, nvws.Token | nvws.Aref) for part in parts_of(type))


def attribute_numbers(op: Operation, name: str) -> list[int]:
    """The integers in an attribute such as `1 : i32`, `array<i32: 1, 2>` or `dense<1> : ...`."""
    match op.attrs.get(name):
        case IntegerAttr() as attr:
            return [attr.signed]
        case DenseArrayAttr() as attr:
            return [int(number) for number in attr.values]
        case DenseElementsAttr() as attr if len(attr.type.shape) == 1:
            elements = map(attr.element, range(1 if attr.is_splat else attr.type.shape[0] or 0))
            return [each.signed for each in elements if isinstance(each, IntegerAttr)]
    return []


def leading_dimensions(op: Operation) -> list[int]:
    """The first size of each shaped type of `op`, operands first."""
    parts = (part for type in (*op.operand_types, *op.result_types) for part in parts_of(type))
    shapes = (part.shape for part in parts if isinstance(part, RankedType | MemDesc))
    return [shape[0] for shape in shapes if shape and shape[0] is not None]
