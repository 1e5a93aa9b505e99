"""Pointer arithmetic, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.tt.pointers import loaded_type, require_alike, with_element
from irtool.ir.constraints import ANY_INTEGER, ANY_TYPE, elementwise
from irtool.ir.core import Operation
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Operand, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import BOOL, I32_ARRAY, numbered
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import I1, I32, Type
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_CACHE = numbered(("none", "ca", "cg", "wb", "cs", "wt", "cv"), I32, first=1)
_EVICTION = numbered(("evict_normal", "evict_first", "evict_last"), I32, first=1)
PADDING = numbered(("zero", "nan"), I32, first=1)
CACHE_HINTS = "oilist(`cacheModifier` `=` $cache | `evictionPolicy` `=` $evict)"
_TAIL = f"{CACHE_HINTS} attr-dict `:` custom<pointers>()"


class Reads(ComputesEffects):
    """May read any memory."""

    def own_effects(self) -> Sequence[Effect] | None:
        return [Effect("read", None)]


class Writes(ComputesEffects):
    """May write any memory."""

    def own_effects(self) -> Sequence[Effect] | None:
        return [Effect("write", None)]


class HasCacheHints(Operation):
    cache = OptionalAttr(_CACHE)
    evict = OptionalAttr(_EVICTION)


class AddPtr(Elementwise, Pure, name="tt.addptr"):
    """Moves each pointer by `offset` elements, a signed number."""

    ptr = Operand(ANY_TYPE, like="result")
    offset = Operand(elementwise(ANY_INTEGER))
    result = Result(ANY_TYPE, like="ptr")

    syntax = "$ptr `,` $offset attr-dict `:` type($result) `,` type($offset)"


class TypedByPointers(Operation):
    """Its syntax has only the type of `ptr`, from which those of its values follow."""

    @classmethod
    def parse_pointers(cls, p: OpParser, state: OperationState) -> None:
        pointers = p.type()
        loaded = loaded_type(pointers)
        if loaded is None:
            raise state.error("needs pointers to scalars or to a block")
        state.types["ptr"] = [pointers]
        for field in cls.definition.values:
            if field.name not in ("ptr", "mask"):
                count = 1 if field.is_result else len(state.operands.get(field.name, ()))
                state.types[field.name] = [loaded] * count

    def print_pointers(self, p: OpPrinter) -> str:
        return p.type(self.operands[0].type)


class _Access(TypedByPointers, HasCacheHints):
    """With a block pointer, it leaves out what lies outside the tensor in `boundary_check`."""

    ptr = Operand(ANY_TYPE)
    boundary_check = OptionalAttr(I32_ARRAY, key="boundaryCheck")

    def require_loaded_type(self, given: Sequence[Type]) -> None:
        if loaded := loaded_type(self.ptr.type):
            require_alike(self, "its values", given, [loaded] * len(given))


def mask_type(pointers: Type) -> Type:
    return with_element(pointers, I1)


class Load(_Access, Reads, name="tt.load"):
    """Reads through each pointer where `mask` holds; elsewhere gives `other`, or anything."""

    mask = OptionalOperand(ANY_TYPE, like="ptr", via=mask_type)
    other = OptionalOperand(ANY_TYPE)
    padding = OptionalAttr(PADDING)
    is_volatile = OptionalAttr(BOOL, key="isVolatile")
    result = Result(ANY_TYPE)

    syntax = f"$ptr (`,` $mask^)? (`,` $other^)? {_TAIL}"

    def own_effects(self) -> Sequence[Effect] | None:
        return None if self.is_volatile else super().own_effects()

    def verify_signature(self) -> None:
        if self.other is not None and self.mask is None:
            raise self.error("has an 'other' value, so it needs a mask")
        self.require_loaded_type([*self.operand_types[2:], self.result.type])


class Store(_Access, Writes, name="tt.store"):
    """Writes `value` through each pointer where `mask` holds."""

    value = Operand(ANY_TYPE)
    mask = OptionalOperand(ANY_TYPE, like="ptr", via=mask_type)

    syntax = f"$ptr `,` $value (`,` $mask^)? {_TAIL}"

    def verify_signature(self) -> None:
        self.require_loaded_type([self.value.type])
