"""What has been read of one op in custom syntax, and how that becomes the op."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.definition import SEGMENTS
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import check_allowed, check_ranks, counted
from irtool.ir.fields import DYNAMIC, MixedIndices
from irtool.ir.kinds import I32_ARRAY, I64_ARRAY
from irtool.ir.source import Origin
from irtool.ir.types import Type
from irtool.syntax.ops.scopes import Scopes


class Use(NamedTuple):
    """An operand that was read, and waits for its type."""

    position: int


class Argument(NamedTuple):
    """A block argument that was read, and waits for its region."""

    position: int
    type: Type
    attrs: Mapping[str, Attribute] = {}
    loc_span: tuple[int, int] | None = None


class OperationState:
    """What a parser has read of an op. It may skip what is absent or can be inferred.

    `operands`, `types` and `regions` have a list for each field's name, `attrs` has an attribute
    for each key, and `successors` is a list.
    """

    __slots__ = ("attrs", "op_class", "operands", "origin", "regions", "successors", "types")

    def __init__(self, op_class: type[Operation], origin: Origin) -> None:
        self.op_class = op_class
        self.origin = origin
        self.operands: dict[str, Sequence[Use]] = {}
        self.types: dict[str, Sequence[Type]] = {}
        """Of operand and result fields alike."""
        self.attrs: dict[str, Attribute] = {}
        """By their name in the IR."""
        self.regions: dict[str, Sequence[Region]] = {}
        self.successors: list[Block] = []

    def error(self, message: str) -> IRError:
        return IRError(f"'{self.op_class.name}' op {message}", self.origin)

    def add_attrs(self, attrs: Mapping[str, Attribute]) -> None:
        for key, attr in attrs.items():
            if key in self.attrs:
                raise self.error(f"is given the attribute '{key}' twice")
            self.attrs[key] = attr

    def set_mixed(self, name: str, entries: Sequence[int | Use]) -> None:
        field = self.op_class.definition.fields[name]
        assert isinstance(field, MixedIndices)
        self.operands[name] = [entry for entry in entries if isinstance(entry, Use)]
        constants = [DYNAMIC if isinstance(entry, Use) else entry for entry in entries]
        self.add_attrs({field.static.key: I64_ARRAY.encode(constants)})

    def finish(self, scopes: Scopes) -> Operation:
        definition = self.op_class.definition
        types, attrs = self.types, self.attrs
        for key, default in definition.stored_defaults.items():
            attrs.setdefault(key, default)
        if len(types) < len(definition.values):
            self._infer_types()
        if problem := check_ranks(self.op_class, chain.from_iterable(types.values())):
            raise self.error(problem)
        operands: list[Value] = []
        sizes = []
        for field in definition.operands.fields:
            uses, use_types = self.operands.get(field.name, ()), types[field.name]
            if len(uses) != len(use_types):
                given = f"{counted(len(uses), 'value')} and {counted(len(use_types), 'type')}"
                raise self.error(f"is given {given} for '{field.name}'")
            for use, type in zip(uses, use_types, strict=True):
                operands.append(scopes.use(use.position, type))
            sizes.append(len(uses))
        if definition.operands.stores_sizes:
            attrs[SEGMENTS] = I32_ARRAY.encode(sizes)
        elif definition.operands.variable_count > 1:
            self._require_equal(sizes)
        result_types = [type for field in definition.results.fields for type in types[field.name]]
        regions: list[Region] = []
        for region_field in definition.regions.fields:
            absent = [Region()] if region_field.arity == "one" else []
            regions += self.regions.get(region_field.name, absent)
        op = self.op_class(operands, result_types, attrs, regions, self.successors)
        op.origin = self.origin
        op.complete()
        return op

    def _require_equal(self, sizes: Sequence[int]) -> None:
        fields = zip(self.op_class.definition.operands.fields, sizes, strict=True)
        variable = {field.name: size for field, size in fields if field.arity != "one"}
        if len(set(variable.values())) > 1:
            raise self.error(f"needs equally many values in {' and '.join(variable)}")

    def _infer_types(self) -> None:
        definition, types = self.op_class.definition, self.types
        missing = [field for field in definition.values if field.name not in types]
        while missing:
            waiting = []
            for field in missing:
                count = None if field.is_result else len(self.operands.get(field.name, ()))
                inferred = definition.infer_types(field, count, types, self.attrs)
                if inferred is None:
                    waiting.append(field)
                else:
                    types[field.name] = inferred
            if len(waiting) == len(missing):
                problems = (check_allowed(f, types.get(f.name, ())) for f in definition.values)
                unknown = f"is not given the type of '{missing[0].name}'"
                raise self.error(next(filter(None, problems), unknown))
            missing = waiting
