"""Reads the generic form, which every op has: `"name"(operands) <{properties}> ... : type`."""

from __future__ import annotations

from collections.abc import Mapping

from irtool.ir import registry
from irtool.ir.attributes import Attribute, DictAttr
from irtool.ir.core import Operation
from irtool.ir.definition import SEGMENTS
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import check_layout, counted
from irtool.ir.unknown import UnregisteredOp
from irtool.ir.variants import VARIANTS, class_for
from irtool.syntax.ops.names import check_unknown_name
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.versions import NEWEST, difference_of


class GenericReader:
    def __init__(self, p: OpParser, allow_unregistered: bool) -> None:
        self._p = p
        self._allow_unregistered = allow_unregistered
        self._names: dict[str, tuple[str, type[Operation] | None, bool]] = {}
        self._attrs: dict[tuple[type, object, object], Mapping[str, Attribute]] = {}

    def read(self) -> Operation:
        p = self._p
        position = p.pos
        name, op_class, is_partial = self._name()
        uses = p.listed("()", p.operand)
        successors = p.listed("[]", p.successor) if p.peek() == "[" else ()
        properties = p.properties() if p.peek()[:1] == "<" else None
        regions = p.listed("()", p.region) if p.peek() == "(" else ()
        discardable = p.attribute() if p.at_dict() else None
        p.expect(":")
        signature_position = p.pos
        inputs, results = p.signature()
        if len(inputs) != len(uses):
            given = f"{counted(len(uses), 'operand')}, but {counted(len(inputs), 'operand type')}"
            raise p.error(f"'{name}' has {given}", signature_position)
        operands = [p.scopes.use(use.position, t) for use, t in zip(uses, inputs, strict=True)]
        origin = (p.document, position)
        op: Operation | None = None
        reason = None
        if op_class is not None:
            try:
                if op_class in VARIANTS:
                    stated = {**_entries(properties), **_entries(discardable)}
                    op_class = class_for(op_class, stated, inputs)
                attrs = self._merged(op_class, properties, discardable, position)
                op = op_class(operands, results, attrs, regions, successors)
                op.origin = origin
                if is_partial:
                    check_layout(op)
                return op
            except IRError as error:
                # Another version of a dialect that is only partly known may have such an op.
                if not is_partial:
                    raise
                reason = error.diagnostic.message
                if op is not None:
                    op.set_operands(())
        op = UnregisteredOp(operands, results, _entries(discardable), regions, successors)
        op.name, op.properties, op.origin = name, properties, origin
        op.fallback_reason = reason
        return op

    def _name(self) -> tuple[str, type[Operation] | None, bool]:
        p = self._p
        position, token = p.pos, p.peek()
        if token not in self._names:
            name = p.string()
            if not name or "\0" in name:
                raise p.error("an op's name cannot be empty or hold a NUL", position)
            op_class = registry.lookup_op(name)
            if op_class is None:
                check_unknown_name(name, (p.document, position), self._allow_unregistered)
            self._names[token] = name, op_class, not registry.is_complete(name)
        p.pos = position + 1
        return self._names[token]

    def _merged(
        self,
        op_class: type[Operation],
        properties: Attribute | None,
        discardable: Attribute | None,
        position: int,
    ) -> Mapping[str, Attribute]:
        if (known := self._attrs.get((op_class, properties, discardable))) is not None:
            return known
        definition, difference = op_class.definition, difference_of(op_class)
        if not isinstance(properties, DictAttr | None):
            raise self._p.error(
                f"the properties of '{op_class.name}' must be a dictionary", position
            )
        attrs = {**definition.stored_defaults, **_entries(discardable)}
        if difference and difference.has_stray_sizes:
            attrs.pop(SEGMENTS, None)
        for key, attr in _entries(properties).items():
            name = SEGMENTS if key == "operand_segment_sizes" else key
            if difference and name in difference.promoted:
                self._p.evidence.needs(NEWEST)
            elif name not in definition.property_keys:
                raise self._p.error(f"'{op_class.name}' has no property '{key}'", position)
            attrs[name] = attr
        self._attrs[op_class, properties, discardable] = attrs
        return attrs


def _entries(attr: Attribute | None) -> Mapping[str, Attribute]:
    return attr.entries if isinstance(attr, DictAttr) else {}
