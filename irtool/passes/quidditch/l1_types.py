"""Takes the L1 memory space out of types: once placed, L1 is memory like any other."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from irtool.dialects import affine, memref
from irtool.dialects.quidditch_snitch import L1
from irtool.ir.attributes import TypeAttr
from irtool.ir.core import Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import FunctionType, MemRefType, Type, UnrankedMemRefType
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder

FixedTypes = Mapping[Operation, Sequence[Type]]
"""Ops, each with the types of its operands."""


def without_l1(type: Type) -> Type:
    if isinstance(type, FunctionType):
        return FunctionType(map(without_l1, type.inputs), map(without_l1, type.results))
    if isinstance(type, MemRefType) and type.memory_space is L1:
        return MemRefType(type.shape, type.element, type.layout)
    if isinstance(type, UnrankedMemRefType) and type.memory_space is L1:
        return UnrankedMemRefType(type.element)
    return type


def fixed_types(root: Operation, unplaced: Collection[Operation]) -> FixedTypes:
    """The `unplaced` allocations, globals and unknown ops must keep the types that they have."""
    return {op: op.operand_types for op in root.walk() if op in unplaced or _has_fixed_types(op)}


def drop_l1_from_types(root: Operation, fixed: FixedTypes) -> None:
    """Casts stand between the `fixed` ops and all others."""
    for op in root.walk():
        args = [arg for region in op.regions for block in region.blocks for arg in block.args]
        for value in (*op.results, *args):
            if (plain := without_l1(value.type)) is value.type:
                continue
            if op in fixed:
                _cast_for_others(value, op, fixed)
            else:
                value.type = plain
        if isinstance(op, FunctionLike):
            op.set_attr("function_type", TypeAttr(without_l1(op.signature)))
    for op, types in fixed.items():
        for index, (value, type) in enumerate(zip(op.operands, types, strict=True)):
            if value.type is not type:
                op.set_operand(index, _cast(value, type, Builder(op)))


def _has_fixed_types(op: Operation) -> bool:
    is_unknown = isinstance(op.parent_op if op.is_terminator else op, UnknownOp)
    return is_unknown or isinstance(op, memref.GetGlobal) or _moves_l1_element(op)


def _moves_l1_element(op: Operation) -> bool:
    """No cast changes the element type of a memref of memrefs."""
    if not isinstance(op, memref.Load | memref.Store | affine.Load | affine.Store):
        return False
    element = (op.results or op.operands)[0].type
    return without_l1(element) is not element


def _cast_for_others(value: Value, owner: Operation, fixed: FixedTypes) -> None:
    others = {u for u in value.users if u not in fixed and not isinstance(u, memref.Dealloc)}
    if others:
        build = Builder(owner)
        assert value.block is not None
        build = build.after(owner) if value.producer else build.at_start(value.block)
        value.replace_uses(_cast(value, without_l1(value.type), build), others.__contains__)


def _cast(value: Value, type: Type, build: Builder) -> Value:
    if isinstance(type, FunctionType):
        raise build.op.error(
            "is unknown, and uses a function value whose type must change because it has L1 buffers"
        )
    return build.insert(memref.MemorySpaceCast.build(source=value, result=type)).result
