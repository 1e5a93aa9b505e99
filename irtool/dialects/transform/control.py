"""Sequences of transforms, and how one runs another."""

from __future__ import annotations

from irtool.dialects.function_syntax import (
    DICT_ARRAY,
    parse_attributes_and_body,
    parse_signature,
    print_signature,
    verify_dictionaries,
)
from irtool.ir.attributes import StringAttr, TypeAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Flag, Operands, OptionalAttr, OptionalOperand, Results
from irtool.ir.kinds import SYMBOL_REF, numbered, type_of
from irtool.ir.symbols import VISIBILITIES, Symbol
from irtool.ir.traits import IsolatedFromAbove, Terminator, require_types
from irtool.ir.types import I32, FunctionType
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_FAILURES = numbered(["propagate", "suppress"], I32, first=1)


class Yield(Terminator, name="transform.yield"):
    """Ends a sequence, with `values` as its results."""

    values = Operands(ANY_TYPE)

    syntax = "$values attr-dict (`:` type($values)^)?"


class NamedSequence(Symbol, IsolatedFromAbove, CustomSyntax, name="transform.named_sequence"):
    """A script, or a part of one that others include."""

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
        text += p.attr_dict(self, self.definition.property_keys, with_keyword=True)
        return f"{text} {p.region(self.body, args=False)}" if self.body.blocks else text

    def verify_signature(self) -> None:
        verify_dictionaries(self, self.function_type, self.arg_attrs, self.res_attrs)

    def verify(self) -> None:
        if self.body.blocks:
            given = self.body.entry.arg_types
            require_types(self, "its entry block's arguments", given, self.function_type.inputs)


class Include(Operation, name="transform.include"):
    """Runs the named sequence `target`."""

    target = Attr(SYMBOL_REF)
    failures = Attr(_FAILURES, key="failure_propagation_mode")
    arguments = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE)

    syntax = """$target `failures` `(` $failures `)` ` ` `(` $arguments `)` attr-dict
        `:` functional-type($arguments, $outputs)"""


class Sequence(Operation, name="transform.sequence"):
    """Runs the transforms of its body in order. With `suppress`, it goes on after one fails."""

    root = OptionalOperand(ANY_TYPE)
    bindings = Operands(ANY_TYPE)
    failures = Attr(_FAILURES, key="failure_propagation_mode")
    outputs = Results(ANY_TYPE)
    body = Body("one", terminator="transform.yield", implicit=True)

    default_dialect = "transform"
    syntax = """`` custom<handles>($root, $bindings) (`->` type($outputs)^)?
        `failures` `(` $failures `)` attr-dict-with-keyword $body"""

    @classmethod
    def parse_handles(cls, p: OpParser, state: OperationState) -> None:
        if uses := p.operands():
            p.expect(":")
            types = p.listed("()", p.type) if p.peek() == "(" else p.types()
            state.operands.update(root=uses[:1], bindings=uses[1:])
            state.types.update(root=types[:1], bindings=types[1:])

    def print_handles(self, p: OpPrinter) -> str:
        types = p.types(self.operand_types)
        return types and f" {p.values(self.operands)} : {f'({types})' if self.bindings else types}"


class Foreach(Operation, name="transform.foreach"):
    """Runs its body for each op of `targets` in turn, and joins the results."""

    targets = Operands(ANY_TYPE)
    with_zip_shortest = Flag()
    outputs = Results(ANY_TYPE)
    body = Body("one", terminator="transform.yield", implicit=True)

    syntax = """$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets)
        (`->` type($outputs)^)? $body attr-dict"""
