"""Makes an op from its name, for code that does not import the op's class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from irtool.ir import registry
from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.definition import SEGMENTS
from irtool.ir.diagnostics import suggestion
from irtool.ir.interfaces import InfersResultType
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.python_values import to_attribute
from irtool.ir.types import RankedType, ShapedType, Type, element_of
from irtool.ir.unknown import UNKNOWN_TYPE, UnregisteredOp


def create_op(
    name: str,
    operands: Sequence[Value | Operation],
    types: Sequence[Type] | None,
    regions: Sequence[Region],
    successors: Sequence[Block],
    attributes: Mapping[str, Any],
) -> Operation:
    kind = find_op(name)
    values = [_value_of(operand) for operand in operands]
    attrs = {key: _attribute(kind, key, value) for key, value in attributes.items()}
    if kind is not None:
        attrs = {**kind.definition.stored_defaults, **attrs}
        if kind.definition.operands.stores_sizes and SEGMENTS not in attrs:
            raise TypeError(f"'{name}' needs {SEGMENTS}, a list with a count for each field")
        types = _inferred_types(kind, values, attrs) if types is None else types
    if types is None:
        raise TypeError(f"give the result types of '{name}', as in types=[x.type]")
    if not isinstance(types, Sequence) or not all(isinstance(type, Type) for type in types):
        raise TypeError("types must be a list of types, as parse_type makes them")
    if UNKNOWN_TYPE in (*types, *(value.type for value in values)):
        raise TypeError(f"'{name}' would have a value whose type only a foreign op knows")
    if any(region.parent is not None for region in regions):
        raise ValueError(f"'{name}' cannot take a region of another op; give it clone(region)")
    if kind is None:
        unknown = UnregisteredOp(values, types, attrs, regions, successors)
        unknown.name = name
        return unknown
    op = kind(values, types, attrs, regions, successors)
    op.complete()
    return op


def create_constant(number: float, type: Type) -> Operation:
    if isinstance(type, ShapedType) and not (isinstance(type, RankedType) and type.is_static):
        raise ValueError(f"a constant needs a static shape, which {type} does not have")
    kind: Any = find_op("arith.constant")
    op: Operation = kind.number(number, type)
    if not hasattr(element_of(type), "format") and number != int(number):
        raise ValueError(f"{number} is not a value of {type}")
    return op


def find_op(name: str) -> type[Operation] | None:
    """The class of a declared op. Raises for a name that no op can have."""
    kind = registry.lookup_op(name)
    if kind is None and "." not in name:
        raise ValueError(f"an op's name starts with its dialect, unlike '{name}'")
    if kind is None and registry.is_complete(name):
        known = registry.ops_of(name.partition(".")[0])
        raise ValueError(f"there is no op '{name}'{suggestion(name, known)}")
    return kind


def _value_of(operand: Value | Operation) -> Value:
    if isinstance(operand, Operation) and len(operand.results) == 1:
        return operand.results[0]
    if not isinstance(operand, Value):
        raise TypeError(f"an operand is a value, or an op with one result, not {operand!r}")
    return operand


def _attribute(kind: type[Operation] | None, key: str, value: Any) -> Attribute:
    if isinstance(value, Attribute):
        return value
    declared = {field.key: field.kind for field in kind.definition.attrs} if kind else {}
    wanted = I32_ARRAY if key == SEGMENTS else declared.get(key)
    try:
        attr = wanted.encode(value) if wanted else value
        attr = to_attribute(attr)  # A kind that reads as an attribute has not converted it.
    except (AttributeError, KeyError, TypeError, ValueError):
        attr = None
    if attr is None or (wanted and not wanted.accepts(attr)):
        summary = wanted.summary if wanted else "an attribute"
        raise TypeError(f"{key} must be {summary}, not {value!r}; parse_attribute makes any")
    return attr


def _inferred_types(
    kind: type[Operation], operands: Sequence[Value], attrs: Mapping[str, Attribute]
) -> list[Type] | None:
    definition = kind.definition
    layout = definition.operands
    if len(operands) < layout.fixed_count or (
        len(operands) > layout.fixed_count and not layout.variable_count
    ):
        raise TypeError(f"'{kind.name}' takes {layout.fixed_count} operands, not {len(operands)}")
    probe = kind(attrs=attrs)
    if isinstance(probe, InfersResultType):
        type = probe.result_type_for([value.type for value in operands])
        return None if type is None else [type]
    known: dict[str, Sequence[Type]] = {
        field.name: [v.type for v in operands[layout.span(field.name, len(operands), probe)]]
        for field in layout.fields
    }
    results: list[Type] = []
    for field in definition.results.fields:
        if (inferred := definition.infer_types(field, None, known, attrs)) is None:
            return None
        known[field.name] = inferred
        results += inferred
    return results
