"""The func dialect: functions, calls and returns."""

from __future__ import annotations

from irtool.dialects.function_syntax import DICT_ARRAY, DirectCall, Function
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TYPE, instance_of
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.interfaces import CallLike, InlinableFunction, ReturnLike
from irtool.ir.kinds import SYMBOL_REF
from irtool.ir.symbols import Symbols, SymbolUser
from irtool.ir.traits import ConstantLike, Pure, Terminator, require_types
from irtool.ir.types import FunctionType
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Func(Function, InlinableFunction, name="func.func"):
    """A function, or the declaration of one."""

    no_inline = Flag()

    default_dialect = "func"

    @property
    def inlining_obstacle(self) -> str | None:
        if self.no_inline:
            return "is marked no_inline"
        if any("llvm.byval" in attrs.entries for attrs in self.arg_attrs or ()):
            return "takes a copy of what an argument points to"
        return None


class Return(Terminator, ReturnLike, Pure, name="func.return"):
    """Ends the function, with `values` as its results."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("func.func",)

    def verify(self) -> None:
        function = self.parent_op
        if isinstance(function, Func):
            require_types(self, "its operands", self.operand_types, function.signature.results)


def _signature_of(user: Operation, name: str, symbols: Symbols) -> FunctionType:
    function = symbols.lookup(user, name)
    if not isinstance(function, Func):
        raise user.error(f"refers to @{name}, but there is no such function")
    return function.signature


class Call(DirectCall, SymbolUser, name="func.call"):
    """Calls the function named `callee`."""

    no_inline = Flag()

    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"

    @property
    def inlining_obstacle(self) -> str | None:
        return "is marked no_inline" if self.no_inline else None

    def verify_symbols(self, symbols: Symbols) -> None:
        signature = _signature_of(self, self.callee, symbols)
        require_types(self, "its operands", self.operand_types, signature.inputs)
        require_types(self, "its results", self.result_types, signature.results)


class CallIndirect(CallLike, name="func.call_indirect"):
    """Calls the function that the value `callee` holds."""

    callee = Operand(instance_of("a function", FunctionType))
    arguments = Operands(ANY_TYPE)
    arg_attrs = OptionalAttr(DICT_ARRAY)
    res_attrs = OptionalAttr(DICT_ARRAY)
    returned = Results(ANY_TYPE)

    syntax = "$callee `(` $arguments `)` attr-dict `:` custom<callee_type>()"

    @classmethod
    def parse_callee_type(cls, p: OpParser, state: OperationState) -> None:
        inputs, results = p.signature()
        callee = [FunctionType(inputs, results)]
        state.types.update(callee=callee, arguments=inputs, returned=results)

    def print_callee_type(self, p: OpPrinter) -> str:
        return p.type(self.callee.type)

    def verify_signature(self) -> None:
        require_types(self, "its arguments", self.operand_types[1:], self.callee.type.inputs)
        require_types(self, "its results", self.result_types, self.callee.type.results)


class Constant(ConstantLike, SymbolUser, name="func.constant"):
    """The function named `value`, as a value."""

    value = Attr(SYMBOL_REF)
    result = Result(ANY_TYPE, hint="f")

    syntax = "attr-dict $value `:` type($result)"

    @property
    def constant(self) -> Attribute:
        return self.attrs["value"]

    def verify_symbols(self, symbols: Symbols) -> None:
        signature = _signature_of(self, self.value, symbols)
        require_types(self, "its results", self.result_types, [signature])
