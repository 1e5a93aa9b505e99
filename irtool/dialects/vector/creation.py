"""Ops that make a vector from scalars, or take one apart."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.dialects.shaped.rules import holding
from irtool.dialects.vector.lanes import Lane, Rearranges, lanes_of, pack, strided, strides_of
from irtool.dialects.vector.rules import FIXED_VECTOR, UNIT, VECTOR, VECTOR_1D, extents, shape_of
from irtool.ir.constraints import ANY_TYPE, SIGNLESS_OR_INDEX
from irtool.ir.core import Value
from irtool.ir.fields import Operand, Operands, Result, Results
from irtool.ir.traits import Pure, require_types
from irtool.ir.types import INDEX, Type, VectorType, element_of
from irtool.ir.uniform import CopiesElements
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def can_broadcast(source: Type, result: Type) -> bool:
    """Whether `result` is `source` with more leading dimensions, and with ones stretched."""
    if not isinstance(result, VectorType) or element_of(source) is not result.element:
        return False
    given, wanted = extents(source)[::-1], extents(result)[::-1]
    return len(given) <= len(wanted) and all(
        have in (UNIT, want) for have, want in zip(given, wanted, strict=False)
    )


class Broadcast(Pure, Rearranges, CopiesElements, name="vector.broadcast"):
    """A scalar or a vector, repeated along new leading dimensions and along those of size 1."""

    source = Operand(ANY_TYPE)
    result = Result(VECTOR)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_signature(self) -> None:
        if not can_broadcast(self.source.type, self.result.type):
            raise self.error(f"cannot repeat {self.source.type} to give {self.result.type}")

    def lanes(self) -> list[list[Lane]]:
        shape, given = shape_of(self.result.type), shape_of(self.source.type)
        given = (1,) * (len(shape) - len(given)) + given
        steps = [step * (size > 1) for size, step in zip(given, strides_of(given), strict=True)]
        return [lanes_of(0, strided(shape, steps))]


def _element_types(type: VectorType) -> list[Type]:
    return [type.element] * prod(shape_of(type))


class FromElements(Pure, Rearranges, name="vector.from_elements"):
    """The vector of `elements`, in row-major order."""

    elements = Operands(ANY_TYPE, like="result", via=element_of)
    result = Result(FIXED_VECTOR)

    syntax = "$elements attr-dict `:` type($result)"

    def verify_signature(self) -> None:
        if len(self.elements) != (count := self.result.type.size):
            raise self.error(f"needs {count} elements, but has {len(self.elements)}")

    def lanes(self) -> list[list[Lane]]:
        return [[(number, 0) for number in range(len(self.operands))]]

    def decompose(self, build: Builder, *operands: Value) -> None:
        """It is a primitive."""


class ToElements(Pure, Rearranges, name="vector.to_elements"):
    """The elements of `source`, in row-major order."""

    source = Operand(VECTOR)
    elements = Results(ANY_TYPE)

    syntax = "$source attr-dict `:` custom<types>()"

    MAX_RESULTS = 1 << 20

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        type = p.type()
        if not isinstance(type, VectorType) or (type.size or 0) > cls.MAX_RESULTS:
            raise state.error(f"needs a vector of at most {cls.MAX_RESULTS} elements")
        state.types.update(source=[type], elements=_element_types(type))

    def print_types(self, p: OpPrinter) -> str:
        return p.type(self.source.type)

    def verify_signature(self) -> None:
        if len(self.results) != (count := self.source.type.size):
            raise self.error(f"needs {count} results, but has {len(self.results)}")
        require_types(self, "its results", self.result_types, _element_types(self.source.type))

    def lanes(self) -> list[list[Lane]]:
        return [[(0, number)] for number in range(len(self.results))]

    def decompose(self, build: Builder, *operands: Value) -> None:
        """It is a primitive."""


class Step(Pure, Decomposable, name="vector.step"):
    """The vector 0, 1, 2 and so on."""

    result = Result(holding(VECTOR_1D, SIGNLESS_OR_INDEX))

    syntax = "attr-dict `:` type($result)"

    def decompose(self, build: Builder) -> Value | None:
        type = self.result.type
        if type.scalable:
            return None
        numbers: Sequence[int] = range(type.size or 0)
        return pack(build, [build.constant(number, type.element) for number in numbers], type)


class VScale(Pure, name="vector.vscale"):
    """The factor by which the processor multiplies each scalable dimension."""

    result = Result(INDEX, hint="vscale")

    syntax = "attr-dict"
