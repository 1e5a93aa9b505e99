"""Comparing values, and choosing between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.arith.families import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INT_LIKE,
    HasFastMath,
    bools_like,
)
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import numbered
from irtool.ir.sizes import KeepsShape, Size
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import I1
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

INT_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)


class CmpI(Elementwise, Pure, name="arith.cmpi"):
    """Compares integers: as signed if `predicate` starts with s, as unsigned if with u."""

    predicate = Attr(numbered(INT_PREDICATES))
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE, like="lhs")
    result = Result(BOOL_LIKE, like="lhs", via=bools_like)

    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


class CmpF(HasFastMath, Elementwise, Pure, name="arith.cmpf"):
    """Compares floats. A NaN gives false if `predicate` starts with o, and true if with u."""

    predicate = Attr(numbered(FLOAT_PREDICATES))
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, like="lhs")
    result = Result(BOOL_LIKE, like="lhs", via=bools_like)

    syntax = "$predicate `,` $lhs `,` $rhs angled(`fastmath`, $fastmath) attr-dict `:` type($lhs)"


class Select(Elementwise, Pure, KeepsShape, name="arith.select"):
    """`true_value` where `condition` holds, and `false_value` elsewhere."""

    condition = Operand(BOOL_LIKE)
    true_value = Operand(ANY_TYPE)
    false_value = Operand(ANY_TYPE, like="true_value")
    result = Result(ANY_TYPE, like="true_value")

    syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` custom<types>()"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        first = p.type()
        condition, value = (first, p.type()) if p.accept(",") else (I1, first)
        state.types.update(condition=[condition], true_value=[value])

    def print_types(self, p: OpPrinter) -> str:
        condition, result = self.condition.type, self.result.type
        return p.type(result) if condition is I1 else p.types([condition, result])

    def verify_signature(self) -> None:
        condition, result = self.condition.type, self.result.type
        if condition not in (I1, bools_like(result)):
            raise self.error(f"needs an i1, or one for each element of {result}, as its condition")

    def result_sizes(self, result: Value[Any]) -> Sequence[Size] | None:
        # An i1 picks one whole value, and the other may have other sizes.
        return None if self.condition.type is I1 else super().result_sizes(result)
