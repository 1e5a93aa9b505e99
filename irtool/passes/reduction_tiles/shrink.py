"""`--shrink-reduction-tiles`."""

from __future__ import annotations

from collections import deque

from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import tensor, tt
from irtool.ir.core import Operation
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.field_rules import counted
from irtool.passes.reduction_tiles import linalg_steps, triton_steps
from irtool.passes.reduction_tiles.cutting import PlanCutter
from irtool.passes.reduction_tiles.layouts import Layouts
from irtool.passes.reduction_tiles.masks import Masks
from irtool.passes.reduction_tiles.plan import Plan, steps_of
from irtool.passes.reduction_tiles.steps import Axis, Knowledge, Refusal, Step
from irtool.rewrite import Builder, Declined, Pass, Remarks, option

_UNBOUNDED = (
    "nothing bounds the run-time extent of its mask; assume a bound, or give one as max-extent"
)


class ShrinkReductionTiles(Pass, name="shrink-reduction-tiles"):
    """Cut the padding off axes that end in reductions, slices and masked stores."""

    max_extent: int | None = option(
        None,
        "Promise that n is at most this in each load that `make_range < n` masks for a reduction.",
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        if self.max_extent is not None and self.max_extent < 1:
            raise root.error(f"cannot be shrunk under a max-extent of {self.max_extent}")
        _Shrinking(remarks, self.max_extent).run(root)


def _pads(ops: list[Operation]) -> list[Operation]:
    return [op for op in ops if isinstance(op, tensor.Pad | tt.Load)]


class _Shrinking:
    def __init__(self, remarks: Remarks, promise: int | None) -> None:
        self._remarks = remarks
        self._promise = promise
        order = DefinitionOrder()
        ranges = Ranges.shared()
        self._proven = Knowledge(order, ranges, Masks(order, ranges))
        self._promised = self._proven._replace(masks=Masks(order, ranges, promise))
        self._tried: set[tuple[Operation, Axis]] = set()
        self._pending: deque[Operation] = deque()

    def run(self, root: Operation) -> None:
        self._pending += _pads(root.walk())
        while self._pending:
            op = self._pending.popleft()
            if not (op.is_used and self._proven.order.holds_at(op)):
                continue
            for step in steps_of(op, self._promised):
                if op.parent is not None and (op, step.axis) not in self._tried:
                    self._try(step)

    def _try(self, step: Step) -> None:
        if step.live is None:
            if isinstance(step, triton_steps.Load) and step.unbounded and self._remarks.enabled:
                plan = Plan(step)
                self._give_up([each for each in plan.steps if each.live is None])
                if plan.reduces:
                    self._remarks.declined(step.op, Declined(_UNBOUNDED, step.unbounded))
            return
        plan = Plan(step)
        if not plan.reduces and any(source.promised for source in plan.sources):
            # The promise is about reduced axes; the mask of another may well be longer.
            (step,) = (each for each in steps_of(step.op, self._proven) if each.axis == step.axis)
            if step.live is None:
                self._give_up([source for source in plan.sources if source.promised])
                return
            plan = Plan(step)
        self._require_possible_promises(plan)
        try:
            self._shrink(step, plan)
        except Refusal as refusal:
            self._give_up(plan.sources)
            self._remarks.declined(step.op, Declined(str(refusal), refusal.see))

    def _require_possible_promises(self, plan: Plan) -> None:
        for source in plan.sources:
            if not all(allowed for _, allowed in source.promised):
                raise source.op.error(
                    f"has a mask whose extent is always above the max-extent of {self._promise}"
                )

    def _give_up(self, steps: list[Step]) -> None:
        self._tried.update((step.op, step.axis) for step in steps)

    def _shrink(self, source: Step, plan: Plan) -> None:
        plan.prove()
        layouts = Layouts(plan)
        softmaxes = [step for step in plan.steps if isinstance(step, linalg_steps.Softmax)]
        folds = any(s.reductions and not isinstance(s, linalg_steps.Softmax) for s in plan.steps)
        if softmaxes and (folds or any(step.needs_expanding for step in softmaxes)):
            for step in {step.op: step for step in softmaxes}.values():
                step.expand(Builder(step.op))
            self._shrink(source, Plan(source))
            return
        if self._remarks.enabled:
            self._remarks.remark(
                source.op,
                f"cut dimension {source.outputs[0][1]} from {plan.padded} to {plan.cut.extent}"
                f" in {counted(len(plan.tiles), 'tensor')}{layouts.savings()}",
            )
        self._remarks.count("axes cut")
        self._remarks.assumed.update(plan.cut.promised)
        cutter = PlanCutter(plan, layouts, with_tails=folds)
        cutter.run()
        self._pending += _pads(cutter.new_ops)
