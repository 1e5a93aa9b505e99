"""Matrix products of tiles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import arith
from irtool.dialects.tt.tiles import TILE, Broadcast, Join, Reshape, Trans
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Operand, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import BOOL, integer, numbered
from irtool.ir.traits import Pure
from irtool.ir.types import F16, F32, I8, I16, I32, FloatType, TensorType, Type, bit_width
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

PRECISION = numbered(("tf32", "tf32x3", "ieee", "bf16x3", "bf16x6"), I32)
SCALED_FORMAT = numbered(("e4m3", "e5m2", "e2m3", "e3m2", "e2m1", "bf16", "fp16"), I32)
_FLOATS = {"e4m3": "f8E4M3FN", "e5m2": "f8E5M2", "bf16": "bf16", "fp16": "f16"}


def _can_multiply(a: TensorType, b: TensorType, c: TensorType) -> bool:
    return (
        a.rank == b.rank == c.rank >= 2
        and a.shape[:-1] == c.shape[:-1]
        and b.shape == (*c.shape[:-2], a.shape[-1], c.shape[-1])
    )


class Dot(Pure, name="tt.dot"):
    """`a @ b + c`, for matrices or for batches of them."""

    a = Operand(ANY_TYPE)
    b = Operand(ANY_TYPE)
    c = Operand(TILE, like="result")
    precision = OptionalAttr(PRECISION, key="inputPrecision")
    imprecise_steps = OptionalAttr(integer(I32), key="maxNumImpreciseAcc")
    result = Result(TILE, like="c")

    syntax = (
        "$a `,` $b `,` $c (`,` `inputPrecision` `=` $precision^)? attr-dict"
        " `:` type($a) `*` type($b) `->` type($result)"
    )

    def verify_signature(self) -> None:
        a, b, c = self.a.type, self.b.type, self.c.type
        if isinstance(a, TensorType) and isinstance(b, TensorType) and not _can_multiply(a, b, c):
            raise self.error("needs operands of the shapes MxK, KxN and MxN, after any batch size")


class DotScaled(Decomposable, Pure, name="tt.dot_scaled"):
    """A `tt.dot` of narrow floats. Each scale multiplies a run of elements along K.

    A byte holds two `e2m1` numbers, the first in its low half. An i8 scale is an exponent of two.
    """

    a = Operand(TILE)
    b = Operand(TILE)
    c = Operand(TILE, like="result")
    a_scale = OptionalOperand(TILE)
    b_scale = OptionalOperand(TILE)
    a_format = Attr(SCALED_FORMAT, key="a_elem_type")
    b_format = Attr(SCALED_FORMAT, key="b_elem_type")
    fast_math = OptionalAttr(BOOL, key="fastMath")
    """Only Triton 3.2 lacks it, and that release writes a comma in place of `scale`."""
    lhs_k_pack = OptionalAttr(BOOL)
    rhs_k_pack = OptionalAttr(BOOL)
    result = Result(TILE, like="c")

    syntax = """
        custom<factors>($a, $a_scale, $b, $b_scale, $c) `lhs` `=` $a_format `rhs` `=` $b_format
        attr-dict `:` type($a) (`,` type($a_scale)^)? `*` type($b) (`,` type($b_scale)^)?
        `->` type($result)
    """

    @classmethod
    def parse_factors(cls, p: OpParser, state: OperationState) -> None:
        groups = p.separated(lambda: [p.operand(), *([p.operand()] if p.accept("scale") else [])])
        if len(groups) in (4, 5) and all(len(group) == 1 for group in groups):
            uses = [use for (use,) in groups]
            groups = [uses[:2], uses[2:-1], uses[-1:]]
        if len(groups) != 3:
            raise state.error("needs two factors and an accumulator")
        a, b, c = groups
        state.operands.update(a=a[:1], a_scale=a[1:], b=b[:1], b_scale=b[1:], c=c)

    def print_factors(self, p: OpPrinter) -> str:
        joint = ", " if self.fast_math is None and self.a_scale else " scale "
        groups = (self.a, self.a_scale), (self.b, self.b_scale), (self.c,)
        return ", ".join(joint.join(p.value(v) for v in group if v) for group in groups)

    def decompose(self, build: Builder, a: Value, b: Value, c: Value, *rest: Value) -> Value | None:
        tiles, scales = _Tiles(build), iter(rest)
        if {self.a.type.rank, self.b.type.rank} != {self.c.type.rank} or self.c.type.rank < 2:
            return None
        a_scale = next(scales) if self.a_scale else None
        x = tiles.factor(a, a_scale, self.a_format, self.lhs_k_pack is not False)
        flipped = tiles.transposed(tiles.reshaped(b, self.b.type.shape))
        y = tiles.factor(flipped, next(scales, None), self.b_format, self.rhs_k_pack is not False)
        if x is None or y is None:
            return None
        y = tiles.transposed(y)
        if not _can_multiply(x.type, y.type, self.c.type):
            return None
        return tiles.make(Dot, a=x, b=y, c=c)


class _Tiles:
    """Builds the steps that widen a factor of `tt.dot_scaled` to f32, on tiles without a layout."""

    def __init__(self, build: Builder) -> None:
        self._build = build

    def make(self, kind: type[Operation], **fields: object) -> Value[Any]:
        return self._build.insert(kind.build(**fields)).results[0]

    def _with(self, kind: type[Operation], x: Value, number: float, **fields: object) -> Value:
        return self.make(kind, lhs=x, rhs=self._build.constant(number, x.type), **fields)

    def _cast(self, kind: type[Operation], x: Value[Any], element: Type) -> Value[Any]:
        if x.type.element is element:
            return x
        return self.make(kind, source=x, result=x.type.with_element(element))

    def reshaped(self, x: Value[Any], shape: Sequence[int | None]) -> Value[Any]:
        return self.make(Reshape, source=x, result=TensorType(shape, x.type.element))

    def transposed(self, x: Value[Any]) -> Value[Any]:
        rank = x.type.rank
        order = [*range(rank - 2), rank - 1, rank - 2]
        type = TensorType([x.type.shape[axis] for axis in order], x.type.element)
        return self.make(Trans, source=x, order=order, result=type)

    def factor(
        self, x: Value[Any], scale: Value[Any] | None, format: str, packs_k: bool
    ) -> Value[Any] | None:
        """The numbers in `x`, whose last dimension is K. None if the types do not fit `format`."""
        x = self.reshaped(x, x.type.shape)
        if format == "e2m1" and x.type.element is I8:
            x = (
                self._unpacked(x)
                if packs_k
                else self.transposed(self._unpacked(self.transposed(x)))
            )
        elif format in _FLOATS and bit_width(x.type.element) == FloatType(_FLOATS[format]).width:
            x = self._cast(
                arith.ExtF, self._cast(arith.Bitcast, x, FloatType(_FLOATS[format])), F32
            )
        else:
            return None
        if scale is None:
            return x
        *rows, runs = scale.type.shape
        if tuple(rows) != x.type.shape[:-1] or not runs or x.type.shape[-1] % runs:
            return None
        factors = self._scales(self.reshaped(scale, [*rows, runs, 1]))
        if factors is None:
            return None
        spread = TensorType([*rows, runs, x.type.shape[-1] // runs], F32)
        factors = self.make(Broadcast, source=factors, result=spread)
        return self.make(arith.MulF, lhs=x, rhs=self.reshaped(factors, x.type.shape))

    def _unpacked(self, x: Value[Any]) -> Value[Any]:
        *rows, count = x.type.shape
        words = self._cast(arith.ExtUI, x, I16)
        high, pairs = self._with(arith.ShRUI, words, 4), TensorType([*rows, count, 2], I16)
        halves = self.reshaped(
            self.make(Join, lhs=words, rhs=high, result=pairs), [*rows, 2 * count]
        )
        # Placed in an f16, the bits mean the same number, but for the bias of the exponent.
        size = self._with(arith.ShLI, self._with(arith.AndI, halves, 7), 9)
        sign = self._with(arith.ShLI, self._with(arith.AndI, halves, 8), 12)
        small = self._cast(arith.Bitcast, self.make(arith.OrI, lhs=size, rhs=sign), F16)
        return self._with(arith.MulF, self._cast(arith.ExtF, small, F32), 2.0**14)

    def _scales(self, scale: Value[Any]) -> Value | None:
        if scale.type.element is not I8:
            is_float = isinstance(scale.type.element, FloatType) and scale.type.element.width <= 16
            return self._cast(arith.ExtF, scale, F32) if is_float else None
        exponent = self._cast(arith.ExtUI, scale, I32)
        # An exponent of 0 is a subnormal f32, and one of 255 a NaN: both set the next bit.
        is_end = self._with(arith.CmpI, self._with(arith.RemUI, exponent, 255), 0, predicate="eq")
        low = self._with(arith.ShLI, self._cast(arith.ExtUI, is_end, I32), 22)
        bits = self.make(arith.OrI, lhs=self._with(arith.ShLI, exponent, 23), rhs=low)
        return self._cast(arith.Bitcast, bits, F32)
