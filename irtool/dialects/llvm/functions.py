"""Functions and calls. A call with operand bundles or attributes on its arguments stays foreign."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from irtool.dialects.function_syntax import (
    DICT_ARRAY,
    parse_attributes_and_body,
    parse_signature,
    print_signature,
    verify_dictionaries,
)
from irtool.dialects.llvm import types
from irtool.dialects.llvm.families import HasFastMath
from irtool.ir.attributes import UNIT, Attribute, Enumeration, TypeAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Flag, Operands, OptionalAttr, OptionalResult
from irtool.ir.interfaces import CallLike
from irtool.ir.kinds import (
    ANY_ATTR,
    I32_ARRAY,
    SYMBOL_REF,
    Kind,
    enum_of,
    integer,
    numbered,
    type_of,
)
from irtool.ir.symbols import FunctionLike, Symbols, SymbolUser
from irtool.ir.traits import AffineScope, AllocationScope, IsolatedFromAbove, require_types
from irtool.ir.types import I32, FunctionType, Type
from irtool.ir.variants import Variant
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_LINKAGES = """
    external internal private available_externally linkonce linkonce_odr weak weak_odr appending
    extern_weak common
"""
_CONVENTIONS = """
    ccc spir_funccc spir_kernelcc fastcc coldcc cc_10 cc_11 tailcc ptx_kernelcc ptx_devicecc
    amdgpu_kernelcc
