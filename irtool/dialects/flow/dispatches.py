"""A dispatch in its three forms: a region, an isolated region, and a call of an executable."""

from __future__ import annotations

from irtool.dialects.builtin import Module
from irtool.dialects.iree_syntax import (
    SizedSource,
    Tied,
    parse_call_type,
    parse_count,
    parse_dims,
    parse_symbol,
    print_call_type,
    print_count,
    print_sized,
    print_symbol,
    require_dims,
)
from irtool.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Operand, Operands, Result, Results
from irtool.ir.interfaces import ReturnLike
from irtool.ir.kinds import STRING, SYMBOL_REF, array_of, attribute_of
from irtool.ir.symbols import DependsOnCode, SupportCode, Symbol, SymbolTable
from irtool.ir.traits import (
    AffineScope,
    IsolatedFromAbove,
    NoEffect,
    PartlyIsolated,
    Pure,
    RecursiveEffects,
    Terminator,
    require_types,
)
from irtool.ir.types import INDEX, Type
from irtool.syntax.ops.custom import CustomSyntax, NeedsGenericForm
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use


def _parse_workload(p: OpParser, state: OperationState) -> None:
    state.operands["workload"] = p.listed("[]", p.operand) if p.peek() == "[" else []


def _print_workload(p: OpPrinter, op: DispatchRegion | Launch) -> str:
    return f"[{p.values(op.workload)}]" if op.workload else ""


