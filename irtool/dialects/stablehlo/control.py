"""Loops and branches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

from irtool.dialects.scf.yielding import require_arguments, typed_arguments
from irtool.dialects.stablehlo.types import require_compatible
from irtool.ir.constraints import ANY_TENSOR, ANY_TYPE
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.fields import Bodies, Body, Operand, Operands, Results
from irtool.ir.interfaces import LoopLike, RegionBranch, ReturnLike, Runs
from irtool.ir.traits import Pure, RecursiveEffects, Terminator
from irtool.ir.types import I1, I32, TensorType, Type
from irtool.syntax.ops.custom import CustomSyntax, NeedsGenericForm
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Return(Terminator, ReturnLike, Pure, name="stablehlo.return"):
    """Ends a region, and hands `values` to the op around it."""

    values = Operands(ANY_TYPE)

    syntax = "$values attr-dict (`:` type($values)^)?"

    @property
    def handed_on(self) -> Sequence[Value]:
        parent = self.parent_op
        return () if isinstance(parent, While) and self.parent is parent.cond.entry else self.values


def _require_returns(op: Operation, region: Region, wanted: Sequence[Type]) -> None:
    if isinstance(end := region.entry.last, Return):
        require_compatible(op, "the values that its region returns", end.operand_types, wanted)


class While(LoopLike, RecursiveEffects, CustomSyntax, name="stablehlo.while"):
    """Runs `body` on the carried values for as long as `cond` returns true for them."""

    inits = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE)
    cond = Body("one")
    body = Body("one")

    runs = "repeatedly"

    @property
    def may_not_end(self) -> bool:
        return True

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.inits

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.entry.args

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.body.entry.terminator.operands

    def flows(self) -> Iterator[tuple[Value, Value]]:
        for given in (self.inits, self.yielded_values):
            for taken in (self.cond.entry.args, self.iter_args, self.results):
                yield from zip(given, taken, strict=False)

    def argument_hints(self, block: Block) -> Sequence[str]:
        return ["iterArg"] * len(block.args)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        names, state.operands["inits"] = p.assignments()
        types = p.types() if names and p.accept(":") else []
        state.types.update(inits=types, outputs=types)
        state.add_attrs(p.keyword_attr_dict())
        for field, keyword in [("cond", "cond"), ("body", "do")]:
            p.expect(keyword)
            state.regions[field] = [p.region(typed_arguments(state, names, types))]

    def print(self, p: OpPrinter) -> str:
        # The syntax has one name and one type for a carried value, wherever it is.
        carried = (self.inits, self.cond.entry.args, self.iter_args, self.results)
        has_one_type = len({tuple(value.type for value in values) for values in carried}) == 1
        if not has_one_type or p.values(self.cond.entry.args) != p.values(self.iter_args):
            raise NeedsGenericForm
        types = f" : {p.types(self.operand_types)}" if self.inits else ""
        return (
            f"{p.assignments(self.iter_args, self.inits)}{types}"
            f"{p.attr_dict(self, with_keyword=True)}{p.newline}"
            f"cond {p.region(self.cond, args=False)} do {p.region(self.body, args=False)}"
        )

    def verify(self) -> None:
        carried = self.operand_types
        require_compatible(self, "its results", self.result_types, carried)
        for region in self.regions:
            require_compatible(self, "its region's arguments", region.entry.arg_types, carried)
        _require_returns(self, self.cond, [TensorType((), I1)])
        _require_returns(self, self.body, carried)


class Branches(RegionBranch, RecursiveEffects):
    """Its results are what the region that ran returns."""

    selector = Operand(ANY_TENSOR)
    outputs = Results(ANY_TYPE)

    runs: ClassVar[Runs] = "one of"
    selector_element: ClassVar[Type]

    def verify(self) -> None:
        wanted = [TensorType((), self.selector_element)]
        require_compatible(self, "its operands", self.operand_types, wanted)
        if not self.regions:
            raise self.error("needs at least one branch")
        for region in self.regions:
            require_arguments(self, region, ())
            _require_returns(self, region, self.result_types)


class If(Branches, name="stablehlo.if"):
    """Runs `true_branch` if `selector` holds, and else `false_branch`."""

    true_branch = Body("one")
    false_branch = Body("one")

    selector_element = I1


class Case(Branches, name="stablehlo.case"):
    """Runs the branch whose number is `selector`, or the last if there is no such branch."""

    branches = Bodies("one")

    selector_element = I32
