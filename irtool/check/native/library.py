"""The fixed list of functions that checked code may call, and what each call becomes."""

from __future__ import annotations

from irtool.check.native.checks import OUTSIDE, Checks
from irtool.dialects import llvm
from irtool.ir.core import Value
from irtool.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    INDEX,
    FunctionType,
    IntegerType,
    Type,
    bit_width,
)
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.types import POINTER

PRINTERS: dict[str, Type | str] = {
    "printI64": I64,
    "printU64": INDEX,
    "printF16": F16,
    "printBF16": BF16,
    "printF32": F32,
    "printF64": F64,
    "printOpen": "( ",
    "printClose": " )",
    "printComma": ", ",
    "printNewline": "\n",
}
"""The functions of MLIR's runner, with the type of what each prints, or else its text."""

_MATH = {
    1: """
        acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor
        log log10 log1p log2 rint round roundeven sin sinh sqrt tan tanh trunc
    """,
    2: "atan2 copysign fmax fmin fmod pow",
    3: "fma",
}
_PASSED_AS: dict[Type, Type] = {INDEX: I64, F16: I16, BF16: I16}
_SIGNATURES = {
    **{
        name + suffix: FunctionType([type] * count, [type])
        for count, names in _MATH.items()
        for name in names.split()
        for suffix, type in (("", F64), ("f", F32))
    },
    **{
        name: FunctionType([] if isinstance(type, str) else [_PASSED_AS.get(type, type)], [])
        for name, type in PRINTERS.items()
    },
    "malloc": FunctionType([I64], [POINTER]),
    "aligned_alloc": FunctionType([I64, I64], [POINTER]),
    "free": FunctionType([POINTER], []),
    "memrefCopy": FunctionType([I64, POINTER, POINTER], []),
    "puts": FunctionType([POINTER], [I32]),
    "printString": FunctionType([POINTER], []),
    "abort": FunctionType([], []),
}


def call_library(checks: Checks, code: CpuCode, op: llvm.Call, name: str) -> Value | None:
    """Write what stands for a call of a function without a body."""
    if name not in _SIGNATURES:
        raise Refused(f"@{name} is not among the functions that native code may call")
    signature, given = _SIGNATURES[name], op.operands
    # MLIR declares `puts` without its result.
    if op.operand_types != signature.inputs or op.result_types not in (signature.results, ()):
        raise Refused(f"@{name} must have the type {signature}")

    def report(printer: str) -> None:
        bits = code.zero(I64)
        if not isinstance(PRINTERS[printer], str):
            number = code.cast(llvm.Bitcast, given[0], IntegerType(bit_width(given[0].type)))
            bits = code.cast(llvm.ZExt, number, I64)
        which = code.number(list(PRINTERS).index(printer), I64)
        checks.call(code, "print", which, bits, checks.site(code, OUTSIDE))

    if name in PRINTERS:
        report(name)
    elif name in ("puts", "printString"):
        checks.call(code, "text", given[0], checks.site(code, OUTSIDE))
        if name == "puts":
            report("printNewline")
            return code.zero(I32)
    elif name in ("malloc", "aligned_alloc"):
        return checks.call(code, "malloc", given[-1], checks.site(code, OUTSIDE), result=POINTER)
    elif name == "free":
        site = checks.site(code, "frees what is not a live allocation on the heap")
        checks.call(code, "free", given[0], site)
    elif name == "memrefCopy":
        checks.call(code, name, *given, checks.site(code, OUTSIDE))
    elif name == "abort":
        checks.require(code, code.number(0, IntegerType(1)), "aborts the program")
    else:
        return code.call(name, given, signature.results[0])
    return None
