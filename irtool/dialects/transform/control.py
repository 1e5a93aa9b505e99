"""Sequences of transforms, and how one runs another."""

from __future__ import annotations

from irtool.dialects.function_syntax import SpelledAsFunction
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Flag, Operands, OptionalOperand, Results
from irtool.ir.kinds import SYMBOL_REF, numbered
from irtool.ir.traits import Terminator
from irtool.ir.types import I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_FAILURES = numbered(["propagate", "suppress"], I32, first=1)


class Yield(Terminator, name="transform.yield"):
    """Ends a sequence, with `values` as its results."""

    values = Operands(ANY_TYPE)

    syntax = "$values attr-dict (`:` type($values)^)?"


class NamedSequence(SpelledAsFunction, name="transform.named_sequence"):
    """A script, or a part of one that others include."""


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
