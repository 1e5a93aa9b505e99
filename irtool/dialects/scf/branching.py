"""Ops that run at most one of their regions, once."""

from __future__ import annotations

from collections import Counter
from typing import ClassVar

from irtool.dialects.scf.yielding import require_arguments, require_yields
from irtool.ir.attributes import UNIT
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block
from irtool.ir.fields import Attr, Bodies, Body, Flag, Operand, Results
from irtool.ir.interfaces import RegionBranch, Runs
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.traits import RecursiveEffects
from irtool.ir.types import I1, INDEX
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class RunsOneRegion(RegionBranch, RecursiveEffects):
    """Its results are what the region that ran yields."""

    outputs = Results(ANY_TYPE)

    runs: ClassVar[Runs] = "one of"

    def verify(self) -> None:
        for region in self.regions:
            require_arguments(self, region, ())
            require_yields(self, region, self.result_types)


class If(RunsOneRegion, CustomSyntax, name="scf.if"):
    """Runs `then_region` if `condition` holds, and else `else_region`, which may be empty."""

    condition = Operand(I1)
    then_region = Body("one", terminator="scf.yield", implicit=True)
    else_region = Body("optional", terminator="scf.yield", implicit=True)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.operands["condition"] = [p.operand()]
        state.types["outputs"] = p.arrow_types()
        state.regions["then_region"] = [p.region()]
        if p.accept("else"):
            state.regions["else_region"] = [region := p.region()]
            if not region.blocks:
                region.append(Block())
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        types = f" -> ({p.types(self.result_types)})" if self.results else ""
        regions = [p.implied_region(region) for region in self.regions if region.blocks]
        return f" {p.value(self.condition)}{types} {' else '.join(regions)}{p.attr_dict(self)}"

    def verify(self) -> None:
        if self.results and not self.else_region.blocks:
            raise self.error("has results, so it needs an else region")


class IndexSwitch(RunsOneRegion, name="scf.index_switch"):
    """Runs the region of the case that equals `selector`, or else `default_region`."""

    selector = Operand(INDEX)
    cases = Attr(I64_ARRAY)
    default_region = Body("one", terminator="scf.yield", implicit=True)
    case_regions = Bodies("one", terminator="scf.yield")

    syntax = r"""
        $selector attr-dict (`->` type($outputs)^)? custom<cases>($cases, $case_regions)
        `\n` `` `default` $default_region
    """

    @classmethod
    def parse_cases(cls, p: OpParser, state: OperationState) -> None:
        cases, regions = [], []
        while p.accept("case"):
            cases.append(p.integer())
            regions.append(p.region())
        state.add_attrs({"cases": I64_ARRAY.encode(cases)})
        state.regions["case_regions"] = regions

    def print_cases(self, p: OpPrinter) -> str:
        pairs = zip(self.cases, self.case_regions, strict=True)
        return "".join([f"{p.newline}case {case} {p.region(region)}" for case, region in pairs])

    def verify_signature(self) -> None:
        if len(self.cases) != len(self.case_regions):
            raise self.error(f"needs as many case regions as cases, which is {len(self.cases)}")
        for case, count in Counter(self.cases).items():
            if count > 1:
                raise self.error(f"has the case {case} more than once")


class ExecuteRegion(RunsOneRegion, CustomSyntax, name="scf.execute_region"):
    """Runs `body`, which may have several blocks."""

    no_inline = Flag()
    body = Body()

    runs = "once"

    @property
    def is_transparent(self) -> bool:
        return not self.no_inline

    @property
    def may_not_end(self) -> bool:
        blocks = self.body.blocks
        order = {block: at for at, block in enumerate(blocks)}
        return any(order[to] <= order[block] for block in blocks for to in block.successors)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.types["outputs"] = p.arrow_types()
        if p.accept("no_inline"):
            state.attrs["no_inline"] = UNIT
        state.regions["body"] = [p.region()]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        head = p.arrow_types(self.result_types) + (" no_inline" if self.no_inline else "")
        return f"{head} {p.region(self.body)}{p.attr_dict(self, ['no_inline'])}"

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("needs at least one block")
