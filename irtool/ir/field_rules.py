"""Checks an op against the fields that its class declares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from irtool.ir.constraints import Constraint
from irtool.ir.core import Operation
from irtool.ir.definition import SEGMENTS, Layout
from irtool.ir.fields import DYNAMIC, MixedIndices, ValueField
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.traits import NeedsRanks, require_types
from irtool.ir.types import Type, UnrankedTensorType


def check_layout(op: Operation) -> None:
    """Check that each field can be read: the attributes' kinds, and the lengths of all lists."""
    definition = op.definition
    for field in definition.attrs:
        attr = op.attrs.get(field.key)
        if attr is None:
            if field.required:
                raise op.error(f"needs the attribute '{field.key}'")
        elif not field.kind.accepts(attr):
            raise op.error(f"needs the attribute '{field.key}' to be {field.kind.summary}")
    _check_count(op, "operand", definition.operands, len(op.operands))
    _check_count(op, "result", definition.results, len(op.results))
    _check_count(op, "region", definition.regions, len(op.regions))
    _check_count(op, "successor", definition.successors, len(op.successors))
    if problem := check_ranks(type(op), (v.type for vs in (op.operands, op.results) for v in vs)):
        raise op.error(problem)


def check_ranks(op_class: type[Operation], types: Iterable[Type]) -> str | None:
    if issubclass(op_class, NeedsRanks) and any(isinstance(t, UnrankedTensorType) for t in types):
        return "needs ranked tensors"
    return None


def _check_count(op: Operation, noun: str, layout: Layout[Any], total: int) -> None:
    if layout.stores_sizes:
        stored = op.attrs.get(SEGMENTS)
        if stored is None or not I32_ARRAY.accepts(stored):
            raise op.error(f"needs the attribute '{SEGMENTS}', an array<i32>")
        if len(layout.sizes(total, op)) != len(layout.fields):
            raise op.error(f"needs {len(layout.fields)} entries in '{SEGMENTS}'")
    elif total < layout.fixed_count or (total > layout.fixed_count and not layout.variable_count):
        bound = "at least " if layout.variable_count else ""
        raise op.error(f"needs {bound}{counted(layout.fixed_count, noun)}, but has {total}")
    sizes = layout.sizes(total, op)
    if sum(sizes) != total:
        raise op.error(f"has {counted(total, noun)}, which do not divide among its {noun} groups")
    for field, size in zip(layout.fields, sizes, strict=True):
        if size < (field.arity == "one") or (size > 1 and field.arity != "many"):
            raise op.error(f"cannot have {counted(size, noun)} as '{field.name}'")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def check_allowed(field: ValueField[Any], types: Sequence[Type]) -> str | None:
    """What is wrong with the field having these types, if anything."""
    for type in types:
        if not field.accepts(type):
            allowed = field.allowed
            summary = allowed.summary if isinstance(allowed, Constraint) else allowed
            return f"needs '{field.name}' to be {summary}, but it is {type}"
    return None


def check_types(op: Operation) -> None:
    definition = op.definition
    types = {field.name: [value.type for value in field.values(op)] for field in definition.values}
    for field in definition.values:
        if problem := check_allowed(field, types[field.name]):
            raise op.error(problem)
    for field in definition.values:
        given = types[field.name]
        if isinstance(field, MixedIndices):
            wanted = field.constants(op).count(DYNAMIC)
            if wanted != len(given):
                raise op.error(f"needs {counted(wanted, 'value')} in '{field.name}'")
        elif (required := definition.required_types(field, types, op.attrs)) is not None:
            if definition.repeats(field):
                required = list(required) * len(given)
            if field.arity == "one" and given != required:
                raise op.error(
                    f"needs '{field.name}' to be {required[0]}, to agree with '{field.like}', "
                    f"but it is {given[0]}"
                )
            require_types(op, f"the values of '{field.name}'", given, required)


def check_regions(op: Operation) -> None:
    for field in op.definition.regions.fields:
        for region in field.regions(op):
            count = len(region.blocks)
            if field.blocks != "many" and (count > 1 or (count == 0 and field.blocks == "one")):
                bound = "exactly" if field.blocks == "one" else "at most"
                raise op.error(f"needs {bound} one block in '{field.name}', but has {count}")
            if field.terminator is None:
                continue
            for block in region.blocks:
                if block.last is None or block.last.name != field.terminator:
                    raise op.error(f"needs '{field.name}' to end in '{field.terminator}'")
