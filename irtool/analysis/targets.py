"""The target that a module states, in LLVM's terms."""

from __future__ import annotations

import re

from irtool.dialects.llvm.types import Pointer
from irtool.ir.attributes import (
    Attribute,
    DenseArrayAttr,
    IntegerAttr,
    OpaqueAttr,
    StringAttr,
    TypeAttr,
)
from irtool.ir.core import Operation
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import I32, INDEX, FloatType, IntegerType
from irtool.syntax.dlti import Spec, specs_of

SPIR64_TRIPLE = "spir64-unknown-unknown"
SPIR64_LAYOUT = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

_RULE = r"[eE]|m:[a-z]|ni(:\d+)+|F[in]\d+|[SPAG]\d+|[ifvn]\d+(:\d+)*|[pa]\d*(:\d+)+"
# Beside its own rules: LLVM's defaults, and what has no bearing on values in memory.
_ALSO_SPIR64 = (
    r"[if](8|16|32|64)(:\1){1,2}|i1(:8){1,2}|v(64|128)(:\3){1,2}|p\d*(:64){2,4}|G1|[SPA]0|n[\d:]+"
)
_NUMBERED = {
    "dlti.stack_alignment": "S",
    "dlti.program_memory_space": "P",
    "dlti.alloca_memory_space": "A",
    "dlti.global_memory_space": "G",
}
_FUNCTION_ALIGNMENT = r"#dlti\.function_pointer_alignment<(\d+), function_dependent ?= ?(\w+)>"


def target_triple(module: Operation) -> str | None:
    return _string(module, "llvm.target_triple", "target triple")


def llvm_layout(module: Operation) -> str | None:
    """As in mlir-translate, `llvm.data_layout` goes before a `#dlti.dl_spec`."""
    layout = _string(module, "llvm.data_layout", "data layout")
    if layout is None and (specs := specs_of(module)):
        if specs[0] is None or len(specs) > 1:
            raise module.error("has a data layout that irtool cannot read")
        layout = _translate(module, specs[0]) or None
    if layout and not all(re.fullmatch(_RULE, rule, re.ASCII) for rule in layout.split("-")):
        raise module.error("has a malformed data layout")
    return layout


def require_spir64(module: Operation) -> None:
    """Refuse a module that says anything of its target that 64-bit SPIR-V does not keep."""
    triple, layout = target_triple(module), llvm_layout(module)
    if triple and not triple.startswith(("spir64", "spirv64")):
        raise module.error(f"is for the target {StringAttr(triple)}, and not for 64-bit SPIR-V")
    for rule in layout.split("-") if layout else ():
        short = re.sub(r"(:\d+)\1$", r"\1", rule)
        if short not in SPIR64_LAYOUT.split("-") and not re.fullmatch(_ALSO_SPIR64, rule):
            raise module.error(f"has '{rule}' in its data layout, which 64-bit SPIR-V cannot keep")


def _string(module: Operation, key: str, what: str) -> str | None:
    value = module.attrs.get(key)
    if value is not None and not isinstance(value, StringAttr):
        raise module.error(f"has a {what}, which must be a string on the module")
    return None if value is None else value.value


def _translate(module: Operation, spec: Spec) -> str:
    rules = []
    for key in sorted(spec, key=lambda key: isinstance(key, TypeAttr)):
        value = spec[key]
        rule = _named(key.value, value) if isinstance(key, StringAttr) else _typed(key, value)
        if rule is None:
            raise module.error(f"has {key} = {value} in its data layout, which LLVM cannot hold")
        rules.append(rule)
    return "-".join(filter(None, rules))


def _named(key: str, value: Attribute) -> str | None:
    match key, value:
        case "dlti.endianness", StringAttr(order):
            return {"little": "e", "big": "E"}.get(order)
        case "dlti.mangling_mode", StringAttr(mode) if len(mode) == 1:
            return f"m:{mode}"
        case "dlti.legal_int_widths", DenseArrayAttr(widths, element) if (
            element is I32 and min(widths, default=-1) >= 0
        ):
            return f"n{':'.join(map(str, widths))}"
        case "dlti.function_pointer_alignment", OpaqueAttr(text):
            if found := re.fullmatch(_FUNCTION_ALIGNMENT, text):
                return f"F{'n' if found[2] == 'true' else 'i'}{found[1]}" if int(found[1]) else ""
        case _, IntegerAttr(number) if key in _NUMBERED:
            return f"{_NUMBERED[key]}{number}" if number else ""
    return None


def _typed(key: Attribute, value: Attribute) -> str | None:
    type = key.value if isinstance(key, TypeAttr) else None
    if type is INDEX:
        return ""
    if not isinstance(value, DenseElementsAttr) or (value.type.size or 0) > 4:
        return None
    bits = [each.value for each in value.elements() if isinstance(each, IntegerAttr)]
    match type:
        case Pointer(space) if len(bits) >= 3:
            return ":".join(map(str, [f"p{space}", *bits, bits[0]][:5]))
        case IntegerType(sign="") | FloatType("f16" | "f32" | "f64" | "f80" | "f128") if len(
            bits
        ) in (1, 2):
            return ":".join(map(str, [type, *dict.fromkeys(bits)]))
    return None
