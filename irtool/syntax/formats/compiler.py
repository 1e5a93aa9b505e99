"""Compiles an op's `syntax` string (grammar/format.lark) into its parser and printer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from lark import Token, Tree

from irtool.ir.core import Operation
from irtool.ir.fields import AttrField, Flag, MixedIndices, RegionField, SuccessorField, ValueField
from irtool.syntax.formats import elements, groups
from irtool.syntax.formats.elements import Element
from irtool.syntax.formats.language import Spacing, parse_format
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState
from irtool.syntax.versions import NEWEST, difference_of


class OpSyntax(NamedTuple):
    parse: Callable[[OpParser, OperationState], None]
    print: Callable[[OpPrinter, Any], str]
    prints_by_signature: bool


_compiled: dict[tuple[type[Operation], bool], OpSyntax | None] = {}
_spellings: dict[type[Operation], list[type[Operation]]] = {}


def syntax_of(op_class: type[Operation], version: int = NEWEST) -> OpSyntax | None:
    """None for an op that has only the generic form. The newest syntax reads all versions."""
    key = op_class, version == NEWEST or not _newer_clause(op_class)
    if key not in _compiled:
        _compiled[key] = _compile(*key)
    return _compiled[key]


def spellings_of(op_class: type[Operation]) -> list[type[Operation]]:
    """The class, and a subclass for each of its older formats."""
    if op_class not in _spellings:
        _spellings[op_class] = [op_class]
        for text in op_class.older_syntax:
            members = {"syntax": text, "__module__": op_class.__module__}
            _spellings[op_class].append(type(op_class.__name__, (op_class,), members))
    return _spellings[op_class]


def _newer_clause(op_class: type[Operation]) -> str:
    difference = difference_of(op_class)
    return difference.clause if difference else ""


def _compile(op_class: type[Operation], is_newest: bool) -> OpSyntax | None:
    if op_class.syntax is not None:
        text = op_class.syntax
        if is_newest and (clause := _newer_clause(op_class)):
            text = text.replace("attr-dict", f"newer({clause}) attr-dict", 1)
        chain = _Compiler(op_class).compile(text)
        return OpSyntax(chain.parse, chain.print, chain.prints_by_signature)
    if issubclass(op_class, CustomSyntax):
        return OpSyntax(op_class.parse, lambda p, op: op.print(p), op_class.prints_by_signature)
    return None


class _Compiler:
    """Has a method for each rule of the grammar."""

    def __init__(self, op_class: type[Operation]) -> None:
        self._op_class = op_class
        self._definition = op_class.definition
        self._spelled: set[str] = set()
        self._moved: set[str] = set()

    def compile(self, text: str) -> Element:
        chain = self.clause(*parse_format(text))
        _space(chain.elements, Spacing())
        return chain

    def _element(self, tree: Any) -> Element:
        element: Element = getattr(self, tree.data)(*tree.children)
        return element

    def _spell(self, token: str) -> Any:
        field = self._definition.fields[token[1:]]
        if isinstance(field, AttrField):
            self._spelled.add(field.key)
        elif isinstance(field, MixedIndices):
            self._spelled.add(field.static.key)
        return field

    def literal(self, token: Token) -> Element:
        text = token[1:-1].replace("\\n", "\n")
        return elements.Literal(text) if text.strip() else elements.Whitespace(text)

    def field(self, token: Token) -> Element:
        match field := self._spell(token):
            case MixedIndices():
                return elements.MixedList(field)
            case ValueField():
                return elements.OperandList(field)
            case Flag():
                return elements.FlagMark(field)
            case RegionField():
                return elements.RegionList(field)
            case SuccessorField():
                return elements.SuccessorList(field)
        return elements.AttrValue(field)

    def types(self, token: Token) -> elements.TypeList:
        if token.type == "ALL":
            return elements.TypeList(getattr(self._definition, token).fields)
        field = self._definition.fields[token[1:]]
        assert isinstance(field, ValueField), f"{token} has no type"
        if name := self._op_class.bare_types.get(field.name):
            return elements.BareType(field, name)
        return elements.TypeList([field])

    def function_type(self, inputs: Token, results: Token) -> Element:
        return elements.Signature(self.types(inputs), self.types(results))

    def attr_dict(self, token: Token) -> Element:
        return elements.AttrDict(token != "attr-dict", self._spelled, self._moved)

    def prop_dict(self, *tokens: Token) -> Element:
        return elements.PropDict([self._spell(token).key for token in tokens])

    def newer(self, *trees: Any) -> Element:
        before = set(self._spelled)
        chain = self.clause(*trees)
        self._moved |= self._spelled - before
        return groups.Newer([chain])

    def custom(self, name: Token, *arguments: Tree[Token]) -> Element:
        spelled = [self._element(tree) for tree in arguments if tree.data != "ref"]
        return groups.Custom(self._op_class, name, spelled)

    def angled(self, keyword: Token, field: Token) -> Element:
        return elements.AngledEnum(keyword[1:-1], self._spell(field))

    def qualified(self, tree: Tree[Token]) -> Element:
        element = self._element(tree)
        if isinstance(element, elements.AttrValue):
            return elements.AttrValue(element.field, qualified=True)
        return element

    def struct(self, *tokens: Token) -> Element:
        names: Sequence[str] = tokens
        if tokens[0].type == "PARAMS":
            fields = self._definition.fields.values()
            names = [f"${field.name}" for field in fields if isinstance(field, AttrField)]
        spelled = [self._spell(name) for name in names]
        if not all(isinstance(field, AttrField) for field in spelled):
            raise ValueError("a struct holds only attributes")
        return groups.Struct([elements.AttrValue(field) for field in spelled])

    def anchor(self, tree: Tree[Token]) -> Element:
        return self._element(tree)

    def optional(self, then: Any, otherwise: Any = None) -> Element:
        trees: list[list[Any]] = [then.children, otherwise.children if otherwise else []]
        chains = [self.clause(*group) for group in trees]
        members = zip(trees[0] + trees[1], [*chains[0].elements, *chains[1].elements], strict=True)
        anchors = [element for tree, element in members if tree.data == "anchor"]
        if len(anchors) != 1:
            raise ValueError("an optional group needs exactly one element marked ^")
        return groups.OptionalGroup(chains[0], chains[1], anchors[0])

    def oilist(self, *clauses: Tree[Token]) -> Element:
        return groups.Clauses([self.clause(*clause.children) for clause in clauses])

    def clause(self, *trees: Any) -> groups.Chain:
        return groups.Chain([self._element(tree) for tree in trees])


def _space(members: Sequence[Element], spacing: Spacing) -> None:
    for element in members:
        if isinstance(element, groups.Choice):
            for chain in element.chains:
                _space(chain.elements, spacing)
        elif isinstance(element, elements.Literal):
            element.space = spacing.literal(element.text)
        elif isinstance(element, elements.Whitespace):
            spacing.whitespace(element.text)
        elif isinstance(element, elements.AttrDict | elements.PropDict | elements.AngledEnum):
            spacing.after_punctuation = False  # These bring their own space.
        elif not isinstance(element, elements.FlagMark):
            element.space = spacing.value()
