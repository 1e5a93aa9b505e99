"""The pieces of an assembly format. Each reads and prints its part of an op."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from irtool.ir.attributes import UNIT, Attribute, DictAttr, EnumAttr
from irtool.ir.core import Operation
from irtool.ir.fields import AttrField, MixedIndices, RegionField, SuccessorField, ValueField
from irtool.ir.types import Type
from irtool.syntax.attrs.parser import TextError
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Element:
    space = ""
    """What goes before the printed text; the format's compiler works it out."""
    prints_by_signature = True
    """See `CustomSyntax`."""

    def parse(self, p: OpParser, state: OperationState) -> None:
        raise NotImplementedError

    def print(self, p: OpPrinter, op: Operation) -> str:
        raise NotImplementedError

    def comes_next(self, p: OpParser) -> bool:
        """As the first of an optional group: whether the input has the group."""
        raise TypeError(f"an optional group cannot start with a {type(self).__name__}")

    def is_present(self, op: Operation) -> bool:
        """As the anchor of an optional group: whether the group is printed."""
        raise TypeError(f"a {type(self).__name__} cannot anchor an optional group")


class Literal(Element):
    def __init__(self, text: str) -> None:
        self.text = text

    def parse(self, p: OpParser, state: OperationState) -> None:
        if not p.accept(self.text):
            p.expect(*(self.text if self._comes_apart(p) else [self.text]))

    def print(self, p: OpPrinter, op: Operation) -> str:
        return self.text

    def comes_next(self, p: OpParser) -> bool:
        return p.peek() == self.text or self._comes_apart(p)

    def _comes_apart(self, p: OpParser) -> bool:
        """Whether this is a sign such as `=>`, and each of its marks is a token."""
        return "=" in self.text and p.tokens[p.pos : p.pos + len(self.text)] == list(self.text)


class Whitespace(Element):
    def __init__(self, text: str) -> None:
        self.text = text
        self.prints_by_signature = text != "\n"

    def parse(self, p: OpParser, state: OperationState) -> None:
        pass

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.newline if self.text == "\n" else self.text


class OperandList(Element):
    def __init__(self, field: ValueField[Any]) -> None:
        self.field = field

    def parse(self, p: OpParser, state: OperationState) -> None:
        field = self.field
        if field.arity == "many":
            state.operands[field.name] = p.operands()
        elif field.arity == "one" or p.at_operand():
            state.operands[field.name] = (p.operand(),)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.values(self.field.values(op))

    def comes_next(self, p: OpParser) -> bool:
        return p.at_operand()

    def is_present(self, op: Operation) -> bool:
        return bool(self.field.values(op))


class MixedList(Element):
    def __init__(self, field: MixedIndices) -> None:
        self.field = field

    def parse(self, p: OpParser, state: OperationState) -> None:
        state.set_mixed(self.field.name, p.listed(self.field.brackets, p.mixed_index))

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.mixed(self.field.mixed(op), self.field.brackets)

    def comes_next(self, p: OpParser) -> bool:
        return p.peek() == self.field.brackets[0]

    def is_present(self, op: Operation) -> bool:
        return bool(self.field.constants(op))


class TypeList(Element):
    """The types of one field, or of all operands or all results."""

    def __init__(self, fields: Sequence[ValueField[Any]]) -> None:
        self.fields = fields

    def parse(self, p: OpParser, state: OperationState) -> None:
        field = self.fields[0]
        if field.arity == "many" or len(self.fields) > 1:
            self.assign(state, p.types())
        elif field.arity == "one" or p.at_type():
            state.types[field.name] = (p.type(),)

    def assign(self, state: OperationState, types: Sequence[Type]) -> None:
        start = 0
        for field in self.fields[:-1]:
            count = 1 if field.is_result else len(state.operands.get(field.name, ()))
            state.types[field.name] = types[start : start + count]
            start += count
        if self.fields:
            state.types[self.fields[-1].name] = types[start:]
        elif types:
            raise state.error("is given types for values that it does not have")

    def types(self, op: Operation) -> list[Type]:
        return [value.type for field in self.fields for value in field.values(op)]

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.types(self.types(op))

    def comes_next(self, p: OpParser) -> bool:
        return p.at_type()

    def is_present(self, op: Operation) -> bool:
        return bool(self.types(op))


class BareType(TypeList):
    """One type, which prints without its `name`, and is read with or without."""

    def __init__(self, field: ValueField[Any], name: str) -> None:
        super().__init__([field])
        self.name = name

    def parse(self, p: OpParser, state: OperationState) -> None:
        self.assign(state, [p.abbreviated_type(self.name.removeprefix("!"))])

    def print(self, p: OpPrinter, op: Operation) -> str:
        text = super().print(p, op)
        return text.removeprefix(self.name) if text.startswith(self.name + "<") else text


class Signature(Element):
    def __init__(self, inputs: TypeList, results: TypeList) -> None:
        self.inputs = inputs
        self.results = results

    def parse(self, p: OpParser, state: OperationState) -> None:
        inputs, results = p.signature()
        self.inputs.assign(state, inputs)
        self.results.assign(state, results)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.signature(self.inputs.types(op), self.results.types(op))


class AttrElement(Element):
    def __init__(self, field: AttrField[Any]) -> None:
        self.field = field

    def is_present(self, op: Operation) -> bool:
        return op.attrs.get(self.field.key, self.field.default) is not self.field.default


