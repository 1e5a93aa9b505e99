"""An op as seen along one axis, and what the ops of all dialects have in common there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.analysis.constants.scalars import uniform_scalar
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import arith
from irtool.dialects.scalar_bodies import has_scalar_form, on_elements, scalar_body
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.effects import is_effect_free
from irtool.ir.elements import DenseElementsAttr, element_bytes
from irtool.ir.traits import NoEffect, constant_of
from irtool.ir.types import I1, TensorType, Type, element_of
from irtool.passes.reduction_tiles.masks import Edge, Masks, Promises
from irtool.rewrite import Builder
from irtool.transforms.resizing import resize

UNEVEN_TAIL = "a reduction reads the padding, whose elements may differ within a row"
ORDERED = "a reduction may depend on the order of its elements"


class Refusal(Exception):
    def __init__(self, reason: str, see: Operation | Value) -> None:
        super().__init__(reason)
        self.see = see


class Knowledge(NamedTuple):
    order: DefinitionOrder
    ranges: Ranges
    masks: Masks


class Axis(NamedTuple):
    """The dimension that an axis is of each operand and result; None where one lacks it."""

    operands: tuple[int | None, ...]
    results: tuple[int | None, ...]


class Varying(NamedTuple):
    """A tail whose elements may differ within a row, because of `cause`."""

    cause: Operation | Value


class PerRow:
    """A tail that has one value in each row."""


PER_ROW = PerRow()
Fact = Varying | PerRow | Attribute
"""What is known of a tail. An attribute is the number that fills it."""


class Cut(NamedTuple):
    extent: int
    promised: Promises


def first_varying(facts: Iterable[Fact]) -> Varying | None:
    return next((fact for fact in facts if isinstance(fact, Varying)), None)


def is_tile(value: Value) -> bool:
    return isinstance(value.type, TensorType)


def shape_of(value: Value[Any]) -> tuple[int | None, ...]:
    shape: tuple[int | None, ...] = value.type.shape
    return shape


def may_run_once(ops: Iterable[Operation], tile: Value) -> bool:
    """Whether ops that ran for each element of `tile` may run once, though it could be empty."""
    return all(shape_of(tile)) or all(isinstance(op, NoEffect) and op.is_speculatable for op in ops)


class Cutter(Protocol):
    """What a step is given to make its cut copy with. `extent` stays, and `padding` goes."""

    build: Builder
    extent: int
    padding: int

    def type_of(self, value: Value, dim: int | None, *, is_tail: bool = False) -> Type: ...
    def reduced_type(self, result: Type, source: Type, axis: int) -> Type: ...
    def converted(self, value: Value, like: Type) -> Value: ...
    def hinted(
        self, attrs: Mapping[str, Attribute], step: Step, *, is_tail: bool
    ) -> Mapping[str, Attribute]: ...
    def cut_operands(self, step: Step) -> list[Value]: ...
    def tails(self, step: Step) -> list[Value | None]: ...
    def tail_tiles(self, step: Step) -> list[Value]: ...
    def splat(self, scalar: Value | None, type: Type) -> Value: ...


class Step:
    """By default an op only moves the elements of its first operand.

    A tail is a scalar where all rows agree, and else a tile with an extent of 1 along the axis.
    """

    live: int | None = None
    """If the op pads the axis: the extent before the padding."""
    reach = 0
    """The extent that the op needs to keep."""
    promised: Promises = frozenset()
    reductions = 0
    """How many times the op reduces its first tile along the axis."""
    writes: ClassVar[bool] = False

    def __init__(self, op: Any, axis: Axis, known: Knowledge) -> None:
        self.op = op
        self.axis = axis
        self.known = known

    @classmethod
    def axes(cls, op: Any) -> Iterable[Axis]:
        """The axes along which the op can be cut. By default, all tiles have one shape."""
        values = (*op.operands, *op.results)
        tiles = list(filter(is_tile, values))
        for dim in range(len(shape_of(tiles[0])) if tiles else 0):
            dims = tuple([dim if is_tile(value) else None for value in values])
            yield Axis(dims[: len(op.operands)], dims[len(op.operands) :])

    @property
    def inputs(self) -> list[tuple[Value, int]]:
        pairs = zip(self.op.operands, self.axis.operands, strict=True)
        return [(value, dim) for value, dim in pairs if dim is not None]

    @property
    def outputs(self) -> list[tuple[Value, int]]:
        pairs = zip(self.op.results, self.axis.results, strict=True)
        return [(value, dim) for value, dim in pairs if dim is not None]

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        """Of the results' tail. Raises a Refusal if the op cannot do without the tail."""
        return operands[0]

    def attrs(self, extent: int) -> Mapping[str, Attribute]:
        attrs: Mapping[str, Attribute] = self.op.attrs
        return attrs

    def resized(self, c: Cutter, operands: Sequence[Value], *, is_tail: bool) -> Sequence[Value]:
        op: Operation = self.op
        pairs = zip(op.results, self.axis.results, strict=True)
        types = [c.type_of(result, dim, is_tail=is_tail) for result, dim in pairs]
        attrs = c.hinted(self.attrs(1 if is_tail else c.extent), self, is_tail=is_tail)
        return resize(op, operands, c.build, types=types, attrs=attrs).results

    def cut(self, c: Cutter) -> Sequence[Value]:
        """The results without their tail."""
        return self.resized(c, c.cut_operands(self), is_tail=False)

    def tail(self, c: Cutter) -> Sequence[Value]:
        """The tail of each result. Asked only of one that is `PER_ROW`."""
        first = c.tails(self)[0]
        if first is not None and not is_tile(first):
            return [first]
        return self.resized(c, c.tail_tiles(self), is_tail=True)


