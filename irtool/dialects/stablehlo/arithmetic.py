"""Elementwise arithmetic."""

from __future__ import annotations

from irtool.dialects.scalar_bodies import HasScalarBody, is_number
from irtool.dialects.scalars import Scalars
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Operand, Result
from irtool.ir.traits import Pure
from irtool.ir.types import FunctionType, element_of
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Binary(HasScalarBody, Pure):
    """Its three types are written once if they are equal, and else as a function type."""

    lhs = Operand(ANY_TENSOR)
    rhs = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)

    syntax = "$lhs `,` $rhs attr-dict `:` custom<types>()"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        type = p.type()
        types = [*type.inputs, *type.results] if isinstance(type, FunctionType) else [type] * 3
        if len(types) != 3 or (isinstance(type, FunctionType) and len(type.results) != 1):
            raise state.error("needs two operand types and one result type")
        state.types.update(lhs=types[:1], rhs=types[1:2], result=types[2:])

    def print_types(self, p: OpPrinter) -> str:
        if self.lhs.type is self.rhs.type is self.result.type:
            return p.type(self.result.type)
        return p.signature(self.operand_types, self.result_types)

    def verify_signature(self) -> None:
        elements = [element_of(type) for type in (*self.operand_types, *self.result_types)]
        # Quantized types may differ in their scales.
        if len(set(elements)) > 1 and any(map(is_number, elements)):
            raise self.error("needs one element type for its operands and its result")


class Add(Binary, name="stablehlo.add"):
    """The sum. Integers wrap, and for booleans it is `or`."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.add(lhs, rhs)
