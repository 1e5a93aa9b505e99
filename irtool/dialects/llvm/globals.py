"""Global variables, and the addresses of symbols."""

from __future__ import annotations

from irtool.dialects.llvm import types
from irtool.dialects.llvm.families import POINTERS
from irtool.dialects.llvm.functions import LINKAGE, Linked
from irtool.ir.attributes import UNIT, Attribute, IntegerAttr, StringAttr, TypeAttr
from irtool.ir.fields import Attr, Body, Flag, OptionalAttr, Result
from irtool.ir.kinds import ANY_ATTR, SYMBOL_REF, TYPE, enum_of, integer
from irtool.ir.symbols import Symbol
from irtool.ir.traits import IsolatedFromAbove, Pure
from irtool.ir.types import I8, I32, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def string_bytes(text: StringAttr) -> bytes:
    return text.value.encode(errors="surrogateescape")


def implied_type(value: Attribute | None) -> Type | None:
    """The type of a global that holds a string."""
    return types.Array(len(string_bytes(value)), I8) if isinstance(value, StringAttr) else None


class Global(Linked, Symbol, IsolatedFromAbove, CustomSyntax, name="llvm.mlir.global"):
    """Memory that starts as `value`, or as what `initializer` returns."""

    type = Attr(TYPE, key="global_type")
    value = OptionalAttr(ANY_ATTR)
    constant = Flag()
    linkage = Attr(enum_of(LINKAGE))
    alignment = OptionalAttr(integer())
    addr_space = Attr(integer(I32, minimum=0))
    thread_local = Flag(key="thread_local_")
    initializer = Body()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.attrs["linkage"] = LINKAGE(p.keyword() if p.peek() in LINKAGE.cases else "external")
        cls.parse_visibility(p, state)
        if p.accept("constant"):
            state.attrs["constant"] = UNIT
        state.attrs["sym_name"] = StringAttr(p.symbol())
        p.expect("(")
        if not p.accept(")"):
            state.attrs["value"] = p.attribute()
            p.expect(")")
        state.add_attrs(p.attr_dict())
        state.attrs.setdefault("addr_space", IntegerAttr(0, I32))
        type = p.type() if p.accept(":") else implied_type(state.attrs.get("value"))
        if type is None:
            raise state.error("needs a type")
        state.attrs["global_type"] = TypeAttr(type)
        if p.at_region():
            state.regions["initializer"] = [p.region()]

    def print(self, p: OpPrinter) -> str:
        value = "" if self.value is None else p.attribute(self.value)
        text = f" {self.linkage.case}{self.print_visibility()}"
        text += f"{' constant' * self.constant} {p.symbol(self.sym_name)}({value})"
        spelled = ("linkage", "constant", "sym_name", "value", "global_type")
        text += p.attr_dict(self, (*spelled, "visibility_", "unnamed_addr", "thread_local_"))
        if implied_type(self.value) is None:
            text += f" : {p.type(self.type)}"
        return f"{text} {p.region(self.initializer)}" if self.initializer.blocks else text

    def verify_signature(self) -> None:
        if implied_type(self.value) not in (None, self.type):
            raise self.error("needs an array of i8 that is as long as its string")


class AddressOf(Pure, name="llvm.mlir.addressof"):
    """The address of a global or a function."""

    symbol = Attr(SYMBOL_REF, key="global_name")
    result = Result(POINTERS)

    syntax = "$symbol attr-dict `:` type($result)"