class ElementwiseStep(Step):
    op: Operation

    @classmethod
    def axes(cls, op: Operation) -> Iterable[Axis]:
        return super().axes(op) if is_effect_free(op) and not op.regions else ()

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        op = self.op
        self._chosen: int | None = None
        if isinstance(op, arith.CmpI):
            edge = self.known.masks.edge(*self.outputs[0])
            if (
                isinstance(edge, Edge)
                and edge.extent <= cut.extent
                and edge.promised <= cut.promised
            ):
                return IntegerAttr(edge.beyond, I1)
        if isinstance(op, arith.Select) and isinstance(operands[0], IntegerAttr):
            self._chosen = 1 if operands[0].value else 2
            return operands[self._chosen]
        if isinstance(op, arith.AndI | arith.OrI) and element_of(op.result.type) is I1:
            deciding = IntegerAttr(isinstance(op, arith.OrI), I1)
            if deciding in operands:
                return deciding
        numbers = [fact for fact in operands if isinstance(fact, Attribute)]
        if len(numbers) == len(operands) and len(op.results) == 1 and self._has_plain_scalars:
            for number in evaluate_scalars(op, numbers) or ():
                return number
        return first_varying(operands) or PER_ROW

    def tail(self, c: Cutter) -> Sequence[Value]:
        op, tails = self.op, c.tails(self)
        if self._chosen and (chosen := tails[self._chosen]):
            return [chosen]
        scalars = [tail for tail in tails if tail and not is_tile(tail)]
        is_uniform = len(scalars) == len(tails) and self._has_plain_scalars
        if not is_uniform or not may_run_once([op], op.results[0]):
            return self.resized(c, c.tail_tiles(self), is_tail=True)

        def insert(new: Operation) -> None:
            new.attrs = c.hinted(new.attrs, self, is_tail=True)
            c.build.insert(new)

        return on_elements(op, scalars, insert)

    @property
    def _has_plain_scalars(self) -> bool:
        body = scalar_body(self.op)
        return body.is_plain if body else has_scalar_form(self.op)


class Constant(Step):
    op: arith.Constant

    @classmethod
    def axes(cls, op: arith.Constant) -> Iterable[Axis]:
        return super().axes(op) if isinstance(op.value, DenseElementsAttr) else ()

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        return uniform_scalar(self.op.value) or Varying(self.op)

    def cut(self, c: Cutter) -> Sequence[Value]:
        ((result, dim),) = self.outputs
        old, type = constant_of(result), c.type_of(result, dim)
        assert isinstance(old, DenseElementsAttr) and isinstance(type, TensorType)
        data = old.data
        if not old.is_splat:
            unit = element_bytes(type.element) * (type.with_shape(type.shape[dim + 1 :]).size or 0)
            starts = range(0, len(data), unit * (c.extent + c.padding))
            data = b"".join([data[start : start + unit * c.extent] for start in starts])
        return c.build.insert(arith.Constant.of(DenseElementsAttr(type, data))).results
