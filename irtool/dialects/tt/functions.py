"""Kernels, the functions that they call, and a program's place in the grid."""

from __future__ import annotations

from irtool.dialects.function_syntax import DirectCall, Function
from irtool.dialects.tt.pointers import require_alike
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Operands, Result
from irtool.ir.interfaces import InlinableFunction, ReturnLike
from irtool.ir.kinds import BOOL, numbered
from irtool.ir.symbols import Symbols, SymbolUser
from irtool.ir.traits import Pure, Terminator
from irtool.ir.types import I32
from irtool.syntax.ops.printer import OpPrinter

AXES = ("x", "y", "z")


class Func(Function, InlinableFunction, name="tt.func"):
    """A kernel if it is public; else a function that kernels call.

    In it, an `arith.divf` on f32 may be 2 ulp off, and an integer division of tiles gives poison
    where it would be undefined, because a mask may discard that element.
    """

    @property
    def inlining_obstacle(self) -> str | None:
        return "is marked noinline" if self.attrs.get("noinline") is BOOL.encode(True) else None

    def print(self, p: OpPrinter) -> str:
        # Triton names its layouts, as in `#blocked`, and a kernel is unreadable without that.
        p.attributes.keep_opaque_aliases()
        return super().print(p)


class Return(Terminator, ReturnLike, Pure, name="tt.return"):
    """Ends the function, with `values` as its results."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify(self) -> None:
        function = self.parent_op
        if isinstance(function, Func):
            require_alike(self, "its operands", self.operand_types, function.signature.results)


class Call(DirectCall, SymbolUser, name="tt.call"):
    """Calls the function named `callee`."""

    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"

    @property
    def inlining_obstacle(self) -> str | None:
        function = Symbols().lookup(self, self.callee)
        if isinstance(function, Func):
            types = function.signature.inputs, function.signature.results
            ends = [end for block in function.body.blocks if isinstance(end := block.last, Return)]
            if (self.operand_types, self.result_types) == types and all(
                end.operand_types == self.result_types for end in ends
            ):
                return None
        return "does not have the layouts of a 'tt.func'"

    def verify_symbols(self, symbols: Symbols) -> None:
        # A callee that is not found may be a function that stayed foreign.
        function = symbols.lookup(self, self.callee)
        if isinstance(function, Func):
            require_alike(self, "its operands", self.operand_types, function.signature.inputs)
            require_alike(self, "its results", self.result_types, function.signature.results)


class _GridQuery(Pure):
    axis = Attr(numbered(AXES, I32))
    result = Result(I32)

    syntax = "$axis attr-dict `:` type($result)"

    @property
    def dimension(self) -> int:
        return AXES.index(self.axis)


class GetProgramId(_GridQuery, name="tt.get_program_id"):
    """The index of this program along one axis of the grid."""


class GetNumPrograms(_GridQuery, name="tt.get_num_programs"):
    """The number of programs along one axis of the grid."""
