"""The attributes of functions, calls and arguments that the `llvm` dialect itself defines."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from irtool.dialects import llvm
from irtool.export.spelling import Untranslatable, blaming
from irtool.ir.attributes import UNIT, ArrayAttr, Attribute, IntegerAttr, StringAttr
from irtool.ir.core import Operation
from irtool.ir.types import IntegerType, Type
from irtool.ir.unknown import UnknownOp

_CONVENTIONS = {"ccc": "", "spir_funccc": "spir_func ", "spir_kernelcc": "spir_kernel "}
_FLAGS = {
    "always_inline": "alwaysinline",
    "convergent": "convergent",
    "no_inline": "noinline",
    "no_unwind": "nounwind",
    "will_return": "willreturn",
}
_PASSED_THROUGH = (*_FLAGS.values(), "nofree", "norecurse", "nosync", "mustprogress")
_OF_POINTERS = ("noalias", "nonnull", "readonly", "writeonly")
_OF_INTEGERS = ("signext", "zeroext")
_EXCLUSIVE = (("alwaysinline", "noinline"), ("readonly", "writeonly"), _OF_INTEGERS)
_LARGEST_ALIGNMENT = 1 << 32


def require_translatable(op: Operation) -> None:
    if not op.name.startswith("llvm."):
        hint = f"; run --convert-{'triton-' * op.name.startswith('tt.')}to-llvm first"
        raise op.error(f"is not of the llvm dialect, so it cannot become LLVM IR{hint}")
    if isinstance(op, UnknownOp):
        raise op.error("has a form that irtool does not know, so it cannot become LLVM IR")
    with blaming(op):
        _require_known_attributes(op)


def _require_known_attributes(op: Operation) -> None:
    """An attribute without a dialect may be one of the op's own, which changes its meaning."""
    for key in op.attrs:
        # Triton's `noinline` is carried over to LLVM's functions, and means nothing there.
        if "." not in key and key not in op.definition.property_keys and key != "noinline":
            raise untranslated(key)
    if isinstance(op, llvm.Linked) and op.visibility != "default":
        raise untranslated("visibility_")
    if isinstance(op, llvm.Global) and op.thread_local:
        raise untranslated("thread_local_")
    if isinstance(op, llvm.Call) and op.tail_call.case == "musttail":
        raise untranslated("TailCallKind")
    if isinstance(op, llvm.CallAttributes) and op.convention.case not in _CONVENTIONS:
        raise untranslated("CConv")


def untranslated(key: str) -> Untranslatable:
    return Untranslatable(f"has the attribute '{key}', which irtool cannot write as LLVM IR")


def spell_convention(op: llvm.CallAttributes) -> str:
    return _CONVENTIONS[op.convention.case]


def spell_alignment(bytes: int) -> str:
    if not 0 < bytes <= _LARGEST_ALIGNMENT or bytes.bit_count() != 1:
        raise Untranslatable("needs an alignment that is a power of two, up to 2^32")
    return f"align {bytes}"


def function_attributes(op: llvm.CallAttributes) -> str:
    """`memory_effects` only helps an optimizer, and is left out."""
    words = {word for key, word in _FLAGS.items() if key in op.attrs}
    passthrough = op.attrs.get("passthrough", ArrayAttr(()))
    for item in passthrough.items if isinstance(passthrough, ArrayAttr) else [passthrough]:
        if not isinstance(item, StringAttr) or item.value not in _PASSED_THROUGH:
            raise Untranslatable(f"passes {item} through, which irtool cannot write as LLVM IR")
        words.add(item.value)
    return _listed(words)


def value_attributes(attrs: Mapping[str, Attribute], type: Type, *, is_result: bool) -> str:
    """Those of an argument or a result."""
    is_pointer = llvm.types.address_space(type) is not None
    allowed = ["noundef", *(_OF_INTEGERS if isinstance(type, IntegerType) else ())]
    if is_pointer:
        allowed += _OF_POINTERS[:2] if is_result else _OF_POINTERS
    words = []
    for key, value in attrs.items():
        dialect, _, word = key.partition(".")
        if dialect != "llvm":
            continue
        if word == "align" and is_pointer and isinstance(value, IntegerAttr):
            word = spell_alignment(value.value)
        elif word not in allowed or value is not UNIT:
            raise untranslated(key)
        words.append(word)
    return _listed(words)


def _listed(words: Collection[str]) -> str:
    for first, second in _EXCLUSIVE:
        if first in words and second in words:
            raise Untranslatable(f"cannot be both {first} and {second}")
    return "".join(f" {word}" for word in sorted(words))
