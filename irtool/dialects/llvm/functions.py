"""Functions and direct calls. Variadic functions and indirect calls stay foreign."""

from __future__ import annotations

from irtool.dialects.function_syntax import (
    DICT_ARRAY,
    parse_attributes_and_body,
    parse_signature,
    print_signature,
    verify_dictionaries,
)
from irtool.dialects.llvm import types
from irtool.dialects.llvm.families import HasFastMath
from irtool.ir.attributes import Enumeration, TypeAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Flag, Operands, OptionalAttr, OptionalResult
from irtool.ir.interfaces import CallLike
from irtool.ir.kinds import (
    ANY_ATTR,
    I32_ARRAY,
    SYMBOL_REF,
    Kind,
    enum_of,
    integer,
    numbered,
)
from irtool.ir.symbols import Symbol, Symbols, SymbolUser
from irtool.ir.traits import AffineScope, AllocationScope, IsolatedFromAbove, require_types
from irtool.ir.types import I32, FunctionType
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

LINKAGE = Enumeration("llvm.linkage", ("external", "internal", "private"))
CONVENTION = Enumeration("llvm.cconv", ("ccc", "spir_funccc", "spir_kernelcc"))
_TAIL_CALL = Enumeration("llvm.tailcallkind", ("none",))

_SIGNATURE: Kind[FunctionType] = Kind(
    "an !llvm.func type with a fixed number of arguments",
    lambda attr: isinstance(attr, TypeAttr) and types.signature_of(attr.value) is not None,
    lambda attr: types.signature_of(attr.value) or FunctionType((), ()),
    lambda signature: TypeAttr(types.function(signature)),
)


class CallAttributes(Operation):
    """What a function says of itself, and a call of its callee."""

    convention = Attr(enum_of(CONVENTION), key="CConv", default=CONVENTION("ccc"))
    convergent = Flag()
    no_unwind = Flag()
    will_return = Flag()
    no_inline = Flag()
    always_inline = Flag()
    memory_effects = OptionalAttr(ANY_ATTR)

    @classmethod
    def parse_convention(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() in CONVENTION.cases:
            state.attrs["CConv"] = CONVENTION(p.keyword())

    def print_convention(self, p: OpPrinter) -> str:
        return "" if self.convention.case == "ccc" else f" {self.convention.case}"


class Func(
    CallAttributes,
    Symbol,
    IsolatedFromAbove,
    AffineScope,
    AllocationScope,
    CustomSyntax,
    name="llvm.func",
):
    """A function, or the declaration of one."""

    signature = Attr(_SIGNATURE, key="function_type")
    arg_attrs = OptionalAttr(DICT_ARRAY)
    res_attrs = OptionalAttr(DICT_ARRAY)
    linkage = Attr(enum_of(LINKAGE), default=LINKAGE("external"))
    unnamed_addr = Attr(numbered(["none"]), default="none")
    visibility = Attr(numbered(["default"]), key="visibility_", default="default")
    passthrough = OptionalAttr(ANY_ATTR)
    reqd_work_group_size = OptionalAttr(I32_ARRAY)
    work_group_size_hint = OptionalAttr(I32_ARRAY)
    intel_reqd_sub_group_size = OptionalAttr(integer(I32))
    body = Body()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() in LINKAGE.cases:
            state.attrs["linkage"] = LINKAGE(p.keyword())
        cls.parse_convention(p, state)
        signature, arguments = parse_signature(p, state)
        state.attrs["function_type"] = stored = _SIGNATURE.encode(signature)
        if not _SIGNATURE.accepts(stored) or _SIGNATURE.decode(stored) is not signature:
            raise state.error("needs LLVM's types, and at most one result")
        parse_attributes_and_body(p, state, arguments)

    def print(self, p: OpPrinter) -> str:
        text = "" if self.linkage.case == "external" else f" {self.linkage.case}"
        text += self.print_convention(p)
        text += f" {p.symbol(self.sym_name)}"
        text += print_signature(p, self.signature, self.body, self.arg_attrs, self.res_attrs)
        spelled = ("CConv", "linkage", "sym_name", "function_type", "arg_attrs", "res_attrs")
        text += p.attr_dict(self, spelled, with_keyword=True)
        return f"{text} {p.region(self.body, args=False)}" if self.body.blocks else text

    def verify_signature(self) -> None:
        verify_dictionaries(self, self.signature, self.arg_attrs, self.res_attrs)

    def verify(self) -> None:
        if self.body.blocks:
            given = self.body.entry.arg_types
            require_types(self, "its entry block's arguments", given, self.signature.inputs)
        elif self.linkage.case != "external":
            raise self.error("has no body, so its linkage must be external")


class Call(CallLike, CallAttributes, HasFastMath, SymbolUser, name="llvm.call"):
    """Calls the function named `callee`."""

    callee = Attr(SYMBOL_REF)
    arguments = Operands(ANY_TYPE)
    bundled = Operands(ANY_TYPE)
    op_bundle_sizes = Attr(I32_ARRAY, default=())
    tail_call = Attr(enum_of(_TAIL_CALL), key="TailCallKind", default=_TAIL_CALL("none"))
    result = OptionalResult(ANY_TYPE)

    syntax = """
        `` custom<convention>($convention) $callee `(` $arguments `)` attr-dict
        `:` functional-type($arguments, results)
    """

    def verify_signature(self) -> None:
        if self.bundled or self.op_bundle_sizes:
            raise self.error("needs a tag for each operand bundle")

    def verify_symbols(self, symbols: Symbols) -> None:
        # A callee that is not found may be a function that stayed foreign.
        function = symbols.lookup(self, self.callee)
        if isinstance(function, Func):
            require_types(self, "its operands", self.operand_types, function.signature.inputs)
            require_types(self, "its results", self.result_types, function.signature.results)
