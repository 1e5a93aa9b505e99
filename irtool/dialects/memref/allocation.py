"""Ops that obtain and release memory: on the heap, on the stack, and global."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.memref.layouts import symbol_count
from irtool.dialects.memref.rules import Aligned, require_identity_layouts, require_same_space
from irtool.dialects.shaped.rules import (
    mixed_shape,
    of_rank,
    require_dynamic_sizes,
    require_result,
    require_same_element,
    static,
)
from irtool.ir.attributes import UNIT, TypeAttr
from irtool.ir.constraints import ANY_MEMREF, ANY_TYPE, RANKED_MEMREF
from irtool.ir.core import Operation, Value
from irtool.ir.elements import ElementsAttr
from irtool.ir.field_rules import counted
from irtool.ir.fields import (
    Attr,
    Body,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.interfaces import RegionBranch, ReturnLike
from irtool.ir.kinds import ANY_ATTR, SYMBOL_REF, type_of
from irtool.ir.sizes import HasResultSizes, Size
from irtool.ir.symbols import Symbol, Symbols, SymbolUser
from irtool.ir.traits import AllocationScope, Pure, RecursiveEffects, Terminator, require_types
from irtool.ir.types import INDEX, MemRefType, RankedType, TensorType
from irtool.ir.unknown import UnknownOp
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Allocation(Aligned, HasResultSizes):
    """Takes a value for each `?` of the shape, and one for each symbol of the layout."""

    dynamic_sizes = Operands(INDEX)
    symbols = Operands(INDEX)
    result: Result[MemRefType]

    syntax = "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($result)"

    @property
    def sizes(self) -> tuple[int | Value, ...]:
        return mixed_shape(self.result.type, self.dynamic_sizes)

    def verify_signature(self) -> None:
        type, given = self.result.type, len(self.symbols)
        require_dynamic_sizes(self, self.dynamic_sizes, type)
        if (wanted := symbol_count(type)) is not None and wanted != given:
            raise self.error(
                f"needs {counted(wanted, 'symbol')} for the layout of {type}, but has {given}"
            )

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        return self.sizes


class Alloc(Allocation, name="memref.alloc"):
    """New memory on the heap, with undefined contents."""

    result = Result(RANKED_MEMREF, effects=["allocate"], hint="alloc")


class Alloca(Allocation, name="memref.alloca"):
    """New memory with undefined contents, which lasts until the enclosing scope ends."""

    result = Result(RANKED_MEMREF, effects=["allocate stack"], hint="alloca")

    def verify(self) -> None:
        if not any(isinstance(op, AllocationScope | UnknownOp) for op in self.ancestors()):
            raise self.error("must be inside an op that frees it, such as a function")


class Realloc(Aligned, name="memref.realloc"):
    """Frees `source`, and gives memory of another size that starts with the same elements."""

    source = Operand(of_rank(RANKED_MEMREF, 1), effects=["read", "free"])
    dynamic_size = OptionalOperand(INDEX)
    result = Result(of_rank(RANKED_MEMREF, 1), effects=["allocate", "write"])

    syntax = "$source (`(` $dynamic_size^ `)`)? attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        require_identity_layouts(self, source, result)
        require_same_space(self, source, result)
        require_same_element(self, source, result)
        require_dynamic_sizes(self, self.operands[1:], result)


class Dealloc(Operation, name="memref.dealloc"):
    """Frees the heap memory of `memref`."""

    memref = Operand(ANY_MEMREF, effects=["free"])

    syntax = "$memref attr-dict `:` type($memref)"


class AllocaScope(
    RegionBranch, CustomSyntax, AllocationScope, RecursiveEffects, name="memref.alloca_scope"
):
    """Runs `body`, then frees the stack memory that was allocated in it."""

    body = Body("one", terminator="memref.alloca_scope.return", implicit=True)
    returned = Results(ANY_TYPE)

    runs = "once"

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.types["returned"] = p.arrow_types()
        state.regions["body"] = [p.region()]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        types = f"  -> ({p.types(self.result_types)})" if self.results else " "
        body = p.region(self.body, args=False, terminator=bool(self.results))
        return f"{types} {body}{p.attr_dict(self)}"

    def verify(self) -> None:
        block = self.body.entry
        if block.args:
            raise self.error("takes no block arguments")
        returned = block.terminator.operand_types
        require_types(self, "the values that its body returns", returned, self.result_types)


class AllocaScopeReturn(Terminator, ReturnLike, Pure, name="memref.alloca_scope.return"):
    """Ends a `memref.alloca_scope`, with `values` as its results."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("memref.alloca_scope",)


class Global(Symbol, Aligned, name="memref.global"):
    """Memory that lasts as long as the program; without an initial value, it is external."""

    type = Attr(type_of("a ranked memref type", MemRefType))
    initial_value = OptionalAttr(ANY_ATTR)
    constant = Flag()

    syntax = (
        "($sym_visibility^)? (`constant` $constant^)? $sym_name"
        " `:` custom<contents>($type, $initial_value) attr-dict"
    )

    @property
    def elements(self) -> ElementsAttr | None:
        """The contents at the start, unless they are external or undefined."""
        return self.initial_value if isinstance(self.initial_value, ElementsAttr) else None

    @classmethod
    def parse_contents(cls, p: OpParser, state: OperationState) -> None:
        start, type = p.pos, p.type()
        if not isinstance(type, MemRefType) or not type.is_static:
            raise p.error(f"expected a memref of static shape, found {type}", start)
        state.attrs["type"] = TypeAttr(type)
        if not p.accept("="):
            return
        if p.accept("uninitialized"):
            state.attrs["initial_value"] = UNIT
            return
        start, value = p.pos, p.attribute(TensorType(type.shape, type.element))
        if not isinstance(value, ElementsAttr):
            raise p.error("expected 'uninitialized', or elements such as dense<0>", start)
        state.attrs["initial_value"] = value

    def print_contents(self, p: OpPrinter) -> str:
        type, value = p.type(self.type), self.initial_value
        if value is None:
            return type
        return f"{type} = {'uninitialized' if value is UNIT else p.attribute(value, True)}"

    def verify_signature(self) -> None:
        if not self.type.is_static:
            raise self.error(f"needs a static shape, but its type is {self.type}")
        if self.initial_value in (None, UNIT):
            return
        given = self.elements.type if self.elements else None
        if not isinstance(given, RankedType) or given.shape != self.type.shape:
            raise self.error(f"needs its initial value to be elements that fill {self.type}")
        require_same_element(self, given, self.type)


class GetGlobal(SymbolUser, Pure, name="memref.get_global"):
    """The memory of the `memref.global` named `symbol`."""

    symbol = Attr(SYMBOL_REF, key="name")
    result = Result(static(RANKED_MEMREF))

    syntax = "$symbol `:` type($result) attr-dict"

    def verify_symbols(self, symbols: Symbols) -> None:
        found = symbols.lookup(self, self.symbol)
        if not isinstance(found, Global):
            raise self.error(f"refers to @{self.symbol}, but there is no such memref.global")
        require_result(self, found.type)
