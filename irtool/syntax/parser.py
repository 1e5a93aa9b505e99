"""Text to IR: a file's sections, each op's results and name, and the generic form."""

from __future__ import annotations

from collections.abc import Mapping

from irtool.ir import registry
from irtool.ir.attributes import Attribute, DictAttr
from irtool.ir.core import Block, Operation, Region
from irtool.ir.definition import SEGMENTS
from irtool.ir.field_rules import counted
from irtool.ir.locations import FileLoc
from irtool.ir.source import Source
from irtool.ir.unknown import UnregisteredOp
from irtool.syntax.draft import Draft
from irtool.syntax.formats import syntax_of
from irtool.syntax.op_names import check_unknown_name
from irtool.syntax.op_parser import OpParser
from irtool.syntax.scanner import Document

_MODULE = "builtin.module"

# The position of `%name`, and how many results it names.
ResultGroup = tuple[int, int]


def parse(
    source: Source, *, allow_unregistered: bool = False, implicit_module: bool = True
) -> Operation:
    """Read `source`, without verifying it. Several top-level ops get a module around them."""
    reader = _Reader(Document(source), allow_unregistered)
    top = reader.file()
    only = top.first if top.first is top.last else None
    if only is not None and (only.name == _MODULE or not implicit_module):
        return only.detach()
    if not implicit_module:
        at = top.first.next.origin if top.first and top.first.next else None
        message = "without an implicit module, the input must be exactly one top-level op"
        raise reader.p.error(message, at[1] if at else 0)
    module_class = registry.lookup_op(_MODULE)
    assert module_class is not None, "irtool.dialects registers the builtin dialect"
    module = module_class(regions=[Region([top])])
    module.origin = (reader.p.document, 0)
    module.loc = FileLoc(source.name, 0, 0)
    return module


