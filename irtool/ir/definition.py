"""What an op class declares, gathered once: how its fields lie, and how their types relate."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from irtool.ir.attributes import Attribute, TypedAttr
from irtool.ir.fields import (
    DYNAMIC,
    AttrField,
    Field,
    MixedIndices,
    RegionField,
    SuccessorField,
    ValueField,
)
from irtool.ir.kinds import I32_ARRAY, I64_ARRAY
from irtool.ir.types import Type

if TYPE_CHECKING:
    from irtool.ir.core import Block, Operation, Region, Value

SEGMENTS = "operandSegmentSizes"

F = TypeVar("F", bound=ValueField[Any] | RegionField | SuccessorField)


class Layout(Generic[F]):
    """How an op's flat list of operands (or results, regions, successors) splits into fields."""

    def __init__(self, fields: Sequence[F], may_store_sizes: bool = False) -> None:
        self.fields = fields
        self.variable_count = sum(field.arity != "one" for field in fields)
        self.fixed_count = len(fields) - self.variable_count
        self.stores_sizes = may_store_sizes and self.variable_count > 1
        self._spans: dict[object, dict[str, slice]] = {}

    def fixed_places(self) -> dict[str, int]:
        """The index of each single field that no variable one comes before."""
        leading = takewhile(lambda field: field.arity == "one", self.fields)
        return {field.name: place for place, field in enumerate(leading)}

    def sizes(self, total: int, op: Operation) -> Sequence[int]:
        if self.stores_sizes:
            return I32_ARRAY.decode(op.attrs[SEGMENTS])
        share = (total - self.fixed_count) // (self.variable_count or 1)
        return [1 if field.arity == "one" else share for field in self.fields]

    def span(self, name: str, total: int, op: Operation) -> slice:
        key = op.attrs[SEGMENTS] if self.stores_sizes else total
        spans = self._spans.get(key)
        if spans is None:
            spans = self._spans[key] = {}
            start = 0
            for field, size in zip(self.fields, self.sizes(total, op), strict=True):
                spans[field.name] = slice(start, start + size)
                start += size
        return spans[name]


