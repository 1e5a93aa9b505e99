"""Builds scalar bodies: those of elementwise ops, and those that named linalg ops leave out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from irtool.dialects.scalar_ops import (
    Unsupported,
    cast_op_name,
    complex_op,
    is_unsigned,
    scalar_op_name,
    signless,
    unregistered,
)
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import check_layout, check_types
from irtool.ir.registry import lookup_op
from irtool.ir.source import Origin
from irtool.ir.types import F32, ComplexType, FloatType, Type, bit_width
from irtool.ir.variants import class_for

Scalar = Value | float
"""A number stands for a constant of the type of the last operand that is a value."""


class Scalars:
    """Builds a scalar body in a new block. Each method returns the value that it computed.

    A Python number as an operand becomes a constant of the other operand's type.

    - Every op of arith and math is a method: `addf(x, 1)`, `exp(x)`, `cmpi(x, y, predicate="slt")`,
      `extsi(x, to=type)`. These ignore the sign of a type such as `ui8`, and keep it if the result
      has the same width. `results(name, ...)` gives all results of an op that has several.
    - `add`, `sub`, `mul`, `max`, `min`, `compare(relation, x, y)` and `convert(x, type)` choose the
      op that suits the type of `x`, where `i1` and `ui8` count as unsigned. A relation is `eq`,
      `ne`, `lt`, `le`, `gt` or `ge`.
    - `div(x, y)` and `rem(x, y)` are never undefined. Where an integer division would be, they
      divide by 1.
    - `select(condition, x, y)` chooses. Both arms are computed, so neither may be undefined, but
      the one that is not taken may be poison.
    - `constant(number, type)` makes a constant. `poison_unless(condition, x)` is poison where the
      condition fails.
    - `real(z)` and `imag(z)` give the parts of a complex number, and `complex(x, y)` makes one.
      `add`, `sub`, `select` and `convert` take complex numbers as they are.
    - `result_types` holds the element types of the results.
    - `refuse(reason)` says that the op has no body for these types, so passes leave it alone.
    """

    result_types: Sequence[Type] = ()
    """In the body of an elementwise op, the element types of its results."""

    def __init__(self, arg_types: Sequence[Type], origin: Origin | None = None) -> None:
        self.block = Block(arg_types)
        self.args: Sequence[Value] = self.block.args
        self._origin = origin
        for arg in self.block.args:
            arg.origin = origin

    def insert(self, op: Operation) -> Sequence[Value]:
        op.origin = self._origin
        return self.block.insert(op).results

    def op(
        self,
        name: str,
        operands: Sequence[Value],
        type: Type,
        attrs: Mapping[str, Attribute] | None = None,
    ) -> Value:
        """Any op with one result, just as it is given."""
        op: Operation
        if op_class := lookup_op(name):
            op_class = class_for(op_class, attrs or {}, [type])
            defaults = op_class.definition.stored_defaults
            op = op_class(operands, [type], {**defaults, **attrs} if attrs else defaults)
        else:
            op = unregistered(name, operands, type)
            op.attrs = dict(attrs or {})
        return self.insert(op)[0]

    def __getattr__(self, name: str) -> Callable[..., Value]:
        if name.startswith("_") or not _primitive(name):
            raise AttributeError(f"neither arith nor math has an op '{name}'")
        return lambda *operands, **attrs: self.results(name, *operands, **attrs)[0]

    def results(
        self, name: str, *operands: Scalar, to: Type | None = None, **attrs: object
    ) -> Sequence[Value]:
        """All results of the arith or math op `name`. `attrs` go by the names of its fields."""
        if (kind := _primitive(name)) is None:
            raise ValueError(f"neither arith nor math has an op '{name}'")
        values, definition = self._values(operands), kind.definition
        names = [field.name for field in definition.operands.fields]
        fields = dict(zip(names, map(self.bits, values), strict=True))
        try:
            op = kind.build(**fields, **attrs, **({"result": signless(to)} if to else {}))
            check_layout(op)
            check_types(op)
            for rule in definition.signature_rules:
                rule(op)
        except IRError as error:
            raise Unsupported(f"has a body in which {error.diagnostic.message}") from None
        like = to or values[-1].type
        results = self.insert(op)
        return [self.with_sign(v, like) if v.type is signless(like) else v for v in results]

    def refuse(self, reason: str) -> NoReturn:
        """Give up on this body. `reason` completes "... op"."""
        raise Unsupported(reason)

    def _values(self, operands: Sequence[Scalar]) -> list[Value]:
        types = [each.type for each in operands if isinstance(each, Value)]
        if not types:
            raise TypeError("one operand must be a value; `constant` makes one from a number")
        return [x if isinstance(x, Value) else self.constant(x, types[-1]) for x in operands]

    def constant(self, number: float, type: Type) -> Value:
        """An integer wraps, so -1 has all bits set."""
        if isinstance(type, ComplexType):
            return self.complex(*[self.constant(part, type.element) for part in (number, 0)])
        if isinstance(type, FloatType):
            return self.op("arith.constant", [], type, {"value": FloatAttr.of(number, type)})
        if number % 1:
            raise Unsupported(f"has a body that needs {number} as a value of {type}")
        value = IntegerAttr(int(number), signless(type))
        return self.with_sign(self.op("arith.constant", [], value.type, {"value": value}), type)

    def poison_unless(self, condition: Value, value: Value) -> Value:
        return self.select(condition, value, self.op("ub.poison", [], signless(value.type)))

    def select(self, condition: Value, if_true: Scalar, if_false: Scalar) -> Value:
        """Poison in the arm that is not taken does no harm. Both are computed: see `div`."""
        x, y = self._values([if_true, if_false])
        if not isinstance(x.type, ComplexType):
            return self.results("select", condition, x, y)[0]
        parts = (self.real, self.imag)
        return self.complex(*[self.select(condition, part(x), part(y)) for part in parts])

    def compare(self, relation: str, x: Scalar, y: Scalar) -> Value:
        """`relation` is eq, ne, lt, le, gt or ge. With a NaN, only ne holds."""
        x, y = self._values([x, y])
        if isinstance(x.type, FloatType):
            return self.cmpf(x, y, predicate="une" if relation == "ne" else f"o{relation}")
        sign = "" if relation in ("eq", "ne") else "u" if is_unsigned(x.type) else "s"
        return self.cmpi(x, y, predicate=sign + relation)

    def add(self, x: Scalar, y: Scalar) -> Value:
        """On i1 it is `or`."""
        return self.apply("add", *self._values([x, y]))

    def sub(self, x: Scalar, y: Scalar) -> Value:
        return self.apply("sub", *self._values([x, y]))

    def mul(self, x: Scalar, y: Scalar) -> Value:
        return self.apply("mul", *self._values([x, y]))

    def max(self, x: Scalar, y: Scalar) -> Value:
        """NaN if either is."""
        return self._by_type(x, y, "maximumf", "maxsi", "maxui")

    def min(self, x: Scalar, y: Scalar) -> Value:
        return self._by_type(x, y, "minimumf", "minsi", "minui")

    def div(self, x: Scalar, y: Scalar) -> Value:
        """Never undefined: where an integer division would be, it divides by 1."""
        return self._by_type(*self._with_safe_divisor(x, y), "divf", "divsi", "divui")

    def rem(self, x: Scalar, y: Scalar) -> Value:
        """The remainder of `div`, with the sign of `x`."""
        return self._by_type(*self._with_safe_divisor(x, y), "remf", "remsi", "remui")

    def _by_type(self, x: Scalar, y: Scalar, floats: str, signed: str, unsigned: str) -> Value:
        x, y = self._values([x, y])
        name = unsigned if is_unsigned(x.type) else signed
        return self.results(floats if isinstance(x.type, FloatType) else name, x, y)[0]

    def _with_safe_divisor(self, x: Scalar, y: Scalar) -> tuple[Value, Value]:
        x, y = self._values([x, y])
        if isinstance(x.type, FloatType):
            return x, y
        is_undefined = self.compare("eq", y, 0)
        if not is_unsigned(x.type):
            is_least = self.compare("eq", x, 1 << bit_width(x.type) - 1)
            is_undefined = self.ori(is_undefined, self.andi(is_least, self.compare("eq", y, -1)))
        return x, self.select(is_undefined, 1, y)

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
                return self.apply("div", self.constant(1, type), *operands)
        bits = [self.bits(operand) for operand in operands]
        name = scalar_op_name(function, bits[0].type)
        if name is None:
            raise Unsupported(f"cannot apply '{function}' to {type}")
        if isinstance(type, ComplexType):
            return self._apply_complex(function, operands, type)
        return self.with_sign(self.op(name, bits, bits[0].type), type)

    def convert(self, value: Value, target: Type) -> Value:
        """`cast`, with the signs that the types have. Poison if a float does not fit an integer."""
        source = value.type
        if isinstance(source, FloatType) and isinstance(target, FloatType):
            if source is not target and source.width == target.width:
                value = self.cast(value, F32)
            return self.cast(value, target)
        unsigned = is_unsigned(target if isinstance(source, FloatType) else source)
        return self.with_sign(self.cast(self.bits(value), signless(target), unsigned), target)

    def cast(self, value: Value, target: Type, unsigned: bool = False) -> Value:
        if value.type is target:
            return value
        if isinstance(target, ComplexType) and isinstance(part := target.element, FloatType):
            if not isinstance(value.type, ComplexType):
                return self.complex(self.cast(value, part, unsigned), self.constant(0, part))
            parts = self.real(value), self.imag(value)
            return self.complex(*[self.cast(each, part, unsigned) for each in parts])
        name = cast_op_name(value.type, target, unsigned)
        if name is None:
            raise Unsupported(f"cannot convert {value.type} to {target}")
        return self.op(name, [value], target)

    # The builder of an elementwise op's body overrides the methods below, to split its elements.

    def bits(self, value: Value) -> Value:
        """An integer without the sign of its type."""
        return value

    def with_sign(self, value: Value, type: Type) -> Value:
        """The signless integer `value` as one of `type`, which has the same width."""
        return value

    def real(self, value: Value[Any]) -> Value:
        return self.insert(complex_op("re", [value], value.type.element))[0]

    def imag(self, value: Value[Any]) -> Value:
        return self.insert(complex_op("im", [value], value.type.element))[0]

    def complex(self, real: Value, imag: Value) -> Value:
        return self.insert(complex_op("create", [real, imag], ComplexType(real.type)))[0]

    def _apply_complex(self, function: str, operands: Sequence[Value], type: Type) -> Value:
        return self.insert(complex_op(function, operands, type))[0]


def _primitive(name: str) -> type[Operation] | None:
    return lookup_op(f"arith.{name}") or lookup_op(f"math.{name}")
