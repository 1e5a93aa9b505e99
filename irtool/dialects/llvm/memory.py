"""Addresses, loads and stores. Atomic loads and stores stay foreign."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.llvm.families import INTEGERS, POINTERS, flag_set
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import I32_ARRAY, TYPE, integer, numbered
from irtool.ir.traits import Pure
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

DYNAMIC_INDEX = -(1 << 31)
"""Stands among the constant indices where an operand gives the index."""

_NO_WRAP = flag_set({"inbounds": 3, "nusw": 2, "nuw": 4})
_INDEX_LIMIT = 1 << 28


class GetElementPtr(Pure, name="llvm.getelementptr"):
    """Moves `base` by whole values of `elem_type`, then into that type by any further indices."""

    base = Operand(POINTERS)
    dynamic_indices = Operands(INTEGERS)
    constant_indices = Attr(I32_ARRAY, key="rawConstantIndices")
    elem_type = Attr(TYPE)
    no_wrap = Attr(_NO_WRAP, key="noWrapFlags", default=())
    result = Result(POINTERS)

    syntax = """
        custom<address>($no_wrap, $constant_indices) attr-dict
        `:` functional-type(operands, results) `,` $elem_type
    """

    @property
    def indices(self) -> Sequence[int | Value]:
        values = iter(self.dynamic_indices)
        return [next(values) if n == DYNAMIC_INDEX else n for n in self.constant_indices]

    @classmethod
    def parse_address(cls, p: OpParser, state: OperationState) -> None:
        flags: list[str] = []
        while not p.at_operand() and (not flags or p.accept("|")):
            flags.append(p.keyword(_NO_WRAP.keywords))
        state.attrs["noWrapFlags"] = _NO_WRAP.encode(tuple(flags))
        state.operands["base"] = [p.operand()]
        indices = p.listed("[]", p.mixed_index)
        if any(isinstance(n, int) and not -_INDEX_LIMIT <= n < _INDEX_LIMIT for n in indices):
            raise state.error("has a constant index that is too large")
        state.operands["dynamic_indices"] = [n for n in indices if isinstance(n, Use)]
        constants = [DYNAMIC_INDEX if isinstance(n, Use) else n for n in indices]
        state.attrs["rawConstantIndices"] = I32_ARRAY.encode(constants)

    def print_address(self, p: OpPrinter) -> str:
        return f"{'|'.join(self.no_wrap)} {p.value(self.base)}{p.mixed(self.indices)}".lstrip()

    def verify_signature(self) -> None:
        if self.constant_indices.count(DYNAMIC_INDEX) != len(self.dynamic_indices):
            raise self.error("needs one operand for each index that is not constant")


class Alloca(Operation, name="llvm.alloca"):
    """Room for `count` values of `elem_type`, until the function returns."""

    count = Operand(INTEGERS)
    elem_type = Attr(TYPE)
    alignment = OptionalAttr(integer())
    result = Result(POINTERS, effects=["allocate stack"])

    syntax = "$count `x` $elem_type attr-dict `:` functional-type(operands, results)"


class Access(Operation):
    volatile = Flag(key="volatile_")
    alignment = OptionalAttr(integer())
    ordering = Attr(numbered(["not_atomic"]), default="not_atomic")


class Load(Access, name="llvm.load"):
    """The value at `address`."""

    address = Operand(POINTERS)
    result = Result(ANY_TYPE)

    syntax = "(`volatile` $volatile^)? $address attr-dict `:` type($address) `->` type($result)"


class Store(Access, name="llvm.store"):
    """Writes `value` to `address`."""

    value = Operand(ANY_TYPE)
    address = Operand(POINTERS)

    syntax = """
        (`volatile` $volatile^)? $value `,` $address attr-dict `:` type($value) `,` type($address)
    """
