"""The forms of op, and the rules on element types, that the elementwise ops share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import UnionType
from typing import Any, ClassVar, Self

from irtool.dialects.numerics.complexes import Complex, in_doubles
from irtool.dialects.scalar_bodies import HasScalarBody, is_number
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.inference import same_elements
from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Operand, Result
from irtool.ir.interfaces import InfersResultType
from irtool.ir.traits import Pure
from irtool.ir.types import I1, ComplexType, FloatType, IntegerType, TensorType, Type, element_of

Elements = type[Type] | UnionType
NUMBERS: Elements = IntegerType | FloatType | ComplexType
INEXACT: Elements = FloatType | ComplexType


def require_elements(op: Operation, values: Sequence[Value], wanted: Type, what: str) -> None:
    for element in (element_of(value.type) for value in values):
        if not same_elements(element, wanted):
            raise op.error(f"needs {what} to have elements of type {wanted}, and not {element}")


class OnElements(InfersResultType, HasScalarBody, Pure):
    """Its operands have one element type, from which that of its result follows."""

    result = Result(ANY_TENSOR)

    elements: ClassVar[Elements] = NUMBERS
    takes_booleans: ClassVar[bool] = False

    def result_element(self, element: Type) -> Type:
        return element

    def result_type_for(self, operands: Sequence[Type]) -> Type | None:
        first = operands[0]
        if not isinstance(first, TensorType) or any(type is not first for type in operands):
            return None
        return first.with_element(self.result_element(first.element))

    def verify_signature(self) -> None:
        element = element_of(self.operands[0].type)
        is_allowed = self.takes_booleans if element is I1 else isinstance(element, self.elements)
        if is_number(element) and not is_allowed:
            raise self.error(f"does not take elements of type {element}")
        require_elements(self, self.operands, element, "its operands")
        require_elements(self, self.results, self.result_element(element), "its result")


class Unary(CompactTypes, OnElements):
    operand = Operand(ANY_TENSOR)

    syntax = "$operand attr-dict `:` custom<types>()"


class Binary(CompactTypes, OnElements):
    lhs = Operand(ANY_TENSOR)
    rhs = Operand(ANY_TENSOR)

    syntax = "$lhs `,` $rhs attr-dict `:` custom<types>()"


class GivesReals(OnElements):
    def result_element(self, element: Type) -> Type:
        return element.element if isinstance(element, ComplexType) else element


class GivesBooleans(OnElements):
    def result_element(self, element: Type) -> Type:
        return I1


class Primitive(OnElements):
    """Is the op `primitive` of arith or math, or the formula `on_complex`."""

    primitive: ClassVar[str]
    on_complex: ClassVar[Callable[..., Complex]]

    def compute(self, b: Scalars, *operands: Value) -> Value:
        if isinstance(operands[0].type, ComplexType):
            return in_doubles(b, type(self).on_complex, *operands)
        return b.results(self.primitive, *operands)[0]


class SometimesElementwise(Operation):
    """Is elementwise only for some types. With those, it is made as its one subclass."""

    def __new__(
        cls, operands: Iterable[Value] = (), results: Sequence[Type] = (), *_: Any, **__: Any
    ) -> Self:
        # A copy keeps the class of its original. It gets its operands lazily, or later.
        values = operands if isinstance(operands, Sequence) else ()
        fits = values and cls.is_elementwise([*[value.type for value in values], *results])
        return object.__new__(next(iter(cls.__subclasses__()), cls) if fits else cls)

    @staticmethod
    def is_elementwise(types: Sequence[Type]) -> bool:
        """`types` are those of the operands and the results, and are not verified yet."""
        raise NotImplementedError
