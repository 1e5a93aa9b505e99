"""IREE's `util` dialect: functions, globals and hints."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import flow
from irtool.dialects.function_syntax import (
    Attrs,
    DirectCall,
    Function,
    attrs_of_each,
    parse_attributes_and_body,
    set_dictionaries,
)
from irtool.dialects.iree_syntax import (
    UNTIED,
    Tied,
    one_or_listed,
    parse_call_type,
    parse_symbol,
    parse_tied,
    print_call_type,
    print_symbol,
    print_tied,
    set_ties,
)
from irtool.ir.attributes import UNIT, DialectAttr, SymbolRefAttr, TypeAttr, TypedAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.effects import ComputesEffects, Effect, is_effect_free
from irtool.ir.fields import Attr, Body, Flag, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.interfaces import ReturnLike
from irtool.ir.kinds import ANY_ATTR, SYMBOL_REF, TYPE, array_of, attribute_of, type_of
from irtool.ir.symbols import DependsOnCode, SupportCode, Symbol
from irtool.ir.traits import (
    AffineScope,
    IsolatedFromAbove,
    NoEffect,
    Pure,
    Terminator,
    require_types,
)
from irtool.ir.types import FunctionType, Type
from irtool.syntax.naming import sanitize
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

_POLICY = "inlining_policy"


class Func(Function, Tied, name="util.func"):
    """A function whose results may be tied to its arguments."""

    inlining_policy = OptionalAttr(ANY_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        parse_symbol(p, state)
        arguments = p.listed("()", lambda: p.argument(with_attrs=True))
        names, inputs = [each.position for each in arguments], [each.type for each in arguments]

        def result() -> tuple[int, Type, Attrs]:
            is_listed = p.tokens[p.pos - 1] != "->"
            return *parse_tied(p, names, inputs), p.attr_dict() if is_listed else {}

        results = one_or_listed(p, result) if p.accept("->") else []
        state.attrs["function_type"] = TypeAttr(FunctionType(inputs, [r[1] for r in results]))
        set_ties(state, [r[0] for r in results])
        set_dictionaries(state, [each.attrs for each in arguments], [r[2] for r in results])
        parse_attributes_and_body(p, state, arguments)

    def print(self, p: OpPrinter) -> str:
        inputs, types = self.signature.inputs, self.signature.results
        input_attrs = attrs_of_each(self.arg_attrs, len(inputs))
        if self.body.blocks:
            names = list(map(p.value, self.body.entry.args))
            listed = list(map(p.argument, self.body.entry.args, input_attrs))
        else:
            names = [f"%arg{number}" for number in range(len(inputs))]
            typed = zip(names, inputs, input_attrs, strict=True)
            listed = [f"{name}: {p.type(type)}{p.dictionary(attrs)}" for name, type, attrs in typed]
        text = f"{print_symbol(p, self)}({', '.join(listed)})"
        result_attrs = attrs_of_each(self.res_attrs, len(types))
        results = ", ".join(
            (p.type(type) if tie == UNTIED else print_tied(p, type, names[tie], inputs[tie]))
            + p.dictionary(attrs)
            for tie, type, attrs in zip(self.ties(len(types)), types, result_attrs, strict=True)
        )
        if types:
            text += f" -> ({results})" if len(types) > 1 or any(result_attrs) else f" -> {results}"
        text += p.attr_dict(self, self.definition.property_keys - {_POLICY}, with_keyword=True)
        return f"{text} {p.region(self.body, args=False)}" if self.body.blocks else text

    def verify_signature(self) -> None:
        self.require_ties(len(self.signature.inputs), len(self.signature.results))


class Return(Terminator, ReturnLike, Pure, name="util.return"):
    """Ends a function or an initializer."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify(self) -> None:
        if isinstance(function := self.parent_op, Func):
            require_types(self, "its operands", self.operand_types, function.signature.results)


class Call(DirectCall, Tied, CustomSyntax, name="util.call"):
    """Calls the function named `callee`."""

    @property
    def inlining_obstacle(self) -> str:
        return "is one of IREE's"

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.attrs["callee"] = SymbolRefAttr(p.symbol())
        state.operands["arguments"] = p.listed("()", p.operand)
        state.add_attrs(p.attr_dict())
        p.expect(":")
        parse_call_type(p, state, sized=False)

    def print(self, p: OpPrinter) -> str:
        self.require_spellable(self.arguments)
        text = f" {p.symbol(self.callee)}({p.values(self.arguments)})"
        text += p.attr_dict(self, ("callee", "tied_operands"))
        return f"{text} : {print_call_type(p, self, self.arguments)}"

    def verify_signature(self) -> None:
        self.require_ties(len(self.operands), len(self.results))


