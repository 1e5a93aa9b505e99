"""Which scalar op computes a function on each type."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.versions import NEW_LINALG_FUNCTIONS
from irtool.ir.core import Operation, Value
from irtool.ir.registry import lookup_op
from irtool.ir.types import I1, INDEX, ComplexType, FloatType, IntegerType, Type
from irtool.ir.unknown import UnregisteredOp

_FLOAT_OPS = {
    "abs": "math.absf",
    "negf": "arith.negf",
    "add": "arith.addf",
    "sub": "arith.subf",
    "mul": "arith.mulf",
    "div": "arith.divf",
    "max_signed": "arith.maximumf",
    "min_signed": "arith.minimumf",
} | {
    name: f"math.{name}"
    for name in [
        "exp",
        "log",
        "ceil",
        "floor",
        "round",
        "sqrt",
        "rsqrt",
        "tanh",
        "erf",
        "powf",
        *NEW_LINALG_FUNCTIONS,
    ]
}
_ORDERING_OPS = {
    "max_signed": "arith.maxsi",
    "min_signed": "arith.minsi",
    "max_unsigned": "arith.maxui",
    "min_unsigned": "arith.minui",
}
_INTEGER_OPS = _ORDERING_OPS | {
    "add": "arith.addi",
    "sub": "arith.subi",
    "mul": "arith.muli",
    "div": "arith.divsi",
    "div_unsigned": "arith.divui",
}
_BOOLEAN_OPS = {
    "add": "arith.ori",
    "mul": "arith.andi",
    "max_signed": "arith.maxsi",
    "min_signed": "arith.minsi",
}
_COMPLEX_OPS = {name: f"complex.{name}" for name in ("add", "sub", "mul", "div")}


class Unsupported(Exception):
    """There is no scalar op for these types. The message completes "... op"."""


def signless(type: Type) -> Type:
    return IntegerType(type.width) if isinstance(type, IntegerType) else type


def is_unsigned(type: Type) -> bool:
    """An i1 counts too, since true is greater than false."""
    return type is I1 or (isinstance(type, IntegerType) and type.sign == "u")


def _is_signless(type: Type) -> bool:
    return isinstance(type, IntegerType) and not type.sign


def scalar_op_name(function: str, type: Type) -> str | None:
    """The op that computes a unary or binary function on `type`, if one does by itself."""
    if isinstance(type, FloatType):
        return _FLOAT_OPS.get(function)
    if isinstance(type, ComplexType):
        return _COMPLEX_OPS.get(function)
    if _is_signless(type):
        return (_BOOLEAN_OPS if type is I1 else _INTEGER_OPS).get(function)
    return None


def cast_op_name(source: Type, target: Type, unsigned: bool) -> str | None:
    sign = "u" if unsigned else "s"
    match source, target:
        case FloatType(), FloatType() if source.width != target.width:
            return "arith.extf" if source.width < target.width else "arith.truncf"
        case IntegerType(sign=""), IntegerType(sign=""):
            return f"arith.ext{sign}i" if source.width < target.width else "arith.trunci"
        case IntegerType(sign=""), FloatType():
            return f"arith.{sign}itofp"
        case FloatType(), IntegerType(sign=""):
            return f"arith.fpto{sign}i"
    return "arith.index_cast" if source is INDEX and _is_signless(target) else None


def unregistered(name: str, operands: Sequence[Value], type: Type) -> UnregisteredOp:
    op = UnregisteredOp(operands, [type], {})
    op.name = name
    return op


def complex_op(name: str, operands: Sequence[Value], type: Type) -> Operation:
    """A new op of the complex dialect, which loads only now."""
    kind = lookup_op(f"complex.{name}")
    assert kind is not None
    return kind(operands, [type], kind.definition.stored_defaults)
