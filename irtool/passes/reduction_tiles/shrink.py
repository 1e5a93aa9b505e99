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
    "nothing bounds the run-time extent of its mask; assume a bound, or set the option max-extent"
)


class ShrinkReductionTiles(Pass, name="shrink-reduction-tiles"):
    """Cut the padding off axes that end in reductions, slices and masked stores.

    GPU kernels often pad a short axis to the width of a warp before they reduce it, so most
    registers and shuffles work on padding. This pass shortens such an axis, in linalg and in
    Triton's TTIR and TTGIR.

    It does not rely on the padding being neutral for the reduction. The part that is cut off must
    hold one value in each row. The pass computes that value once, and folds it into the result as
    often as it stood in the row. So the result is exact up to the order of the reduction, also for
    NaN, infinities and zeros of either sign. A row that is all -inf still gives `exp(-inf - -inf)`,
    and `maxnumf` over NaNs still gives the padding.

    # What is cut

    - In linalg, the padding comes from the high side of a `tensor.pad` whose result has a static
      size. It is followed through elementwise ops, structured ops, softmax, casts, and pads and
      reshapes of other axes. It may end in a reduction, a slice, a `tensor.extract` or a
      `tensor.dim`. The new size is the largest that a source or a use needs.
    - In Triton, the padding comes from a `tt.load` with the mask `make_range < n`. It is followed
      through elementwise ops, broadcasts, transposes, layout conversions, and reductions of other
      axes. It may end in a `tt.reduce` or a masked `tt.store`. The new size is rounded up to a
      power of two. If the load has no `other`, the masked elements are undefined, and the pass
      takes them to be zero.

    The body of a reduction must be one `arith` op on the running total: a sum, a product, a
    maximum, a minimum, `andi`, `ori` or `xori`.

    # Masks whose bound is not a constant

    A mask may use any ordering predicate, and may be combined with other masks by `andi` and `ori`.
    If `n` is known only at run time, the pass needs an upper bound for it. That comes from one of
    three places:

    - The range analysis finds it in a `minsi`, a `remsi`, an `andi`, a loop counter and so on.
    - An `llvm.intr.assume` of a comparison (`tl.assume` in Python) states it on every path that
      reaches the mask.
    - You give it as `max-extent`.

    `max-extent` is a promise about every run-time `n` that masks a load along a reduced axis,
    whether or not that load runs. Nothing checks it in the kernel, so a larger `n` gives wrong
    results. The pass fails if the range analysis or an assumption shows that such an `n` is always
    larger. A bound that is a constant tensor is used as it is. `--check-equivalence` keeps `n`
    within the promise, and does not count an input that breaks it.

    # What it leaves alone

    An axis is cut in all of its tensors or in none. It stays in these cases:

    - An op needs the padded shape. Examples are a return, a call, a loop that carries the tile, a
      convolution, `tt.dot`, `tt.scan`, `tt.reshape` and any foreign op.
    - A reduction may depend on its order, as a difference, an argmax, or a maximum written with
      `select` does.
    - The padding varies within a row, for example because it is multiplied by its position or by a
      tensor without padding.
    - A store may write the padding, because its mask is missing or has no bound.
    - The pass cannot derive an encoding for the smaller tile. It can for `#ck_tile.distribution`,
      and for `#ttg.blocked` within one thread block and its slices.
    - The load is volatile, or the pad is marked `nofold`.

    # Which thread holds which element

    The encoding `#ck_tile.distribution` says which thread holds each element of a tile, as in AMD's
    composable_kernel (CK). `--show-distributions` draws these and blocked layouts on stderr. The
    encoding splits each coordinate into digits, and deals the digits out:

    - `hs` lists, for each dimension, how many values each of its digits takes, the most significant
      first.
    - `rs` lists digits that belong to no coordinate. Threads that differ only in these hold copies.
    - `p_major` and `p_minor` name the digits of the warp and of the lane, or of the lane alone. The
      last one varies fastest.
    - `y_major` and `y_minor` name the digits of the index within a thread.

    A digit's major is 0 for `rs` and d + 1 for dimension d, and its minor is its place in that
    list. Each digit of `hs` must be used once, and the digits must match the tensor's shape.

    For example, `rs = [1]`, `hs = [[2, 2, 1], [4, 2]]`, `p_major = [[1], [2, 1]]`,
    `p_minor = [[0], [0, 1]]`, `y_major = [1, 2]` and `y_minor = [2, 1]` spread a 4x8 tile over 2
    warps of 8 lanes. Each warp holds two rows, and each lane holds two neighbours in a row.

    A cut tile gets a new distribution by CK's rule. The warp size stays, four lanes share a row,
    and the block has four threads for each row. The vector width is 4, or the number of elements in
    a thread if that is less. The rule does not fit if there are too few rows for a warp, more than
    1,024 threads, a row that four lanes cannot share, or another rank. Then fewer lanes share a
    row, spare lanes hold copies, or a thread holds several rows, and the remark says so.

    In TTGIR, a `#ttg.blocked` layout changes only if a thread's consecutive elements no longer fit
    on the axis, or if some threads would be idle along the axis while others hold several rows. The
    new layout has as many lanes and warps as the old one, and up to four lanes for each row. The
    `#triton_gpu.blocked` layouts of Triton 3.2 never change.

    The remark gives two numbers before and after: how many elements of the largest tile a thread
    holds, and how many shuffles it makes in all reductions. Steps between warps go through shared
    memory, and are not counted.
    """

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
