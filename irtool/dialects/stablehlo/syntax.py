"""Pieces of syntax that ops of several families share."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.types import FunctionType, Type
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class CompactTypes(Operation):
    """`custom<types>()` writes the result's type if that implies the others, else a signature."""

    @classmethod
    def operand_type_for(cls, result: Type) -> Type:
        return result

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        type, definition = p.type(), cls.definition
        if not isinstance(type, FunctionType):
            count = sum(map(len, state.operands.values()))
            type = FunctionType([cls.operand_type_for(type)] * count, [type])
        fields = definition.operands.fields
        if len(type.results) != 1 or len(type.inputs) != sum(map(len, state.operands.values())):
            raise state.error("needs a type for each operand, and one result type")
        inputs = iter(type.inputs)
        state.types |= {f.name: [next(inputs) for _ in state.operands[f.name]] for f in fields}
        state.types[definition.results.fields[0].name] = type.results

    def print_types(self, p: OpPrinter) -> str:
        result = self.results[0].type
        if all(type is self.operand_type_for(result) for type in self.operand_types):
            return p.type(result)
        return p.signature(self.operand_types, self.result_types)
