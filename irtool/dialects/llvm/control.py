"""The ends of blocks."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.llvm.functions import Func
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Operand, Operands, OptionalOperand, Successor
from irtool.ir.traits import HasEdges, Pure, Terminator, require_types
from irtool.ir.types import I1

_EDGE = "${0}dest (`(` ${0}values^ `:` type(${0}values) `)`)?"


class Return(Terminator, Pure, name="llvm.return"):
    """Ends the function, with `value` as its result."""

    value = OptionalOperand(ANY_TYPE)

    syntax = "attr-dict ($value^ `:` type($value))?"

    def verify(self) -> None:
        function = self.parent_op
        if isinstance(function, Func):
            require_types(self, "its operands", self.operand_types, function.signature.results)


class Unreachable(Terminator, name="llvm.unreachable"):
    """Getting here is undefined."""

    syntax = "attr-dict"


# Not a `Branch`: passes would then merge blocks, and with them barriers that must stay apart.
class Jump(HasEdges, Pure):
    @property
    def passed(self) -> Sequence[Sequence[Value]]:
        """The values for the arguments of each successor."""
        return [self.successor_operands(index) for index in range(len(self.successors))]


class Br(Jump, name="llvm.br"):
    """Jumps to `dest`."""

    values = Operands(ANY_TYPE)
    dest = Successor()

    syntax = f"{_EDGE.format('')} attr-dict"

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.values


class CondBr(Jump, name="llvm.cond_br"):
    """Jumps to `true_dest` if `condition` holds, and else to `false_dest`."""

    condition = Operand(I1)
    true_values = Operands(ANY_TYPE)
    false_values = Operands(ANY_TYPE)
    true_dest = Successor()
    false_dest = Successor()

    syntax = f"$condition `,` {_EDGE.format('true_')} `,` {_EDGE.format('false_')} attr-dict"

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.false_values if index else self.true_values
