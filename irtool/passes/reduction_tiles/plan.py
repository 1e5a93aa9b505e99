"""Finds all that shares a padded axis, and proves that the axis can be cut."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith, linalg, tensor, tt
from irtool.ir.core import Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.traits import Elementwise
from irtool.passes.reduction_tiles import linalg_steps, steps, tensor_steps, triton_steps
from irtool.passes.reduction_tiles.masks import MOVES
from irtool.passes.reduction_tiles.steps import (
    PER_ROW,
    Axis,
    Cut,
    Fact,
    Knowledge,
    Refusal,
    Step,
    Varying,
    is_tile,
    shape_of,
)

STEPS: OpTable[type[Step]] = OpTable("way to cut an axis")
_BUILT_IN: dict[type, type[Step]] = {
    Elementwise: steps.ElementwiseStep,
    arith.Constant: steps.Constant,
    tensor.Pad: tensor_steps.Pad,
    tensor.Empty: tensor_steps.Filled,
    tensor.Splat: tensor_steps.Filled,
    tensor.Cast: tensor_steps.Cast,
    tensor.ExpandShape: tensor_steps.Regrouping,
    tensor.CollapseShape: tensor_steps.Regrouping,
    tensor.ExtractSlice: tensor_steps.Slice,
    tensor.Extract: tensor_steps.Extract,
    tensor.Dim: tensor_steps.Dim,
    linalg.Structured: linalg_steps.Nest,
    linalg.Softmax: linalg_steps.Softmax,
    tt.MakeRange: triton_steps.Range,
    tt.Splat: tensor_steps.Filled,
    tt.Load: triton_steps.Load,
    tt.Store: triton_steps.Store,
    tt.Reshape: triton_steps.Flatten,
    tt.Reduce: triton_steps.Reduce,
    **dict.fromkeys(MOVES, triton_steps.Move),
}
for _kind, _step in _BUILT_IN.items():
    STEPS.add([_kind], _step)

Dimension = tuple[Value, int]


def steps_of(op: Operation, known: Knowledge) -> list[Step]:
    """One for each axis along which `op` can be cut."""
    kind = triton_steps.Move if triton_steps.keeps_tile(op) else STEPS.get(op)
    return [kind(op, axis, known) for axis in kind.axes(op)] if kind else []


def _needs_padding(op: Operation) -> Refusal:
    return Refusal(f"'{op.name}' needs the padded shape", op)


class Plan:
    """All users of padded data must be cut. What else they take is cut as a copy, on demand.

    So a range or a constant that another axis happens to share keeps its size for that one.
    """

    def __init__(self, source: Step) -> None:
        self.is_triton = isinstance(source.op, tt.Load)
        value, dim = source.outputs[0]
        self.padded = shape_of(value)[dim] or 0
        self.makers: dict[Dimension, Step] = {}
        self.facts: dict[Step, Fact] = {}
        self.cut = Cut(self.padded, frozenset())
        self._known = source.known
        self._options: dict[Operation, list[Step]] = {}
        self._found: dict[tuple[Operation, Axis], Step] = {}
        self._owned: dict[Step, None] = {}
        self._unfollowed: list[Step] = []
        self._unexplained: list[Step] = []
        self._refusals: list[Refusal] = []
        self._add(source, is_owned=True)
        while self._unfollowed or self._unexplained:
            if self._unfollowed:
                self._follow(self._unfollowed.pop())
            else:
                self._explain(self._unexplained.pop())
        self.steps = list(self._found.values())
        """Once proven, each comes after those that make its operands."""
        self.sources = [step for step in self.steps if step.live is not None]
        self.reduces = any(step.reductions for step in self.steps)

    def _candidates(self, op: Operation) -> list[Step]:
        """The steps of `op` along which all has the padded extent."""
        if op not in self._options:
            self._options[op] = [
                step
                for step in steps_of(op, self._known)
                if all(shape_of(v)[dim] == self.padded for v, dim in step.inputs + step.outputs)
                and self._known.order.holds_at(op)
                and (not isinstance(step, tensor_steps.Pad) or step.is_cuttable)
            ]
        return self._options[op]

    def _add(self, step: Step, *, is_owned: bool) -> None:
        if (step.op, step.axis) not in self._found:
            self._found[step.op, step.axis] = step
            self.makers.update(dict.fromkeys(step.outputs, step))
            self._unexplained.append(step)
        step = self._found[step.op, step.axis]
        if (is_owned or step.live is not None) and step not in self._owned:
            self._owned[step] = None
            self._unfollowed.append(step)

    def _follow(self, step: Step) -> None:
        for value, dim in step.outputs:
            for user, operand in value.uses():
                fitting = [s for s in self._candidates(user) if s.axis.operands[operand] == dim]
                if fitting:
                    self._add(fitting[0], is_owned=True)
                else:
                    self._refusals.append(_needs_padding(user))

    def _explain(self, step: Step) -> None:
        for value, dim in step.inputs:
            options = self._candidates(value.producer) if value.producer else []
            fitting = [each for each in options if each.axis.results[value.index] == dim]
            if fitting:
                self._add(fitting[0], is_owned=False)
            elif self.is_triton:
                # Triton has no op that takes a slice.
                reason = f"'{step.op.name}' also takes a tile that cannot be cut"
                self._refusals.append(Refusal(reason, value))

    def prove(self) -> None:
        """Settle the extent and the facts, or raise a Refusal."""
        if self._refusals:
            raise self._refusals[0]
        owned = {step.op: step for step in self._owned}
        for step in self.steps:
            if owned.get(step.op, step) is not step:
                raise Refusal(
                    f"'{step.op.name}' would have to be cut along two of its dimensions at once",
                    step.op,
                )
        widest = max(self.steps, key=lambda step: max(step.live or 0, step.reach))
        extent = max(widest.live or 0, widest.reach, 1)
        if self.is_triton:
            extent = triton_steps.power_of_two(extent)
        if extent >= self.padded:
            raise _needs_padding(widest.op)
        self.cut = Cut(extent, frozenset().union(*[step.promised for step in self.sources]))
        self._sort()
        for step in self.steps:
            operands = list(map(self.fact_of, step.op.operands, step.axis.operands))
            self.facts[step] = step.fact(operands, self.cut)

    def fact_of(self, value: Value, dim: int | None) -> Fact:
        if dim is None:
            return (None if is_tile(value) else uniform_scalar(value)) or PER_ROW
        maker = self.makers.get((value, dim))
        return self.facts[maker] if maker else Varying(value)

    def _sort(self) -> None:
        placed: dict[Step, None] = {}
        pending = self.steps[::-1]
        while pending:
            makers = (self.makers.get(each) for each in pending[-1].inputs)
            if missing := [maker for maker in makers if maker and maker not in placed]:
                pending += missing
            else:
                placed[pending.pop()] = None
        self.steps = list(placed)

    @property
    def tiles(self) -> list[Dimension]:
        """Each tile that has the axis, with its dimension."""
        return list(dict.fromkeys(each for s in self.steps for each in s.inputs + s.outputs))
