"""The named ops that compute each element of their init by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from irtool.dialects.linalg.attributes import ARITIES, ELEMENTWISE_KIND, MAPS, PARALLEL
from irtool.dialects.linalg.indexing import projection, scalar_types, shape_of
from irtool.dialects.linalg.named import (
    MAPS_MEMO,
    Casting,
    Named,
    RemembersMaps,
    declare,
    parse_maps,
)
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineMap
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Value
from irtool.ir.fields import Attr
from irtool.ir.kinds import case_of
from irtool.ir.types import F64, I32, I64, INDEX, Type
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState
from irtool.syntax.versions import NEWEST


class _Aligned(Named):
    """Each input has the shape of the init, or is one element that stands for all."""

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        ranks = [len(shape_of(type)) for type in self.operand_types]
        loops = ranks[-1]
        return tuple(projection(loops, range(loops if rank else 0)) for rank in ranks)


class Fill(_Aligned, name="linalg.fill"):
    """Sets every element of the init to `value`."""

    input_count = 1

    @property
    def value(self) -> Value:
        return self.operands[0]

    def compute(self, body: Scalars) -> Value:
        return body.args[0]

    def verify_signature(self) -> None:
        _, element = scalar_types(self.operand_types)
        if self.value.type is not element:
            raise self.error(f"needs a value of type {element}, but has {self.value.type}")


class Copy(_Aligned, Casting, name="linalg.copy"):
    """Copies the input into the init, and converts its elements if their types differ."""

    input_count = 1

    def compute(self, body: Scalars) -> Value:
        source, target = body.args
        return body.cast(source, target.type, self.casts_unsigned)


class NamedElementwise(_Aligned):
    """Applies `function` to the inputs' elements, which it does not convert."""

    function: ClassVar[str]

    @property
    def input_count(self) -> int:
        return ARITIES[self.function]

    def compute(self, body: Scalars) -> Value:
        return body.apply(self.function, *body.args[:-1])


_FORMULAS = {
    "exp": "e to the power x",
    "log": "the natural logarithm of x",
    "abs": "the magnitude of x",
    "ceil": "x rounded up",
    "floor": "x rounded down",
    "negf": "-x",
    "reciprocal": "1 / x",
    "round": "x rounded to the nearest integer, halves away from zero",
    "sqrt": "the square root of x",
    "rsqrt": "1 over the square root of x",
    "square": "x * x",
    "tanh": "the hyperbolic tangent of x",
    "erf": "the error function of x",
    "add": "x + y",
    "sub": "x - y",
    "mul": "x * y",
    "div": "x / y, with integers as signed",
    "div_unsigned": "x / y on unsigned integers",
    "max_signed": "the greater of x and y, with integers as signed",
    "min_signed": "the lesser of x and y, with integers as signed",
    "powf": "x to the power y",
    "select": "y where x is true and z elsewhere",
}
for _function, _formula in _FORMULAS.items():
    _summary = f"Computes {_formula}, element by element."
    declare(_function.removesuffix("_signed"), NamedElementwise, _summary, function=_function)


class Elementwise(Named, name="linalg.elementwise"):
    """Applies the function `kind` to the elements that `indexing_maps` pick."""

    kind = Attr(case_of(ELEMENTWISE_KIND))
    indexing_maps = Attr(MAPS)

    spelled = ("kind", "indexing_maps", MAPS_MEMO)

    @classmethod
    def build(cls, **fields: Any) -> Self:
        types = [value.type for value in (*fields["inputs"], *fields["inits"])]
        return super().build(**{"indexing_maps": _identities(types), **fields})

    @property
    def input_count(self) -> int:
        return ARITIES[self.kind]

    @property
    def iterator_types(self) -> Sequence[str]:
        return (PARALLEL,) * self.inits[0].type.rank

    def compute(self, body: Scalars) -> Value:
        return body.apply(self.kind, *body.args[:-1])

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        kind: Attribute
        if p.accept("<"):
            kind = ELEMENTWISE_KIND(p.keyword(ARITIES))
            p.expect(">")
            p.evidence.needs(NEWEST)
        else:
            p.expect("kind", "=")
            kind = p.attribute()
            p.evidence.has_old_spelling = True
        maps = parse_maps(p)
        super().parse(p, state)
        maps = maps or MAPS.encode(_identities([*state.types["inputs"], *state.types["inits"]]))
        state.add_attrs({"kind": kind, "indexing_maps": maps})

    def print(self, p: OpPrinter) -> str:
        is_short = p.version == NEWEST
        text = f" <{self.kind}>" if is_short else f" kind={p.attribute(self.attrs['kind'])}"
        if self.indexing_maps != _identities(self.operand_types):
            text += f" indexing_maps = {p.attribute(self.attrs['indexing_maps'])}"
        return text + super().print(p)


def _identities(types: Sequence[Type]) -> Sequence[AffineMap]:
    return tuple(AffineMap.identity(len(shape_of(types[-1]))) for _ in types)


class FillRng2D(RemembersMaps, name="linalg.fill_rng_2d"):
    """Fills a matrix with pseudo-random numbers; its inputs are a minimum, a maximum and a seed."""

    input_count = 3

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return (projection(2, ()),) * 3 + (AffineMap.identity(2),)

    def compute(self, body: Scalars) -> Value:
        low, high, seed, element = body.args

        def number(value: int, type: Type) -> Value:
            return body.cast(body.constant(value, I64), type)

        def position(loop: int) -> Value:
            index = body.op("linalg.index", [], INDEX, {"dim": IntegerAttr(loop, I64)})
            return body.cast(index, I32)

        half_range = number(2**31 - 1, F64)
        column, row = position(1), position(0)
        state = seed
        for coordinate in (row, column):  # a linear congruential step for each
            state = body.apply("add", coordinate, state)
            state = body.apply("mul", state, number(1103515245, I32))
            state = body.apply("add", state, number(12345, I32))
        draw = body.apply("add", half_range, body.cast(state, F64))
        width = body.apply("sub", high, low)
        step = body.apply("mul", width, body.constant(2.3283064e-10, F64))
        return body.cast(body.apply("add", body.apply("mul", draw, step), low), element.type)