class Definition:
    """The fields of an op class. Those of its bases come first, in the order of declaration."""

    def __init__(self, op_class: type[Operation]) -> None:
        bases = op_class.__mro__[::-1]
        self.fields: dict[str, Field] = {}
        for base in bases:
            self.fields |= _own_fields(base)
        fields = self.fields.values()
        self.values: list[ValueField[Any]] = [f for f in fields if isinstance(f, ValueField)]
        self.operands = Layout(
            [field for field in self.values if not field.is_result], not op_class.equal_segments
        )
        self.results = Layout([field for field in self.values if field.is_result])
        self.fixed_places = self.operands.fixed_places() | self.results.fixed_places()
        self.regions = Layout([field for field in fields if isinstance(field, RegionField)])
        self.successors = Layout([field for field in fields if isinstance(field, SuccessorField)])
        self.attrs: list[AttrField[Any]] = [f for f in fields if isinstance(f, AttrField)]
        self.attrs += [field.static for field in fields if isinstance(field, MixedIndices)]
        self.property_keys = {field.key for field in self.attrs}
        if self.operands.stores_sizes:
            self.property_keys.add(SEGMENTS)
        self.defaults = {field.key: field.default for field in self.attrs if field.default}
        self.stored_defaults = {
            field.key: self.defaults[field.key] for field in self.attrs if field.stores_default
        }
        self.has_hints = any(field.hint for field in self.results.fields)
        self._fixed_hints = [field.hint or "" for field in self.results.fields]
        self.effect_fields = [field for field in self.values if field.effects]
        self.signature_rules = _own_methods(bases, "verify_signature")
        self.rules = _own_methods(bases, "verify")

    def result_hints(self, op: Operation) -> Sequence[str | None] | None:
        if not self.has_hints:
            return None
        if not self.results.variable_count:
            return self._fixed_hints
        return [
            None if index else field.hint or ""
            for field in self.results.fields
            for index in range(len(field.values(op)))
        ]

    def required_types(
        self,
        field: ValueField[Any],
        types: Mapping[str, Sequence[Type]],
        attrs: Mapping[str, Attribute],
    ) -> Sequence[Type] | None:
        """The types that `field.like` asks for, if the field that it names is known."""
        model = self.fields[field.like] if field.like else None
        known: Sequence[Type] | None = None
        if isinstance(model, AttrField):
            attr = attrs.get(model.key)
            known = [attr.type] if isinstance(attr, TypedAttr) else None
        elif isinstance(model, ValueField):
            known = types.get(model.name)
        if known is None or field.via is None:
            return known
        assert isinstance(model, ValueField), "`via` applies to the type of a value"
        if not all(map(model.accepts, known)):
            return None
        return [field.via(type) for type in known]

    def infer_types(
        self,
        field: ValueField[Any],
        count: int | None,
        types: Mapping[str, Sequence[Type]],
        attrs: Mapping[str, Attribute],
    ) -> Sequence[Type] | None:
        """The types of a field that was given none. `count` is None for results."""
        if isinstance(field.allowed, Type):
            return [field.allowed] * (field.arity == "one" if count is None else count)
        inferred = self.required_types(field, types, attrs)
        if inferred is None:
            twins = (f for f in self.values if f.like == field.name and f.via is None)
            inferred = next((types[twin.name] for twin in twins if twin.name in types), None)
        if inferred is None:
            return [] if not count and field.arity != "one" else None
        return list(inferred) * count if count is not None and self.repeats(field) else inferred

    def repeats(self, field: ValueField[Any]) -> bool:
        """Whether each of the field's values is like one and the same value."""
        model = self.fields[field.like] if field.like else None
        return isinstance(model, ValueField) and model.arity == "one"

    def arrange(
        self, given: Mapping[str, Any]
    ) -> tuple[list[Value], list[Type], dict[str, Attribute], list[Region], list[Block]]:
        """Turn the keyword arguments of `build` into those of the constructor."""
        if unknown := given.keys() - self.fields.keys():
            raise TypeError(f"no field named {', '.join(sorted(unknown))}")
        attrs = dict(self.stored_defaults)
        for attr_field in self.attrs:
            if (attr := attr_field.encode(given.get(attr_field.name))) is not None:
                attrs[attr_field.key] = attr
        groups = {}
        for field in self.operands.fields:
            group = _as_list(field, given)
            if isinstance(field, MixedIndices):
                constants = [entry if isinstance(entry, int) else DYNAMIC for entry in group]
                attrs[field.static.key] = I64_ARRAY.encode(constants)
                group = [entry for entry in group if not isinstance(entry, int)]
            groups[field.name] = group
        if self.operands.stores_sizes:
            attrs[SEGMENTS] = I32_ARRAY.encode([len(group) for group in groups.values()])
        types = {name: [value.type for value in group] for name, group in groups.items()}
        result_types: list[Type] = []
        for field in self.results.fields:
            if field.name in given:
                types[field.name] = _as_list(field, given)
            elif (inferred := self.infer_types(field, None, types, attrs)) is not None:
                types[field.name] = list(inferred)
            else:
                raise TypeError(f"the type of {field.name} must be given")
            result_types += types[field.name]
        return (
            [value for group in groups.values() for value in group],
            result_types,
            attrs,
            [region for field in self.regions.fields for region in _as_list(field, given)],
            [block for field in self.successors.fields for block in _as_list(field, given)],
        )


class LazyDefinition:
    """Makes the definition on first use: a program has few of its dialects' ops."""

    def __get__(self, op: Operation | None, op_class: type[Operation]) -> Definition:
        op_class.definition = Definition(op_class)
        return op_class.definition


def _as_list(
    field: ValueField[Any] | RegionField | SuccessorField, given: Mapping[str, Any]
) -> list[Any]:
    value = given.get(field.name)
    if value is None:
        if field.arity == "one":
            raise TypeError(f"{field.name} must be given")
        return []
    return list(value) if field.arity == "many" else [value]


@cache
def _own_fields(base: type) -> dict[str, Field]:
    return {name: member for name, member in vars(base).items() if isinstance(member, Field)}


def _own_methods(bases: Sequence[type], name: str) -> list[Callable[[Operation], None]]:
    # The first two bases, object and Operation, have no rules.
    return [vars(base)[name] for base in bases[2:] if name in vars(base)]
