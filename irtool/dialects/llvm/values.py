"""Constants, and the members of structs and arrays."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.llvm.types import member_type
from irtool.ir.attributes import ArrayAttr, Attribute, IntegerAttr, TypedAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import ANY_ATTR, I64_ARRAY
from irtool.ir.traits import ConstantLike, Pure
from irtool.ir.types import IntegerType, Type
from irtool.rewrite.builder import Builder
from irtool.rewrite.constants import materialize_constant, materializes_constants
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Constant(ConstantLike, Decomposable, name="llvm.mlir.constant"):
    """`value` as the result's type."""

    value = Attr(ANY_ATTR)
    result = Result(ANY_TYPE)

    syntax = "`(` $value `)` attr-dict `:` type($result)"

    @property
    def constant(self) -> Attribute:
        value, type = self.attrs["value"], self.result.type
        if isinstance(value, IntegerAttr) and isinstance(type, IntegerType):
            return IntegerAttr(value.value, type)
        # Folders take a constant's type from its attribute, so they must not see another.
        return value if isinstance(value, TypedAttr) and value.type is type else ArrayAttr((value,))

    def decompose(self, build: Builder) -> Sequence[Value] | None:
        op = materialize_constant("arith", self.constant, self.result.type)
        return build.insert(op).results if op else None


@materializes_constants("llvm")
def _materialize(value: Attribute, type: Type) -> Constant:
    return Constant.build(value=value, result=type)


class _Blank(Pure):
    result = Result(ANY_TYPE)

    syntax = "attr-dict `:` type($result)"


class Undef(_Blank, name="llvm.mlir.undef"):
    """Any value."""


class Poison(_Blank, name="llvm.mlir.poison"):
    """Any value, which spreads to what is computed from it."""


class Zero(_Blank, name="llvm.mlir.zero"):
    """The value with no bit set."""


class _MemberAccess(Pure):
    container = Operand(ANY_TYPE)
    position = Attr(I64_ARRAY)

    @classmethod
    def parse_container(cls, p: OpParser, state: OperationState) -> None:
        container = p.type()
        member = member_type(container, I64_ARRAY.decode(state.attrs["position"]))
        if member is None:
            raise state.error("needs the position of a member")
        state.types["container"] = [container]
        state.types["value" if "value" in cls.definition.fields else "result"] = [member]

    def print_container(self, p: OpPrinter) -> str:
        # mlir-opt ends these lines with a blank.
        return p.type(self.container.type) + " "

    def require_member(self, type: Type) -> None:
        member = member_type(self.container.type, self.position)
        if member is not None and member is not type:
            raise self.error(f"has {type} for a member of type {member}")


class InsertValue(_MemberAccess, name="llvm.insertvalue"):
    """`container` with `value` at `position`."""

    value = Operand(ANY_TYPE)
    result = Result(ANY_TYPE, like="container")

    syntax = "$value `,` $container `` $position attr-dict `:` custom<container>()"

    def verify_signature(self) -> None:
        self.require_member(self.value.type)


class ExtractValue(_MemberAccess, name="llvm.extractvalue"):
    """What `container` has at `position`."""

    result = Result(ANY_TYPE)

    syntax = "$container `` $position attr-dict `:` custom<container>()"

    def verify_signature(self) -> None:
        self.require_member(self.result.type)


class Freeze(Pure, name="llvm.freeze"):
    """`value`, or in place of poison some value that stays the same."""

    value = Operand(ANY_TYPE)
    result = Result(ANY_TYPE, like="value")

    syntax = "$value attr-dict `:` type($value)"
