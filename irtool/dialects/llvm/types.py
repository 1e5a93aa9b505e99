"""The dialect's types. Inside one of them, the others are written without `!llvm.`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.ir.types import DialectType, FunctionType, Type
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader

_UNSIGNED = range(1 << 32)


class LlvmType(DialectType):
    default_dialect = "llvm"
    keeps_aliases = False


class Void(LlvmType, name="llvm.void"):
    pass


class Label(LlvmType, name="llvm.label"):
    pass


class Metadata(LlvmType, name="llvm.metadata"):
    pass


class Token(LlvmType, name="llvm.token"):
    pass


class PpcFp128(LlvmType, name="llvm.ppc_fp128"):
    pass


class X86Amx(LlvmType, name="llvm.x86_amx"):
    pass


class Byte(LlvmType, name="llvm.byte"):
    width: int

    syntax = "`<` $width `>`"


class Pointer(LlvmType, name="llvm.ptr"):
    space: int = 0

    syntax = "(`<` $space^ `>`)?"
    lenient = True  # Before LLVM 18, a pointer could name the type that it points to.

    def verify(self) -> None:
        if self.space not in _UNSIGNED:
            raise ValueError("needs an address space from 0 to 2^32 - 1")


class Array(LlvmType, name="llvm.array"):
    length: int
    element: Type

    syntax = "`<` custom<length>($length) $element `>`"

    @staticmethod
    def parse_length(p: BodyReader) -> int:
        shape = p.shape()
        if len(shape) != 1 or shape[0] is None:
            raise p.error("expected one length and an 'x' before this")
        return shape[0]

    def print_length(self, p: BodyPrinter) -> str:
        return f"{self.length} x"

    def verify(self) -> None:
        _refuse([self.element], "an element", _NO_VALUES)


class Struct(LlvmType, name="llvm.struct"):
    """`members` is None in an opaque struct, and where a named one refers to itself."""

    members: tuple[Type, ...] | None
    packed: bool = False
    identifier: str | None = None
    opaque: bool = False

    syntax = "`<` custom<body>($members, $packed, $identifier, $opaque) `>`"

    @staticmethod
    def parse_body(p: BodyReader) -> tuple[Sequence[Type] | None, bool, str | None, bool]:
        identifier = p.string() if p.peek().startswith('"') else None
        if identifier is not None:
            if not p.accept(","):
                return None, False, identifier, False
            if p.accept("opaque"):
                return None, False, identifier, True
        packed = p.accept("packed")
        return p.listed("()", p.type), packed, identifier, False

    def print_body(self, p: BodyPrinter) -> str:
        parts = [] if self.identifier is None else [p.string(self.identifier)]
        if self.members is not None:
            parts.append(f"{'packed ' * self.packed}({p.types(self.members)})")
        return ", ".join(parts + ["opaque"] * self.opaque)

    def verify(self) -> None:
        _refuse(self.members or (), "a member", _NO_VALUES)


class Function(LlvmType, name="llvm.func"):
    result: Type
    inputs: tuple[Type, ...]
    variadic: bool = False

    syntax = "`<` $result ` ` `(` custom<inputs>($inputs, $variadic) `)` `>`"

    @staticmethod
    def parse_inputs(p: BodyReader) -> tuple[list[Type], bool]:
        inputs: list[Type] = []
        while p.accept(",") if inputs else p.peek() != ")":
            if p.accept("..."):
                return inputs, True
            inputs.append(p.type())
        return inputs, False

    def print_inputs(self, p: BodyPrinter) -> str:
        return ", ".join([*map(p.type, self.inputs), *["..."] * self.variadic])

    def verify(self) -> None:
        _refuse([self.result], "a result", (Function, Label, Metadata))
        _refuse(self.inputs, "an argument", (Function, Void))


class Target(LlvmType, name="llvm.target"):
    identifier: str
    types: tuple[Type, ...] = ()
    numbers: tuple[int, ...] = ()

    syntax = "`<` $identifier (`,` qualified($types)^)? (`,` $numbers^)? `>`"


_NO_VALUES = (Function, Label, Metadata, Token, Void)


def _refuse(types: Iterable[Type], role: str, refused: tuple[type, ...]) -> None:
    for type in types:
        if isinstance(type, refused):
            raise ValueError(f"cannot have {type} as {role}")


def address_space(type: Type) -> int | None:
    """None unless `type` is a pointer."""
    return type.space if isinstance(type, Pointer) else None


def struct_members(type: Type) -> Sequence[Type] | None:
    """None unless `type` is a struct that is neither named nor packed."""
    is_plain = isinstance(type, Struct) and type is Struct(type.members)
    return type.members if isinstance(type, Struct) and is_plain else None


def members_of(type: Array | Struct) -> Sequence[Type]:
    return (type.element,) * type.length if isinstance(type, Array) else type.members or ()


def member_type(type: Type, position: Iterable[int]) -> Type | None:
    """The type at `position` in nested structs and arrays, if there is one."""
    for index in position:
        members = type.members if isinstance(type, Struct) else None
        if members and 0 <= index < len(members):
            type = members[index]
        elif isinstance(type, Array) and 0 <= index < type.length:
            type = type.element
        else:
            return None
    return type


def function(signature: FunctionType, *, variadic: bool = False) -> Function:
    result = signature.results[0] if signature.results else Void()
    return Function(result, signature.inputs, variadic)


def signature_of(type: Function) -> FunctionType:
    """Without the further arguments of a variadic function."""
    return FunctionType(type.inputs, () if type.result is Void() else [type.result])
