"""Loops whose iterations run one after another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects.scf.yielding import require_arguments, require_yields, typed_arguments
from irtool.ir.attributes import UNIT
from irtool.ir.constraints import ANY_TYPE, SIGNLESS_OR_INDEX
from irtool.ir.core import Value
from irtool.ir.fields import Body, Flag, Operand, Operands, Results
from irtool.ir.interfaces import CounterBounds, CountingLoop, LoopLike, ReturnLike
from irtool.ir.traits import AllocationScope, Pure, RecursiveEffects, Terminator, require_types
from irtool.ir.types import I1, INDEX
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Argument, OperationState


class For(CountingLoop, RecursiveEffects, AllocationScope, CustomSyntax, name="scf.for"):
    """Counts from `lower_bound` by a positive `step`, while below `upper_bound`."""

    lower_bound = Operand(SIGNLESS_OR_INDEX)
    upper_bound = Operand(SIGNLESS_OR_INDEX, like="lower_bound")
    step = Operand(SIGNLESS_OR_INDEX, like="lower_bound")
    inits = Operands(ANY_TYPE)
    unsigned = Flag(key="unsignedCmp")
    outputs = Results(ANY_TYPE, like="inits")
    body = Body("one", terminator="scf.yield", implicit=True)

    @property
    def induction_var(self) -> Value:
        return self.body.entry.args[0]

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        return [CounterBounds(self.lower_bound, self.upper_bound, self.step, self.unsigned)]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("unsigned"):
            state.attrs["unsignedCmp"] = UNIT
        counter = p.new_name()
        for keyword, field in (("=", "lower_bound"), ("to", "upper_bound"), ("step", "step")):
            p.expect(keyword)
            state.operands[field] = [p.operand()]
        carried = []
        if p.accept("iter_args"):
            names, state.operands["inits"] = p.assignments()
            p.expect("->")
            state.types["inits"] = p.result_types()
            carried = typed_arguments(state, names, state.types["inits"])
        type = p.type() if p.accept(":") else INDEX
        state.types["lower_bound"] = [type]
        state.regions["body"] = [p.region([Argument(counter, type), *carried])]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        counter = self.induction_var
        lower, upper, step = map(p.value, self.operands[:3])
        text = " unsigned" if self.unsigned else ""
        text += f" {p.value(counter)} = {lower} to {upper} step {step}"
        if self.results:
            text += f" iter_args{p.assignments(self.iter_args, self.inits)}"
            text += f" -> ({p.types(self.result_types)})"
        if counter.type is not INDEX:
            text += f"  : {p.type(counter.type)}"
        body = p.implied_region(self.body, args=False)
        return f"{text} {body}{p.attr_dict(self, ['unsignedCmp'])}"

    def verify(self) -> None:
        require_arguments(self, self.body, [self.step.type, *self.result_types])
        require_yields(self, self.body, self.result_types)


class Condition(Terminator, ReturnLike, Pure, name="scf.condition"):
    """Hands `values` to the loop's `after` region if `condition` holds, and else to its results."""

    condition = Operand(I1)
    values = Operands(ANY_TYPE)

    syntax = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"
    parents = ("scf.while",)

    @property
    def handed_on(self) -> Sequence[Value]:
        return self.values


class While(LoopLike, RecursiveEffects, CustomSyntax, name="scf.while"):
    """Runs `before` and `after` in turn, until the condition that ends `before` is false."""

    inits = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE)
    before = Body("one", terminator="scf.condition")
    after = Body("one", terminator="scf.yield")

    runs = "repeatedly"

    @property
    def may_not_end(self) -> bool:
        return True

    @property
    def condition_op(self) -> Condition:
        end = self.before.entry.terminator
        assert isinstance(end, Condition)
        return end

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.inits

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.before.entry.args

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.after.entry.terminator.operands

    def flows(self) -> Iterator[tuple[Value, Value]]:
        for given in (self.inits, self.yielded_values):
            yield from zip(given, self.iter_args, strict=False)
        for taken in (self.results, self.after.entry.args):
            yield from zip(self.condition_op.values, taken, strict=True)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        names, state.operands["inits"] = p.assignments() if p.peek() == "(" else ([], [])
        p.expect(":")
        state.types["inits"], state.types["outputs"] = p.signature()
        state.regions["before"] = [p.region(typed_arguments(state, names, state.types["inits"]))]
        p.expect("do")
        state.regions["after"] = [p.region()]
        state.add_attrs(p.keyword_attr_dict())

    def print(self, p: OpPrinter) -> str:
        carried = f" {p.assignments(self.iter_args, self.inits)}" if self.inits else ""
        return (
            f"{carried} : {p.signature(self.operand_types, self.result_types)}"
            f" {p.region(self.before, args=False)} do {p.region(self.after)}"
            f"{p.attr_dict(self, with_keyword=True)}"
        )

    def verify(self) -> None:
        require_arguments(self, self.before, self.operand_types)
        forwarded = self.condition_op.operand_types[1:]
        require_types(self, "the values that its condition forwards", forwarded, self.result_types)
        require_arguments(self, self.after, self.result_types)
        require_yields(self, self.after, self.operand_types)