class Return(Terminator, ReturnLike, Pure, name="flow.return"):
    """Ends a dispatch, or the region that counts its workgroups."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify(self) -> None:
        op = self.parent_op
        if isinstance(op, DispatchRegion) and self.parent in op.body.blocks:
            require_types(self, "its operands", self.operand_types, op.result_types)


class DispatchRegion(RecursiveEffects, PartlyIsolated, CustomSyntax, name="flow.dispatch.region"):
    """Runs its body once. It marks the ops that will become one dispatch."""

    result_dims = Operands(INDEX)
    workload = Operands(INDEX)
    returned = Results(ANY_TYPE)
    body = Body()
    count = Body()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        dims: list[Use] = []

        def result() -> Type:
            dims.extend(parse_dims(p, type := p.type()))
            return type

        _parse_workload(p, state)
        state.types["returned"] = p.listed("()", result) if p.accept("->") else []
        state.operands["result_dims"] = dims
        state.add_attrs(p.keyword_attr_dict())
        state.regions["body"] = [p.region()]
        parse_count(p, state, "count")

    def print(self, p: OpPrinter) -> str:
        text = f"{_print_workload(p, self)} -> ({print_sized(p, self.returned, self.result_dims)})"
        text += p.attr_dict(self, with_keyword=True)
        return f"{text} {p.region(self.body)}{print_count(p, self.count, 'count')}"

    def verify_signature(self) -> None:
        require_dims(self, self.result_types, self.result_dims)


class Launch(Tied):
    """Its code takes the arguments, and then the results that are not tied to one."""

    workload = Operands(INDEX)
    arguments = Operands(ANY_TYPE)
    argument_dims = Operands(INDEX)
    result_dims = Operands(INDEX)
    returned = Results(ANY_TYPE)

    @classmethod
    def parse_operands(cls, p: OpParser, state: OperationState) -> None:
        _parse_workload(p, state)
        state.operands["arguments"] = p.listed("()", p.operand)
        state.add_attrs(p.attr_dict())
        p.expect(":")
        parse_call_type(p, state, sized=True)

    def print_operands(self, p: OpPrinter, attrs: str = "") -> str:
        types = print_call_type(p, self, self.arguments, self.argument_dims, self.result_dims)
        return f"{_print_workload(p, self)}({p.values(self.arguments)}){attrs} : {types}"

    def verify_signature(self) -> None:
        self.require_ties(len(self.arguments), len(self.results))
        require_dims(self, [value.type for value in self.arguments], self.argument_dims)
        require_dims(self, self.result_types, self.result_dims)


class Workgroups(
    Launch, IsolatedFromAbove, AffineScope, CustomSyntax, name="flow.dispatch.workgroups"
):
    """A dispatch whose body loads from its arguments and stores to its results."""

    body = Body()
    count = Body()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        cls.parse_operands(p, state)
        state.add_attrs(p.keyword_attr_dict())
        p.expect("=")
        state.regions["body"] = [p.region(p.listed("()", p.argument), may_shadow=True)]
        parse_count(p, state, "count")

    def print(self, p: OpPrinter) -> str:
        self.require_spellable(self.arguments)
        text = self.print_operands(p) + p.attr_dict(self, ["tied_operands"], with_keyword=True)
        text += f" ={p.newline}    ({', '.join(map(p.argument, self.body.entry.args))})"
        return f"{text} {p.region(self.body, args=False)}{print_count(p, self.count, 'count')}"

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("needs a body")


class Dispatch(Launch, CustomSyntax, name="flow.dispatch"):
    """Runs an export of an executable."""

    entry_points = Attr(array_of(attribute_of("a symbol", SymbolRefAttr)))

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if not p.peek().startswith("@"):
            raise p.expected("one entry point")
        state.attrs["entry_points"] = ArrayAttr([p.attribute(typed=False)])
        cls.parse_operands(p, state)

    def print(self, p: OpPrinter) -> str:
        self.require_spellable(self.arguments)
        if len(self.entry_points) != 1:
            raise NeedsGenericForm
        attrs = p.attr_dict(self, ("entry_points", "tied_operands"))
        return f" {p.attribute(self.entry_points[0])}{self.print_operands(p, attrs)}"


class ExecutableEnd(Terminator, name="flow.executable_end"):
    """Ends an executable. It is not printed."""

    syntax = "attr-dict"


class Executable(
    Symbol, SymbolTable, IsolatedFromAbove, SupportCode, CustomSyntax, name="flow.executable"
):
    """Holds exports, and a module with their functions."""

    body = Body("one", terminator="flow.executable_end", implicit=True)

    @property
    def shows_only_in_users(self) -> bool:
        return not self.is_public

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        parse_symbol(p, state)
        state.add_attrs(p.keyword_attr_dict())
        state.regions["body"] = [p.region()]

    def print(self, p: OpPrinter) -> str:
        attrs = p.attr_dict(self, self.definition.property_keys, with_keyword=True)
        return f"{print_symbol(p, self)}{attrs} {p.implied_region(self.body)}"


class Export(Symbol, DependsOnCode, IsolatedFromAbove, CustomSyntax, name="flow.executable.export"):
    """Names a function in the module of its executable, for dispatches to run."""

    function_ref = Attr(SYMBOL_REF)
    count = Body()

    @property
    def code(self) -> list[Operation]:
        return [op for op in self.parent or () if isinstance(op, Module)]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        parse_symbol(p, state)
        state.attrs["function_ref"] = SymbolRefAttr(STRING.decode(state.attrs["sym_name"]))
        if p.accept("as"):
            p.expect("(")
            state.attrs["sym_name"] = StringAttr(p.string())
            p.expect(")")
        parse_count(p, state, "workgroups")
        state.add_attrs(p.keyword_attr_dict())

    def print(self, p: OpPrinter) -> str:
        text = print_symbol(p, self, name=self.function_ref)
        if self.sym_name != self.function_ref:
            text += f" as({p.attribute(StringAttr(self.sym_name))})"
        text += print_count(p, self.count, "workgroups") or " "
        return text + p.attr_dict(self, self.definition.property_keys, with_keyword=True)


class TieShape(SizedSource, NoEffect, name="flow.dispatch.tie_shape"):
    """An operand or result of a dispatch, whose dynamic sizes are the given values."""

    source = Operand(ANY_TYPE)
    source_dims = Operands(INDEX)
    result = Result(ANY_TYPE, like="source")

    syntax = "$source attr-dict `:` custom<source>()"
