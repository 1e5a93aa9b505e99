"""The arith dialect."""

from __future__ import annotations

from irtool.dialects import arith, math
from irtool.dialects.arith.families import fastmath_flags
from irtool.interp.arrays.elementwise import is_in_kernel, operand_width, result_width
from irtool.interp.compiled.source import RULES, UNUSUAL, Source
from irtool.interp.dialects.arith import overflow_flags
from irtool.ir.core import Operation
from irtool.ir.types import F32

Lines = list[str] | None

_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_RING: dict[type, str] = {arith.AddI: "+", arith.SubI: "-", arith.MulI: "*"}
_BITWISE: dict[type, str] = {arith.AndI: "&", arith.OrI: "|", arith.XOrI: "^"}
_FLOAT: dict[type, str] = {arith.AddF: "+", arith.SubF: "-", arith.MulF: "*", arith.DivF: "/"}
_DIVISIONS: dict[type, str] = {
    arith.DivSI: "{a} // {b} if {a} >= 0 else -(-{a} // {b})",
    arith.RemSI: "{a} % {b} if {a} >= 0 else -(-{a} % {b})",
    arith.FloorDivSI: "{a} // {b}",
    arith.CeilDivSI: "-(-{a} // {b})",
    arith.DivUI: "{a} // {b}",
    arith.RemUI: "{a} % {b}",
    arith.CeilDivUI: "-(-{a} // {b})",
}
_UNSIGNED = (
    *(arith.DivUI, arith.RemUI, arith.CeilDivUI, arith.ShRUI, arith.MaxUI, arith.MinUI),
    *(arith.ExtUI, arith.IndexCastUI, arith.UIToFP),
)
_MAXIMA = arith.MaxSI, arith.MaxUI, arith.MaximumF, arith.MaxNumF


def _unsigned(name: str, width: int) -> str:
    return f"({name} & {(1 << width) - 1})"


def _read(op: Operation, name: str) -> str:
    """An integer operand, as `op` reads it."""
    width = operand_width(op)
    if isinstance(op, _UNSIGNED):
        return _unsigned(name, width)
    return f"(-{name})" if width == 1 else name


def _wrapped(op: Operation, result: str, number: str, *operands: str) -> Lines:
    flags, width = overflow_flags(op), result_width(op)
    if width == 1:
        return None if flags else [f"{result} = ({number}) & 1 == 1"]
    half, lines = 1 << width - 1, [f"{result} = {number}"]
    if "nuw" in flags:
        return [*lines, f"if not 0 <= {' | '.join([result, *operands])} < {half}: {UNUSUAL}"]
    wrap = UNUSUAL if flags else f"{result} = ({result} + {half} & {2 * half - 1}) - {half}"
    return [*lines, f"if not {-half} <= {result} < {half}: {wrap}"]


def rounded(op: Operation, result: str, number: str) -> Lines:
    """A double has room for one operation on f32s, so that rounding twice does no harm."""
    if fastmath_flags(op) or getattr(op, "rounding_mode", None):
        return None
    if op.results[0].type is F32:
        if isinstance(op, arith.DivF | math.Sqrt) and is_in_kernel(op):
            return None  # A GPU only approximates it, and the machine keeps track of that.
        return [f"single[0] = {number}; {result} = single[0]"]
    return [f"{result} = {number}"]