class _Reader:
    def __init__(self, document: Document, allow_unregistered: bool) -> None:
        self.p = OpParser(document, self._op)
        self._allow_unregistered = allow_unregistered
        self._default_dialect = "builtin"
        self._generic_names: dict[str, tuple[str, type[Operation] | None]] = {}
        self._generic_attrs: dict[tuple[type, object, object], Mapping[str, Attribute]] = {}

    def file(self) -> Block:
        p = self.p
        top = Block()
        for section in p.outline.sections:
            self._top_level_ops(top, section)
            if p.peek().startswith("{-#"):
                p.read_span(p.reader.read_resources, section, section + 1)
                p.pos += 1
            else:
                self._alias_definition()
        self._top_level_ops(top, p.document.end)
        p.finish()
        return top

    def _top_level_ops(self, top: Block, end: int) -> None:
        p = self.p
        if top.first is None and p.peek().strip('"') in ("module", _MODULE):
            # The printer adds this level, and what it prints must be readable again.
            p.depth = -1
            top.insert(self._op(end))
            p.depth = 0
        p.read_ops(top, end)

    def _alias_definition(self) -> None:
        p = self.p
        name = p.peek()
        if "." in name or "<" in name or len(name) == 1:
            raise p.expected("the name of an alias, which has no '.'")
        p.pos = start = p.pos + 2
        if name[0] == "!":
            p.type()
        else:
            p.skip_attribute()
        p.read_span(lambda text: p.reader.define_alias(name, text), start, p.pos)

    def _op(self, end: int) -> Operation:
        p = self.p
        groups = self._result_groups() if p.at_operand() else []
        op = self._generic_op() if p.peek()[:1] == '"' else self._custom_op()
        if span := p.loc_span():
            p.locate_later(op, span)
        if groups:
            self._define_results(op, groups)
        return op

    def _result_groups(self) -> list[ResultGroup]:
        p = self.p

        def group() -> ResultGroup:
            position = p.new_name()
            count = p.integer() if p.accept(":") else 1
            if count < 1:
                raise p.error("a group needs at least one result", p.pos - 1)
            return position, count

        groups = p.separated(group)
        p.expect("=")
        return groups

    def _define_results(self, op: Operation, groups: list[ResultGroup]) -> None:
        p = self.p
        named = sum([count for _, count in groups])
        if named != len(op.results):
            given = counted(len(op.results), "result")
            raise p.error(f"'{op.name}' has {given}, but names are given for {named}", groups[0][0])
        results = iter(op.results)
        for position, count in groups:
            for number in range(count):
                result = next(results)
                result.name = f"{p.tokens[position]}#{number}" if number else p.tokens[position]
                p.scopes.define(result.name, result, position)

    def _custom_op(self) -> Operation:
        p = self.p
        position = p.pos
        name = p.tokens[position]
        if not (name[:1].isalpha() or name[:1] == "_"):
            raise p.expected("an op")
        op_class = registry.lookup_op(name if "." in name else f"{self._default_dialect}.{name}")
        if op_class is None:
            check_unknown_name(name, (p.document, position), self._allow_unregistered)
            raise p.error(f"unknown op '{name}'")
        syntax = syntax_of(op_class)
        if syntax is None:
            raise p.error(f"'{op_class.name}' has only the generic form")
        p.pos += 1
        draft = Draft(op_class, (p.document, position))
        outer_dialect, self._default_dialect = self._default_dialect, op_class.default_dialect
        syntax.parse(p, draft)
        self._default_dialect = outer_dialect
        return draft.finish(p.scopes)

    def _generic_op(self) -> Operation:
        p = self.p
        position = p.pos
        name, op_class = self._generic_name()
        uses = p.listed("()", p.operand)
        successors = p.listed("[]", p.successor) if p.peek() == "[" else ()
        properties = self._properties() if p.peek()[:1] == "<" else None
        regions = p.listed("()", p.region) if p.peek() == "(" else ()
        discardable = p.attribute() if p.at_dict() else None
        p.expect(":")
        signature_position = p.pos
        inputs, results = p.signature()
        if len(inputs) != len(uses):
            given = f"{counted(len(uses), 'operand')}, but {counted(len(inputs), 'operand type')}"
            raise p.error(f"'{name}' has {given}", signature_position)
        operands = [p.scopes.use(use.position, t) for use, t in zip(uses, inputs, strict=True)]
        op: Operation
        if op_class is None:
            op = UnregisteredOp(operands, results, _entries(discardable), regions, successors)
            op.name, op.properties = name, properties
        else:
            key = (op_class, properties, discardable)
            if key not in self._generic_attrs:
                self._generic_attrs[key] = self._merge(op_class, properties, discardable, position)
            op = op_class(operands, results, self._generic_attrs[key], regions, successors)
        op.origin = (p.document, position)
        return op

    def _generic_name(self) -> tuple[str, type[Operation] | None]:
        p = self.p
        position, token = p.pos, p.peek()
        if token not in self._generic_names:
            name = p.string()
            if not name or "\0" in name:
                raise p.error("an op's name cannot be empty or hold a NUL", position)
            op_class = registry.lookup_op(name)
            if op_class is None:
                check_unknown_name(name, (p.document, position), self._allow_unregistered)
            self._generic_names[token] = name, op_class
        p.pos = position + 1
        return self._generic_names[token]

    def _properties(self) -> Attribute:
        p = self.p
        start = p.pos
        if p.accept("<"):
            properties = p.attribute()
            p.expect(">")
            return properties
        p.pos += 1
        # A blank in place of the `<` keeps the columns of errors right.
        return p.read_span(lambda text: p.reader.attribute(" " + text[1:-1]), start, p.pos)

    def _merge(
        self,
        op_class: type[Operation],
        properties: Attribute | None,
        discardable: Attribute | None,
        position: int,
    ) -> Mapping[str, Attribute]:
        definition = op_class.definition
        if not isinstance(properties, DictAttr | None):
            raise self.p.error(
                f"the properties of '{op_class.name}' must be a dictionary", position
            )
        attrs = {**definition.stored_defaults, **_entries(discardable)}
        for key, attr in _entries(properties).items():
            name = SEGMENTS if key == "operand_segment_sizes" else key
            if name not in definition.property_keys:
                raise self.p.error(f"'{op_class.name}' has no property '{key}'", position)
            attrs[name] = attr
        return attrs


def _entries(attr: Attribute | None) -> Mapping[str, Attribute]:
    return attr.entries if isinstance(attr, DictAttr) else {}
