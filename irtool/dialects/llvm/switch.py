"""A branch with many ways."""

from __future__ import annotations

from irtool.dialects.cf import HasCases
from irtool.dialects.llvm.control import Jump
from irtool.ir.attributes import IntegerAttr
from irtool.ir.types import IntegerType
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Switch(HasCases, Jump, name="llvm.switch"):
    """Jumps to the block of the first case that equals `flag`, or else to `default_dest`."""

    syntax = """
        $flag `:` type($flag) `,` custom<cases>($case_values, $case_operand_segments) attr-dict
    """

    @classmethod
    def parse_cases(cls, p: OpParser, state: OperationState) -> None:
        def label(type: IntegerType) -> IntegerAttr:
            return IntegerAttr(p.integer(), type)

        cls.parse_default(p, state)
        p.expect("[")
        cls.parse_labelled(p, state, label, has_cases=p.peek() != "]")
        p.expect("]")

    def print_cases(self, p: OpPrinter) -> str:
        lines = [f"  {case.value}: {self.target(p, n)}" for n, case in enumerate(self.cases, 1)]
        listed = f",{p.newline}".join(lines) + p.newline * bool(lines)
        return f"{self.target(p, 0)} [{p.newline}{listed}]"