class AttrValue(AttrElement):
    def __init__(self, field: AttrField[Any], *, qualified: bool = False) -> None:
        super().__init__(field)
        self.spelling = "attribute" if qualified else field.kind.spelling
        self.prefix = (
            "" if qualified or not field.kind.declared_name else f"#{field.kind.declared_name}"
        )
        """What is left out before the `<...>` of a declared attribute."""
        self.must_come = field.required
        """Also true of an optional attribute that a keyword has announced."""

    def parse(self, p: OpParser, state: OperationState) -> None:
        if self.must_come or self.comes_next(p):
            start = p.pos
            attr = self._read(p)
            if not self.field.kind.accepts(attr):
                p.pos = start
                raise p.expected(self.field.kind.summary)
            state.add_attrs({self.field.key: attr})

    def _read(self, p: OpParser) -> Attribute:
        kind = self.field.kind
        match self.spelling:
            case "symbol":
                return kind.encode(p.symbol())
            case "string":
                return kind.encode(p.string())
            case "keyword":
                return kind.encode(p.keyword(kind.keywords))
            case "integers" if p.peek() == "[":
                return kind.encode(p.listed("[]", p.integer))
        start = p.pos
        if self.prefix and (body := p.angled()) is not None:
            try:
                return p.reader.attribute(f"{self.prefix}<{body}>")
            except TextError as error:
                raise p.error(error.message, start) from None
        return p.attribute(kind.literal_type, typed=not (kind.declared_name or kind.enumeration))

    def print(self, p: OpPrinter, op: Operation) -> str:
        kind = self.field.kind
        attr = op.attrs.get(self.field.key, self.field.default)
        if attr is None:
            return ""
        match self.spelling:
            case "symbol":
                return p.symbol(kind.decode(attr))
            case "keyword":
                return str(kind.decode(attr))
            case "integers":
                return p.mixed(kind.decode(attr))
        text = p.attribute(attr, kind.literal_type is not None)
        return text.removeprefix(self.prefix) if text.startswith(self.prefix + "<") else text

    def comes_next(self, p: OpParser) -> bool:
        match self.spelling:
            case "symbol":
                return p.peek()[:1] == "@"
            case "string":
                return p.peek()[:1] == '"'
            case "keyword":
                return p.peek().strip('"') in self.field.kind.keywords
        return p.at_attribute() or (bool(self.prefix) and p.peek()[:1] == "<")


class FlagMark(AttrElement):
    """A flag that its optional group spells, by being there."""

    def parse(self, p: OpParser, state: OperationState) -> None:
        state.add_attrs({self.field.key: UNIT})

    def print(self, p: OpPrinter, op: Operation) -> str:
        return ""


class AngledEnum(AttrElement):
    def __init__(self, keyword: str, field: AttrField[Any]) -> None:
        super().__init__(field)
        self.keyword = keyword

    def parse(self, p: OpParser, state: OperationState) -> None:
        start = p.pos
        if (body := p.angled(self.keyword)) is not None:
            assert self.field.kind.enumeration is not None
            try:
                state.add_attrs({self.field.key: self.field.kind.enumeration.parse(body)})
            except ValueError as error:
                raise p.error(str(error), start) from None

    def print(self, p: OpPrinter, op: Operation) -> str:
        attr = op.attrs.get(self.field.key)
        if isinstance(attr, EnumAttr) and attr is not self.field.default:
            return f" {self.keyword}<{attr.body()}>"
        return ""


class AttrDict(Element):
    def __init__(self, with_keyword: bool, spelled: Collection[str], moved: set[str]) -> None:
        self.with_keyword = with_keyword
        self.moved = moved
        """The attributes that only versions before the newest write here."""
        self.spelled = spelled

    def parse(self, p: OpParser, state: OperationState) -> None:
        if attrs := p.keyword_attr_dict() if self.with_keyword else p.attr_dict():
            state.add_attrs(attrs)
            p.evidence.has_old_spelling |= not self.moved.isdisjoint(attrs)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return p.attr_dict(op, self.spelled, with_keyword=self.with_keyword)


class PropDict(Element):
    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = sorted(keys)

    def parse(self, p: OpParser, state: OperationState) -> None:
        if p.peek()[:1] == "<":
            properties = p.properties()
            if not isinstance(properties, DictAttr) or properties.entries.keys() - self.keys:
                raise state.error(f"takes only these properties here: {', '.join(self.keys)}")
            state.add_attrs(properties.entries)

    def print(self, p: OpPrinter, op: Operation) -> str:
        text = p.dictionary({key: op.attrs[key] for key in self.keys if key in op.attrs})
        return text and f" <{text[1:]}>"


class RegionList(Element):
    def __init__(self, field: RegionField) -> None:
        self.field = field
        self.prints_by_signature = not field.implicit

    def parse(self, p: OpParser, state: OperationState) -> None:
        if self.field.arity == "one":
            state.regions[self.field.name] = [p.region()]
        elif p.at_region():
            state.regions[self.field.name] = p.separated(p.region)

    def print(self, p: OpPrinter, op: Operation) -> str:
        show = p.implied_region if self.field.implicit else p.region
        return ", ".join(map(show, self.field.regions(op)))

    def comes_next(self, p: OpParser) -> bool:
        return p.at_region()

    def is_present(self, op: Operation) -> bool:
        return any(region.blocks for region in self.field.regions(op))


class SuccessorList(Element):
    prints_by_signature = False

    def __init__(self, field: SuccessorField) -> None:
        self.field = field

    def parse(self, p: OpParser, state: OperationState) -> None:
        if self.field.arity == "one":
            state.successors.append(p.successor())
        elif p.at_successor():
            state.successors += p.separated(p.successor)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return ", ".join(map(p.successor, self.field.blocks(op)))

    def comes_next(self, p: OpParser) -> bool:
        return p.at_successor()

    def is_present(self, op: Operation) -> bool:
        return bool(self.field.blocks(op))
