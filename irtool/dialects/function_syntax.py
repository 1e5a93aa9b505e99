"""The syntax and the rules that the function ops and calls of all dialects share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from irtool.ir.attributes import Attribute, DictAttr, StringAttr, TypeAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Region
from irtool.ir.fields import Attr, Body, Operands, OptionalAttr, Results
from irtool.ir.interfaces import CallLike
from irtool.ir.kinds import SYMBOL_REF, array_of, attribute_of, type_of
from irtool.ir.symbols import VISIBILITIES, FunctionLike, Symbol
from irtool.ir.traits import AffineScope, AllocationScope, IsolatedFromAbove, require_types
from irtool.ir.types import FunctionType, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Argument, OperationState

DICT_ARRAY = array_of(attribute_of("a dictionary", DictAttr))

T = TypeVar("T")
Attrs = Mapping[str, Attribute]
Dicts = Sequence[DictAttr] | None


class SpelledAsFunction(Symbol, IsolatedFromAbove, CustomSyntax):
    """`private @name(%arg: type {attrs}) -> (type {attrs}) attributes {...} { body }`"""

    function_type = Attr(type_of("a function type", FunctionType))
    arg_attrs = OptionalAttr(DICT_ARRAY)
    res_attrs = OptionalAttr(DICT_ARRAY)
    body = Body()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() in VISIBILITIES:
            state.attrs["sym_visibility"] = StringAttr(p.keyword())
        signature, arguments = parse_signature(p, state)
        state.attrs["function_type"] = TypeAttr(signature)
        parse_attributes_and_body(p, state, arguments)

    def print(self, p: OpPrinter) -> str:
        text = f" {self.sym_visibility}" if self.sym_visibility else ""
        text += f" {p.symbol(self.sym_name)}"
        text += print_signature(p, self.function_type, self.body, self.arg_attrs, self.res_attrs)
        text += p.attr_dict(self, SpelledAsFunction.definition.property_keys, with_keyword=True)
        return f"{text} {p.region(self.body, args=False)}" if self.body.blocks else text

    def verify_signature(self) -> None:
        verify_dictionaries(self, self.function_type, self.arg_attrs, self.res_attrs)

    def verify(self) -> None:
        if self.body.blocks:
            entry_types = self.body.entry.arg_types
            require_types(
                self, "its entry block's arguments", entry_types, self.function_type.inputs
            )


class Function(SpelledAsFunction, FunctionLike, AffineScope, AllocationScope):
    @property
    def signature(self) -> FunctionType:
        return self.function_type

    def verify(self) -> None:
        if self.is_public and not self.body.blocks:
            raise self.error("has no body, so it cannot be public")


class DirectCall(CallLike):
    """Calls the function named `callee`."""

    callee = Attr(SYMBOL_REF)
    arguments = Operands(ANY_TYPE)
    arg_attrs = OptionalAttr(DICT_ARRAY)
    res_attrs = OptionalAttr(DICT_ARRAY)
    returned = Results(ANY_TYPE)

    @property
    def callee_name(self) -> str:
        return self.callee


def argument_attrs(function: Operation | None, number: int) -> Attrs:
    dicts = function.arg_attrs if isinstance(function, Function) else None
    return dicts[number].entries if dicts else {}


def parse_signature(
    p: OpParser, state: OperationState, ellipses: list[int] | None = None
) -> tuple[FunctionType, list[Argument]]:
    """`@name(%arg: type {attrs}) -> (type {attrs})`; the name and attributes go into `state`.

    With `ellipses`, the arguments may end in `...`, and its place is added there.
    """

    def arguments(read: Callable[[], T]) -> list[T]:
        def entry() -> list[T]:
            if ellipses is None or p.peek() != ".":
                return [read()]
            ellipses.append(p.pos)
            p.expect(".", ".", ".")
            if p.peek() != ")":
                raise p.expected("')'")
            return []

        return [each for entries in p.listed("()", entry) for each in entries]

    state.attrs["sym_name"] = StringAttr(p.symbol())
    named: list[Argument] = []
    if p.peek(1)[:1] == "%":
        named = arguments(lambda: p.argument(with_attrs=True))
        inputs = [(argument.type, argument.attrs) for argument in named]
    else:
        inputs = arguments(lambda: _parse_unnamed(p))
    results: list[tuple[Type, Attrs]] = []
    if p.accept("->"):
        is_list = p.peek() == "("
        results = p.listed("()", lambda: _parse_unnamed(p)) if is_list else [(p.type(), {})]
    signature = FunctionType([type for type, _ in inputs], [type for type, _ in results])
    set_dictionaries(state, [attrs for _, attrs in inputs], [attrs for _, attrs in results])
    return signature, named


def set_dictionaries(
    state: OperationState, inputs: Sequence[Attrs], results: Sequence[Attrs]
) -> None:
    for key, entries in (("arg_attrs", inputs), ("res_attrs", results)):
        if any(entries):
            state.attrs[key] = DICT_ARRAY.encode(list(map(DictAttr, entries)))


def parse_attributes_and_body(
    p: OpParser, state: OperationState, named: Sequence[Argument]
) -> None:
    state.add_attrs(p.keyword_attr_dict())
    if p.at_dict():
        body = p.region(named)
        if not body.blocks:
            raise state.error("has an empty body; a declaration goes without braces")
        state.regions["body"] = [body]


def print_signature(
    p: OpPrinter,
    signature: FunctionType,
    body: Region,
    arg_attrs: Dicts,
    res_attrs: Dicts,
    *,
    is_variadic: bool = False,
) -> str:
    inputs, results = signature.inputs, signature.results
    input_attrs = attrs_of_each(arg_attrs, len(inputs))
    result_attrs = attrs_of_each(res_attrs, len(results))
    if body.blocks:
        listed = ", ".join(map(p.argument, body.entry.args, input_attrs))
    else:
        listed = _print_unnamed(p, inputs, input_attrs)
    if is_variadic:
        listed += ", ..." if listed else "..."
    if any(result_attrs):
        return f"({listed}) -> ({_print_unnamed(p, results, result_attrs)})"
    return f"({listed}){p.arrow_types(results)}"


def verify_dictionaries(
    op: Operation, signature: FunctionType, arg_attrs: Dicts, res_attrs: Dicts
) -> None:
    for noun, dicts, types in (
        ("argument", arg_attrs, signature.inputs),
        ("result", res_attrs, signature.results),
    ):
        if dicts is not None and len(dicts) != len(types):
            raise op.error(f"needs one dictionary of attributes for each {noun}")
        for key in (key for attrs in dicts or () for key in attrs.entries if "." not in key):
            raise op.error(f"needs a dialect prefix on the {noun} attribute '{key}'")


def _parse_unnamed(p: OpParser) -> tuple[Type, Attrs]:
    entry = p.type(), p.attr_dict()
    p.loc_span()
    return entry


def _print_unnamed(p: OpPrinter, types: Sequence[Type], attrs: Sequence[Attrs]) -> str:
    pairs = zip(types, attrs, strict=True)
    return ", ".join(p.type(type) + p.dictionary(entries) for type, entries in pairs)


def attrs_of_each(dicts: Dicts, count: int) -> list[Attrs]:
    """`arg_attrs` or `res_attrs`, which are left out where all would be empty."""
    return [attrs.entries for attrs in dicts] if dicts else [{}] * count