class Global(Symbol, DependsOnCode, CustomSyntax, name="util.global"):
    """A variable of the module. It gets its first value here, or from an initializer."""

    type = Attr(TYPE)
    is_mutable = Flag()
    initial_value = OptionalAttr(ANY_ATTR)
    inlining_policy = OptionalAttr(ANY_ATTR)

    @property
    def constant(self) -> bool:
        return not self.is_mutable

    @property
    def code(self) -> list[Operation]:
        return [op for op in self.parent or () if isinstance(op, Initializer)]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if parse_symbol(p, state, "mutable"):
            state.attrs["is_mutable"] = UNIT
        if p.accept("<"):
            p.expect(_POLICY, "=")
            state.attrs[_POLICY] = p.attribute()
            p.expect(">")
        if _POLICY in (attrs := p.attr_dict()):
            raise state.error(f"has its '{_POLICY}' where older versions of IREE do")
        state.add_attrs(attrs)
        type = p.type() if p.accept(":") else None
        if p.accept("="):
            value = state.attrs["initial_value"] = p.attribute()
            type = type or getattr(value, "type", None)
        if type is None:
            raise p.expected("':' and a type")
        state.attrs["type"] = TypeAttr(type)

    def print(self, p: OpPrinter) -> str:
        text, value = print_symbol(p, self, "mutable" * self.is_mutable), self.initial_value
        if self.inlining_policy:
            text += f" <{_POLICY} = {p.attribute(self.inlining_policy)}>"
        text += p.attr_dict(self, self.definition.property_keys)
        if getattr(value, "type", None) is not self.type:
            text += f" : {p.type(self.type)}"
        return text if value is None else f"{text} = {p.attribute(value)}"


class GlobalAccess(ComputesEffects):
    symbol = Attr(SYMBOL_REF, key="global")


class GlobalLoad(GlobalAccess, name="util.global.load"):
    """The value that a global has now."""

    is_immutable = Flag()
    result = Result(ANY_TYPE)

    syntax = "(`immutable` $is_immutable^)? $symbol attr-dict `:` type($result)"

    def own_effects(self) -> Sequence[Effect]:
        return [Effect("read", None)]

    def result_hints(self) -> Sequence[str]:
        return [sanitize(self.symbol)]


class GlobalStore(GlobalAccess, name="util.global.store"):
    """Gives a global a new value."""

    value = Operand(ANY_TYPE)

    syntax = "$value `,` $symbol attr-dict `:` type($value)"

    def own_effects(self) -> Sequence[Effect]:
        return [Effect("write", None)]


class Initializer(IsolatedFromAbove, AffineScope, SupportCode, name="util.initializer"):
    """Runs once, in the order of the module, before any function does."""

    function_type = Attr(type_of("a function type", FunctionType), default=FunctionType((), ()))
    body = Body()

    syntax = "attr-dict-with-keyword $body"

    @property
    def shows_only_in_users(self) -> bool:
        ops = (op for block in self.body.blocks for op in block)
        return all(isinstance(op, GlobalAccess | flow.Launch) or is_effect_free(op) for op in ops)


class OptimizationBarrier(Operation, name="util.optimization_barrier"):
    """Gives its operands, and hides from passes where they come from."""

    values = Operands(ANY_TYPE)
    returned = Results(ANY_TYPE, like="values")

    syntax = "attr-dict ($values^ `:` type($values))?"


class UnfoldableConstant(Operation, name="util.unfoldable_constant"):
    """A constant that passes must not look into."""

    value = Attr(attribute_of("a number or elements", TypedAttr))
    result = Result(ANY_TYPE, like="value")

    syntax = "attr-dict $value"


class Assumption(DialectAttr, name="util.int.assumption"):
    umin: int | None = None
    umax: int | None = None
    udiv: int | None = None

    syntax = "`<` struct(params) `>`"


class AssumeInt(NoEffect, CustomSyntax, name="util.assume.int"):
    """Gives its operands. It is undefined unless each meets one of its assumptions."""

    values = Operands(ANY_TYPE)
    assumptions = Attr(array_of(array_of(attribute_of("an assumption", Assumption))))
    returned = Results(ANY_TYPE, like="values")

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        def bound() -> tuple[str, int]:
            key = p.keyword(Assumption.parameters)
            p.expect("=")
            return key, p.integer()

        def assumption() -> Assumption:
            return Assumption(**dict(p.listed("<>", bound)))

        def entry() -> tuple[Use, list[Assumption]]:
            return p.operand(), p.listed("[]", assumption) if p.peek() == "[" else [assumption()]

        entries = p.separated(entry)
        p.expect(":")
        state.operands["values"], state.types["values"] = [use for use, _ in entries], p.types()
        kind = cls.definition.fields["assumptions"]
        assert isinstance(kind, Attr)
        state.attrs["assumptions"] = kind.kind.encode([each for _, each in entries])
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        entries = []
        for value, choices in zip(self.values, self.assumptions, strict=True):
            text = ", ".join(p.attribute(each).removeprefix(f"#{each.name}") for each in choices)
            entries.append(p.value(value) + (text if len(choices) == 1 else f"[{text}]"))
        start, end = (f"{p.newline}    ", f"{p.newline} ") if len(entries) > 1 else ("", "")
        text = f" {', '.join(start + entry for entry in entries)}{end}"
        return f"{text} : {p.types(self.operand_types)}{p.attr_dict(self, ['assumptions'])}"

    def verify_signature(self) -> None:
        if len(self.assumptions) != len(self.operands):
            raise self.error("needs a list of assumptions for each operand")