@RULES.register(*_RING)
def _ring(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    return _wrapped(op, result, f"{a} {_RING[type(op)]} {b}", a, b)


@RULES.register(*_BITWISE)
def _bitwise(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    return [f"{result} = {a} {_BITWISE[type(op)]} {b}"]


@RULES.register(*_DIVISIONS)
def _divide(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    a, b = _read(op, a), _read(op, b)
    inexact = f" or {a} % {b}" * bool(getattr(op, "exact", False))
    lines = _wrapped(op, result, _DIVISIONS[type(op)].format(a=a, b=b))
    return lines and [f"if {b} <= 0{inexact}: {UNUSUAL}", *lines]


@RULES.register(arith.ShLI, arith.ShRSI, arith.ShRUI)
def _shift(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    number = f"{_read(op, a)} {'<<' if isinstance(op, arith.ShLI) else '>>'} {b}"
    inexact = f" or {a} & (1 << {b}) - 1" * bool(getattr(op, "exact", False))
    lines = _wrapped(op, result, number, a)
    return lines and [f"if not 0 <= {b} < {operand_width(op)}{inexact}: {UNUSUAL}", *lines]


@RULES.register(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI)
def _extremum(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    relation = ">" if isinstance(op, _MAXIMA) else "<"
    return [f"{result} = {a} if {_read(op, a)} {relation} {_read(op, b)} else {b}"]


@RULES.register(arith.MaximumF, arith.MaxNumF, arith.MinimumF, arith.MinNumF)
def _float_extremum(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    if fastmath_flags(op):
        return None
    greater, less = (a, b) if isinstance(op, _MAXIMA) else (b, a)
    return [
        f"if {a} > {b}: {result} = {greater}",
        f"elif {a} < {b}: {result} = {less}",
        f"elif {a} == {b} and math.copysign(1, {a}) == math.copysign(1, {b}): {result} = {a}",
        f"else: {UNUSUAL}",
    ]


@RULES.register(arith.CmpI)
def _compare_integers(source: Source, op: arith.CmpI, result: str, a: str, b: str) -> Lines:
    width, relation = operand_width(op), _RELATIONS[op.predicate[-2:]]
    if op.predicate[0] == "u":
        a, b = _unsigned(a, width), _unsigned(b, width)
    sign = "-" * (width == 1 and op.predicate[0] == "s")
    return [*source.compare(op, f"{a} - {b}"), f"{result} = {sign}gap {relation} 0"]


@RULES.register(arith.CmpF)
def _compare_floats(source: Source, op: arith.CmpF, result: str, a: str, b: str) -> Lines:
    if fastmath_flags(op):
        return None
    predicate, unordered = op.predicate, f"({a} != {a} or {b} != {b})"
    holds = {"true": "True", "false": "False", "uno": unordered, "ord": f"not {unordered}"}.get(
        predicate
    )
    if holds is None:
        joint = "or" if predicate[0] == "u" else "and not"
        holds = f"{a} {_RELATIONS[predicate[1:]]} {b} {joint} {unordered}"
    return [*source.compare(op, f"{a} - {b}"), f"{result} = {holds}"]


@RULES.register(arith.Select)
def _select(source: Source, op: Operation, result: str, condition: str, a: str, b: str) -> Lines:
    return [f"{result} = {a} if +{condition} else {b}"]


@RULES.register(*_FLOAT)
def _float_arithmetic(source: Source, op: Operation, result: str, a: str, b: str) -> Lines:
    return rounded(op, result, f"{a} {_FLOAT[type(op)]} {b}")


@RULES.register(arith.NegF)
def _negate(source: Source, op: Operation, result: str, a: str) -> Lines:
    return rounded(op, result, f"-{a}")


@RULES.register(arith.ExtF, arith.TruncF)
def _convert_float(source: Source, op: Operation, result: str, a: str) -> Lines:
    return rounded(op, result, f"+{a}")


@RULES.register(arith.ExtSI, arith.IndexCast, arith.ExtUI, arith.IndexCastUI, arith.TruncI)
def _resize(source: Source, op: Operation, result: str, a: str) -> Lines:
    return None if getattr(op, "nneg", False) else _wrapped(op, result, f"+{_read(op, a)}")


@RULES.register(arith.SIToFP, arith.UIToFP)
def _to_float(source: Source, op: Operation, result: str, a: str) -> Lines:
    lines = None if getattr(op, "nneg", False) else rounded(op, result, f"float({_read(op, a)})")
    return lines and [f"if abs({_read(op, a)}) >> 53: {UNUSUAL}", *lines]


@RULES.register(arith.FPToSI, arith.FPToUI)
def _to_integer(source: Source, op: Operation, result: str, a: str) -> Lines:
    if (half := 1 << result_width(op) - 1) == 1:
        return None
    low = -half if isinstance(op, arith.FPToSI) else 0
    return [f"{result} = int({a})", f"if not {low} <= {result} < {half}: {UNUSUAL}"]
