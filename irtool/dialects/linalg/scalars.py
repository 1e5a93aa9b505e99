"""Builds the scalar ops of the bodies that the custom syntax leaves out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from irtool.dialects.linalg.structured import Yield
from irtool.ir.attributes import Attribute, DictAttr, FloatAttr, TypedAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.registry import lookup_attribute, lookup_op
from irtool.ir.source import Origin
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
    for name in ["exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf", "powf"]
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


def _cast_op_name(source: Type, target: Type, unsigned: bool) -> str | None:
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


class BodyBuilder:
    """Appends ops to a new block. Each method returns the value that it computed."""

    def __init__(self, arg_types: Sequence[Type], origin: Origin | None) -> None:
        self.block = Block(arg_types)
        self.args: Sequence[Value] = self.block.args
        self._origin = origin
        for arg in self.block.args:
            arg.origin = origin

    def _append(self, op: Operation) -> Operation:
        op.origin = self._origin
        return self.block.insert(op)

    def op(
        self,
        name: str,
        operands: Sequence[Value],
        type: Type,
        attrs: Mapping[str, Attribute] | None = None,
    ) -> Value:
        op: Operation
        if op_class := lookup_op(name):
            defaults = op_class.definition.stored_defaults
            op = op_class(operands, [type], {**defaults, **attrs} if attrs else defaults)
        else:
            op = UnregisteredOp(operands, [type], dict(attrs or {}))
            op.name = name
        return self._append(op).results[0]

    def finish(self, value: Value) -> None:
        self._append(Yield([value]))

    def constant(self, value: TypedAttr) -> Value:
        return self.op("arith.constant", [], value.type, {"value": value})

    def apply(self, function: str, *operands: Value) -> Value:
        """One of the functions that `#linalg.elementwise_kind` names."""
        type = operands[-1].type
        if function == "select":
            return self.op("arith.select", operands, type)
        if operands[0].type is not type:
            raise Unsupported(f"cannot apply '{function}' to {operands[0].type} and {type}")
        if isinstance(type, FloatType):
            if function == "square":
                return self.apply("mul", *operands, *operands)
            if function == "reciprocal":
                return self.apply("div", self.constant(FloatAttr.of(1, type)), *operands)
        name = scalar_op_name(function, type)
        if name is None:
            raise Unsupported(f"cannot apply '{function}' to {type}")
        if isinstance(type, ComplexType):
            return self._strict_complex(name, operands, type)
        return self.op(name, operands, type)

    def cast(self, value: Value, target: Type, unsigned: bool = False) -> Value:
        if value.type is target:
            return value
        if isinstance(target, ComplexType) and isinstance(target.element, FloatType):
            return self.op("complex.create", self._parts(value, target.element, unsigned), target)
        name = _cast_op_name(value.type, target, unsigned)
        if name is None:
            raise Unsupported(f"cannot convert {value.type} to {target}")
        return self.op(name, [value], target)

    def _parts(self, value: Value, part: FloatType, unsigned: bool) -> list[Value]:
        if not isinstance(value.type, ComplexType):
            return [self.cast(value, part, unsigned), self.constant(FloatAttr.of(0, part))]
        names = ("complex.re", "complex.im")
        parts = [self._strict_complex(name, [value], value.type.element) for name in names]
        return [self.cast(each, part, unsigned) for each in parts]

    def _strict_complex(self, name: str, operands: Sequence[Value], type: Type) -> Value:
        result = self.op(name, operands, type)
        if isinstance(result.producer, UnregisteredOp):
            fastmath = lookup_attribute("arith.fastmath")
            assert fastmath is not None
            result.producer.properties = DictAttr({"fastmath": fastmath("none")})
        return result