"""
LINKAGE = Enumeration("llvm.linkage", tuple(_LINKAGES.split()))
CONVENTION = Enumeration("llvm.cconv", tuple(_CONVENTIONS.split()))
_TAIL_CALL = Enumeration("llvm.tailcallkind", ("none", "notail", "musttail", "tail"))
_VISIBILITY = numbered(["default", "hidden", "protected"])
_UNNAMED_ADDRESS = numbered(["none", "local_unnamed_addr", "unnamed_addr"])

_SIGNATURE: Kind[FunctionType] = Kind(
    "an !llvm.func type",
    lambda attr: isinstance(attr, TypeAttr) and isinstance(attr.value, types.Function),
    lambda attr: types.signature_of(attr.value),
    lambda signature: TypeAttr(types.function(signature)),
)


class Linked(Operation):
    """What a function or a global says to the linker."""

    unnamed_addr = Attr(_UNNAMED_ADDRESS, default="none")
    visibility = Attr(_VISIBILITY, key="visibility_", default="default")
    dso_local = Flag()

    @classmethod
    def parse_visibility(cls, p: OpParser, state: OperationState) -> None:
        for key, kind in (("visibility_", _VISIBILITY), ("unnamed_addr", _UNNAMED_ADDRESS)):
            if p.peek() in kind.keywords[1:]:
                state.attrs[key] = kind.encode(p.keyword())
            if key == "visibility_" and "thread_local" in cls.definition.fields:
                state.add_attrs({"thread_local_": UNIT} if p.accept("thread_local") else {})

    def print_visibility(self) -> str:
        local = ["thread_local"] * getattr(self, "thread_local", False)
        words = self.visibility, *local, self.unnamed_addr
        return "".join(f" {word}" for word in words if word not in ("default", "none"))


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

    def print_convention(self) -> str:
        return "" if self.convention.case == "ccc" else f" {self.convention.case}"


class Func(
    CallAttributes,
    Linked,
    FunctionLike,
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
    passthrough = OptionalAttr(ANY_ATTR)
    reqd_work_group_size = OptionalAttr(I32_ARRAY)
    work_group_size_hint = OptionalAttr(I32_ARRAY)
    intel_reqd_sub_group_size = OptionalAttr(integer(I32))

    @property
    def is_variadic(self) -> bool:
        """Whether it takes further arguments after those of its `signature`."""
        return self.attrs["function_type"] is not _SIGNATURE.encode(self.signature)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() in LINKAGE.cases:
            state.attrs["linkage"] = LINKAGE(p.keyword())
        cls.parse_visibility(p, state)
        cls.parse_convention(p, state)
        ellipses: list[int] = []
        signature, arguments = parse_signature(p, state, ellipses)
        stored = types.function(signature, variadic=bool(ellipses))
        state.attrs["function_type"] = TypeAttr(stored)
        if types.signature_of(stored) is not signature:
            raise state.error("needs LLVM's types, and at most one result")
        parse_attributes_and_body(p, state, arguments)

    def print(self, p: OpPrinter) -> str:
        text = "" if self.linkage.case == "external" else f" {self.linkage.case}"
        text += f"{self.print_visibility()}{self.print_convention()} {p.symbol(self.sym_name)}"
        dicts = self.arg_attrs, self.res_attrs
        text += print_signature(p, self.signature, self.body, *dicts, is_variadic=self.is_variadic)
        spelled = "CConv", "linkage", "sym_name", "function_type", "arg_attrs", "res_attrs"
        text += p.attr_dict(self, (*spelled, "visibility_", "unnamed_addr"), with_keyword=True)
        return f"{text} {p.region(self.body, args=False)}" if self.body.blocks else text

    def verify_signature(self) -> None:
        verify_dictionaries(self, self.signature, self.arg_attrs, self.res_attrs)

    def verify(self) -> None:
        if self.body.blocks:
            given = self.body.entry.arg_types
            require_types(self, "its entry block's arguments", given, self.signature.inputs)
        elif self.linkage.case in ("internal", "private"):
            raise self.error("has no body, so its linkage must be external")


class _Calls(CallLike, CallAttributes, HasFastMath, CustomSyntax):
    arguments = Operands(ANY_TYPE)
    bundled = Operands(ANY_TYPE)
    op_bundle_sizes = Attr(I32_ARRAY, default=())
    tail_call = Attr(enum_of(_TAIL_CALL), key="TailCallKind", default=_TAIL_CALL("none"))
    variadic_type = OptionalAttr(type_of("an !llvm.func", types.Function), key="var_callee_type")
    result = OptionalResult(ANY_TYPE)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        cls.parse_convention(p, state)
        if p.peek() in _TAIL_CALL.cases:
            state.attrs["TailCallKind"] = _TAIL_CALL(p.keyword())
        pointer = [p.operand()] if p.at_operand() else []
        if not pointer:
            state.attrs["callee"] = SYMBOL_REF.encode(p.symbol())
        state.operands["arguments"] = pointer + p.listed("()", p.operand)
        if p.accept("vararg"):
            p.expect("(")
            state.attrs["var_callee_type"] = TypeAttr(p.type())
            p.expect(")")
        state.add_attrs(p.attr_dict())
        p.expect(":")
        head = [p.type()] if pointer else []
        if pointer:
            p.expect(",")
        inputs, results = p.signature()
        state.types["arguments"], state.types["result"] = [*head, *inputs], list(results)

    def print(self, p: OpPrinter) -> str:
        text, arguments, head = self.print_convention(), self.arguments, ""
        if self.tail_call.case != "none":
            text += f" {self.tail_call.case}"
        if isinstance(self, Call):
            text += f" {p.symbol(self.callee)}"
        else:
            text, head = f"{text} {p.value(arguments[0])}", f"{p.type(arguments[0].type)}, "
            arguments = arguments[1:]
        text += f"({p.values(arguments)})"
        if self.variadic_type:
            text += f" vararg({p.type(self.variadic_type)})"
        spelled = "CConv", "TailCallKind", "callee", "var_callee_type", "operandSegmentSizes"
        signature = p.signature([value.type for value in arguments], self.result_types)
        return f"{text}{p.attr_dict(self, spelled)} : {head}{signature}"

    def verify_signature(self) -> None:
        if self.bundled or self.op_bundle_sizes:
            raise self.error("needs a tag for each operand bundle")
        if self.variadic_type and not self.variadic_type.variadic:
            raise self.error("needs a variadic type after 'vararg'")


class Call(_Calls, SymbolUser, name="llvm.call"):
    """Calls the function named `callee`, or else the one that the first operand points to."""

    callee = Attr(SYMBOL_REF)

    def verify_symbols(self, symbols: Symbols) -> None:
        # A callee that is not found may be a function that stayed foreign.
        function = symbols.lookup(self, self.callee)
        if isinstance(function, Func):
            wanted, given = function.signature.inputs, self.operand_types
            if function.is_variadic and not self.variadic_type:
                raise self.error("calls a variadic function, so it needs its type after 'vararg'")
            given = given[: len(wanted)] if function.is_variadic else given
            require_types(self, "its operands", given, wanted)
            require_types(self, "its results", self.result_types, function.signature.results)


class IndirectCall(_Calls, Variant, of=Call):
    """Calls the function that the first of `arguments` points to."""

    @classmethod
    def applies(cls, attrs: Mapping[str, Attribute], types: Iterable[Type]) -> bool:
        return "callee" not in attrs

    def verify_signature(self) -> None:
        if not self.arguments or types.address_space(self.arguments[0].type) is None:
            raise self.error("needs a 'callee', or a pointer as its first operand")
