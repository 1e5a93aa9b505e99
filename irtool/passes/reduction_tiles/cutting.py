"""Carries out a plan: each op gets a cut copy beside it, and the padded originals die."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith, tensor, tt, ttg
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_dead
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import TensorType, Type
from irtool.passes.reduction_tiles.layouts import Layouts
from irtool.passes.reduction_tiles.plan import Dimension, Plan
from irtool.passes.reduction_tiles.steps import PER_ROW, Step, is_tile
from irtool.rewrite import Builder, Listener
from irtool.transforms.index import sizes_of
from irtool.transforms.slices import Box

# Triton's hints about a tile: per dimension, the length of its runs and what divides their starts.
_RUN_HINTS = ("tt.contiguity", "tt.constancy")
_HINTS = (*_RUN_HINTS, "tt.divisibility")


class PlanCutter(Listener):
    def __init__(self, plan: Plan, layouts: Layouts, *, with_tails: bool) -> None:
        self.extent = plan.cut.extent
        self.padding = plan.padded - self.extent
        self._layouts = layouts
        self.build = Builder(plan.steps[0].op, listener=self)
        self.new_ops: list[Operation] = []
        self._plan = plan
        self._with_tails = with_tails
        self._cuts: dict[Dimension, Value] = {}
        self._tails: dict[Dimension, Value] = {}

    def inserted(self, op: Operation) -> None:
        self.new_ops += op.walk()

    def run(self) -> None:
        ends: list[tuple[Value, Value]] = []
        for step in self._plan.steps:
            self.build = self.build.on_behalf_of(step.op)
            results = step.cut(self)
            for old, dim, new in zip(step.op.results, step.axis.results, results, strict=True):
                if dim is None:
                    ends.append((old, new))
                else:
                    self._cuts[old, dim] = new
            if self._with_tails and step.outputs:
                self._tails.update(zip(step.outputs, self._tail_of(step), strict=False))
        # Only now, as the tails may still be made from the old results. One may stand for another.
        replaced = dict(ends)
        for old, new in ends:
            while new in replaced:
                new = replaced[new]
            old.replace_uses(new)
        self._clean_up()

    def _tail_of(self, step: Step) -> Sequence[Value]:
        fact = self._plan.facts[step]
        if isinstance(fact, Attribute):
            return self.build.insert(arith.Constant.of(fact)).results
        return step.tail(self) if fact is PER_ROW else ()

    def _clean_up(self) -> None:
        for op in self.new_ops:
            back = op.operands[0].producer if isinstance(op, ttg.ConvertLayout) else None
            if isinstance(back, ttg.ConvertLayout) and back.source.type is op.results[0].type:
                op.results[0].replace_uses(back.source)
        stores = {step.op for step in self._plan.steps if step.writes}
        pending = [*self.new_ops, *[step.op for step in self._plan.steps]]
        while pending:
            op = pending.pop()
            if op.parent is not None and (op in stores or is_dead(op)):
                pending += [v.producer for inner in op.walk() for v in inner.operands if v.producer]
                op.erase()

    def type_of(self, value: Value, dim: int | None, *, is_tail: bool = False) -> Type:
        if dim is None:
            return value.type
        assert isinstance(value.type, TensorType)
        return self._layouts.resized(value.type, dim, is_tail=is_tail)

    def reduced_type(self, result: Type, source: Type, axis: int) -> Type:
        return self._layouts.reduced(result, source, axis)

    def converted(self, value: Value, like: Type) -> Value:
        return self._layouts.converted(self.build, value, like)

    def hinted(
        self, attrs: Mapping[str, Attribute], step: Step, *, is_tail: bool
    ) -> Mapping[str, Attribute]:
        """`attrs` with Triton's hints held to the new extent."""
        kept = {key: attr for key, attr in attrs.items() if key not in _HINTS or not is_tail}
        for key in _RUN_HINTS:
            hint = kept.get(key)
            if isinstance(hint, IntegerAttr):
                kept[key] = IntegerAttr(min(hint.value, self.extent), hint.type)
            elif isinstance(hint, DenseElementsAttr) and step.outputs:
                runs, dim = hint.elements(), step.outputs[0][1]
                if dim < len(runs) and isinstance(run := runs[dim], IntegerAttr):
                    runs[dim] = IntegerAttr(min(run.value, self.extent), run.type)
                    kept[key] = DenseElementsAttr.of(hint.type, runs)
        return kept

    def cut_operands(self, step: Step) -> list[Value]:
        pairs = zip(step.op.operands, step.axis.operands, strict=True)
        return [value if dim is None else self._cut(value, dim) for value, dim in pairs]

    def _cut(self, value: Value[Any], dim: int) -> Value:
        if known := self._cuts.get((value, dim)):
            return known
        sizes = sizes_of(self.build, value)
        sizes[dim] = self.extent
        return Box.whole(sizes).extract(value, self.build, self.type_of(value, dim)).result

    def tails(self, step: Step) -> list[Value | None]:
        """For each operand its tail, if that has one value per row; or itself, without the axis."""
        pairs = zip(step.op.operands, step.axis.operands, strict=True)
        return [value if dim is None else self._tails.get((value, dim)) for value, dim in pairs]

    def tail_tiles(self, step: Step) -> list[Value]:
        """The same with tiles in place of scalars, and undefined ones in place of None."""
        tiles = []
        for value, dim, tail in zip(
            step.op.operands, step.axis.operands, self.tails(step), strict=True
        ):
            if dim is not None and (tail is None or not is_tile(tail)):
                type = self.type_of(value, dim, is_tail=True)
                sizes = sizes_of(self.build, self._cuts.get((value, dim), value))
                tail = self.splat(tail, type, [size for size in sizes if isinstance(size, Value)])
            tiles.append(tail or value)
        return tiles

    def splat(self, scalar: Value | None, type: Type, sizes: Sequence[Value] = ()) -> Value:
        if scalar is not None and scalar.type is type:
            return scalar
        assert isinstance(type, TensorType)
        op: Operation
        if scalar is None:
            op = tensor.Empty(sizes, [type])
        elif not self._plan.is_triton:
            op = tensor.Splat([scalar, *sizes], [type])
        elif number := uniform_scalar(scalar):
            op = arith.Constant.of(DenseElementsAttr.splat(type, number))
        else:
            op = tt.Splat([scalar], [type])
        return self.build.insert(op).results[0]
