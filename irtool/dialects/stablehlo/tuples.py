"""Ops that bundle values, or order other ops."""

from __future__ import annotations

from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.dialects.stablehlo.types import Token, require_compatible
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Operand, Operands, Result, Results
from irtool.ir.kinds import integer
from irtool.ir.traits import Pure
from irtool.ir.types import I32, TupleType
from irtool.syntax.ops.custom import CustomSyntax, NeedsGenericForm
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Tuple(Pure, name="stablehlo.tuple"):
    """The tuple of `values`."""

    values = Operands(ANY_TYPE)
    result = Result(TupleType)

    syntax = "$values attr-dict `:` custom<type>()"

    @classmethod
    def parse_type(cls, p: OpParser, state: OperationState) -> None:
        if not isinstance(type := p.type(), TupleType):
            raise state.error("needs a tuple type")
        state.types.update(values=type.types, result=[type])

    def print_type(self, p: OpPrinter) -> str:
        if self.result.type is not TupleType(self.operand_types):
            raise NeedsGenericForm
        return p.type(self.result.type)

    def verify_signature(self) -> None:
        require_compatible(self, "its operands", self.operand_types, self.result.type.types)


class GetTupleElement(Pure, name="stablehlo.get_tuple_element"):
    """The member of `operand` at `index`."""

    operand = Operand(TupleType)
    index = Attr(integer(I32, minimum=0))
    result = Result(ANY_TYPE)

    syntax = "$operand `[` $index `]` attr-dict `:` functional-type(operands, results)"

    def verify_signature(self) -> None:
        if self.index >= len(types := self.operand.type.types):
            raise self.error(f"needs an index below {len(types)}")
        require_compatible(self, "its results", self.result_types, [types[self.index]])


class AfterAll(CompactTypes, Pure, name="stablehlo.after_all"):
    """A token that comes after each of `inputs`."""

    inputs = Operands(Token)
    result = Result(Token)

    syntax = "$inputs attr-dict `:` custom<types>()"


class CreateToken(Pure, name="stablehlo.create_token"):
    """A token that comes after nothing."""

    result = Result(Token)

    syntax = "attr-dict `:` type($result)"


class OptimizationBarrier(Pure, CustomSyntax, name="stablehlo.optimization_barrier"):
    """Its operands, unchanged. No pass looks through it."""

    inputs = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE, like="inputs")

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.add_attrs(p.attr_dict())
        if p.accept("("):
            p.expect(")")
            return
        state.operands["inputs"] = p.separated(p.operand)
        p.expect(":")
        state.types["inputs"] = p.types()

    def print(self, p: OpPrinter) -> str:
        return p.attr_dict(self) + (f" {p.values_and_types(self.inputs)}" if self.inputs else "()")
