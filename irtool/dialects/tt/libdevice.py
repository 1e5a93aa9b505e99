"""The usual functions of NVIDIA's libdevice and AMD's OCML, as scalar bodies."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import reduce

from irtool.dialects.arith.families import FASTMATH
from irtool.dialects.numerics.encodings import bits_of
from irtool.dialects.scalars import Scalars
from irtool.ir.core import Value
from irtool.ir.types import F32, F64, FloatType, IntegerType, bit_width

_SYMBOL = re.compile(r"__nv_(?:fast_)?(\w+)|__ocml_(\w+)_f\d+|__triton_hip_(?:fast_)?(\w+)")
_ROUNDINGS = {"rn": "roundeven", "rz": "trunc", "rd": "floor", "ru": "ceil"}
_SAME_NAME = """
    acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log log10
    log1p log2 round rsqrt sin sinh sqrt tan tanh trunc isnan isinf isfinite
"""

Function = Callable[..., Value]
"""Takes the builder and the arguments. Its result may be of a wider or narrower type."""

_FUNCTIONS: dict[tuple[str, str], Function] = {}
"""By name, and by a letter for each argument: f for a float, i for an integer."""


def _define(names: str, letters: str, function: Function | str) -> None:
    """A string names the op of arith or math that does the same."""
    for name in names.split():
        _FUNCTIONS[name, letters] = _primitive(function) if isinstance(function, str) else function


def _primitive(name: str) -> Function:
    return lambda b, *args: b.results(name, *args)[0]


def _on_doubles(function: Function) -> Function:
    """For a formula whose steps would lose accuracy or overflow in f32."""

    def widened(b: Scalars, *args: Value) -> Value:
        return function(b, *[b.convert(each, F64) for each in args])

    return widened


def _norm(b: Scalars, *args: Value) -> Value:
    if b.result_types[0] is F64:
        b.refuse("calls a function that is known only for f32")
    root = b.sqrt(reduce(b.addf, [b.mulf(x, x) for x in args]))
    return b.select(reduce(b.ori, map(b.isinf, args)), math.inf, root)


def _scaled(b: Scalars, x: Value, power: Value) -> Value:
    """x times 2 to the `power`, which is cut to where any f32 has overflowed or vanished."""
    if x.type is F64:
        b.refuse("calls a function that is known only for f32")
    exponent = b.convert(b.addi(b.max(b.min(power, 400), -400), F64.format.bias), IntegerType(64))
    return b.mulf(b.convert(x, F64), b.bitcast(b.shli(exponent, F64.format.fraction_bits), to=F64))


def _to_integer(rounding: str, *, signed: bool = True) -> Function:
    """It saturates, as the GPU's instruction does. A NaN gives poison."""

    def convert(b: Scalars, x: Value) -> Value:
        (target,) = b.result_types
        whole = b.convert(b.results(rounding, x)[0], F64)
        low = -(1 << bit_width(target) - 1) if signed else 0
        end = low + (1 << bit_width(target))
        inside = b.results("fptosi" if signed else "fptoui", b.max(whole, low), to=target)[0]
        return b.select(b.compare("ge", whole, end), end - 1, inside)

    return convert


for _name in _SAME_NAME.split():
    _define(_name, "f", _name)
for _suffix, _rounding in _ROUNDINGS.items():
    for _source in ("float", "double"):
        _define(f"{_source}2int_{_suffix} {_source}2ll_{_suffix}", "f", _to_integer(_rounding))
        _unsigned = _to_integer(_rounding, signed=False)
        _define(f"{_source}2uint_{_suffix} {_source}2ull_{_suffix}", "f", _unsigned)
for _name in ("add", "sub", "mul"):
    _define(f"f{_name}_rn d{_name}_rn", "ff", f"{_name}f")
_define("fabs", "f", "absf")
_define("rint nearbyint", "f", "roundeven")
_define("llrint", "f", _to_integer("roundeven"))
_define("llround", "f", _to_integer("round"))
_define("finite", "f", "isfinite")
_define("signbit", "f", lambda b, x: b.compare("lt", bits_of(b, x), 0))
_define("saturate", "f", lambda b, x: b.minnumf(b.maxnumf(x, 0), 1))
_define("exp10", "f", lambda b, x: b.powf(10, x))
_define("rcbrt", "f", lambda b, x: b.divf(1, b.cbrt(x)))
_define("frsqrt_rn", "f", _on_doubles(_primitive("rsqrt")))
_define("fsqrt_rn dsqrt_rn", "f", _on_doubles(_primitive("sqrt")))
_define("frcp_rn drcp_rn", "f", _on_doubles(lambda b, x: b.divf(1, x)))
_define("normcdf", "f", _on_doubles(lambda b, x: b.mulf(b.erfc(b.mulf(x, -(0.5**0.5))), 0.5)))
_define("float_as_int float_as_uint double_as_longlong", "f", bits_of)
_define("atan2", "ff", "atan2")
_define("copysign", "ff", "copysign")
_define("pow", "ff", "powf")
_define("fmod", "ff", "remf")
_define("fmax", "ff", "maxnumf")
_define("fmin", "ff", "minnumf")
_define("fdim", "ff", lambda b, x, y: b.select(b.compare("le", x, y), 0, b.subf(x, y)))
_define("fdivide", "ff", lambda b, x, y: b.divf(x, y, fastmath=FASTMATH("afn")))
_define("fdiv_rn ddiv_rn", "ff", _on_doubles(_primitive("divf")))
_define("fma fma_rn fmaf_rn", "fff", "fma")
for _name, _count in (("hypot", 2), ("norm3d", 3), ("norm4d", 4)):
    _define(_name, "f" * _count, _on_doubles(_norm))
    _define(f"r{_name}", "f" * _count, _on_doubles(lambda b, *args: b.divf(1, _norm(b, *args))))
_define("powi pown", "fi", lambda b, x, n: b.fpowi(x, n))
_define("ldexp scalbn", "fi", _scaled)
_define("abs llabs iabs", "i", "absi")
_define("clz clzll", "i", "ctlz")
_define("popc popcll", "i", "ctpop")
_define("ffs ffsll", "i", lambda b, n: b.select(b.compare("eq", n, 0), 0, b.addi(b.cttz(n), 1)))
_define("int_as_float uint_as_float", "i", lambda b, n: b.bitcast(n, to=F32))
_define("longlong_as_double", "i", lambda b, n: b.bitcast(n, to=F64))
for _name in ("float", "double"):
    _define(f"int2{_name}_rn ll2{_name}_rn", "i", lambda b, n: b.sitofp(n, to=b.result_types[0]))
    _define(f"uint2{_name}_rn ull2{_name}_rn", "i", lambda b, n: b.uitofp(n, to=b.result_types[0]))
_define("mulhi mul64hi", "ii", lambda b, x, y: b.results("mulsi_extended", x, y)[1])
_define("umulhi umul64hi", "ii", lambda b, x, y: b.results("mului_extended", x, y)[1])


def call(b: Scalars, symbol: str, args: Sequence[Value]) -> Value:
    found = _SYMBOL.fullmatch(symbol)
    name = next(filter(None, found.groups())) if found else ""
    letters = "".join("f" if isinstance(each.type, FloatType) else "i" for each in args)
    # A last f or d only tells the type of the arguments.
    known = [
        key for end in ("", "f", "d") if (key := (name.removesuffix(end), letters)) in _FUNCTIONS
    ]
    if not known:
        b.refuse(f"calls {symbol!r}, a function that irtool does not know")
    return b.convert(_FUNCTIONS[known[0]](b, *args), b.result_types[0])
