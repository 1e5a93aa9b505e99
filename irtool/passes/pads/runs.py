"""Merges a run of pads and slices. A run forks wherever all readers of a value can go on."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.ir.field_rules import counted
from irtool.passes.pads import emission, steps
from irtool.passes.pads.axes import PadOrSlice
from irtool.passes.pads.fills import Fill
from irtool.passes.pads.steps import obstacle, step
from irtool.passes.pads.users import Retirement, only_reader, readers
from irtool.passes.pads.window import Window
from irtool.rewrite import Builder, Declined, Outcome
from irtool.transforms.analyses import UNORDERED, Analyses, keeps_encoding
from irtool.transforms.bounds import bounds
from irtool.transforms.index import IndexBuilder


class _Stage(NamedTuple):
    """The value of `op`, and how many ops of the run lead up to it."""

    op: PadOrSlice
    window: Window
    shape: Sequence[Form]
    pads: int
    slices: int

    def then(self, op: PadOrSlice, sizes: IndexBuilder) -> _Stage | Declined:
        window = step(self.window, op, sizes)
        if isinstance(window, Declined):
            return window
        sizes.set_shape(op.results[0], shape := window.shape)
        is_pad = isinstance(op, tensor.Pad)
        return _Stage(op, window, shape, self.pads + is_pad, self.slices + (not is_pad))


class Runs:
    def __init__(self, known: Analyses, keeps_shared: bool = False) -> None:
        self._known, self._keeps_shared = known, keeps_shared
        self._misses: dict[Operation, Declined] = {}
        """Why an op does not merge with the pad before it, as found from that pad."""

    def merge_run(self, pad: tensor.Pad, build: Builder) -> Outcome:
        """Merge `pad` with the slices before it, and with all pads and slices that follow."""
        known = self._known
        if not known.is_ordered(pad):
            return UNORDERED
        lead = self._slices_before(pad)
        must_change = len(lead) > 1 or self._is_crop_or_idle(pad)
        if not must_change and not self._may_go_on(pad, build):
            return None
        first = lead[0] if lead else pad
        sizes = IndexBuilder(known, first, build)
        stages = self._follow([*lead, pad], sizes)
        if isinstance(stages, Declined):
            self._blame(pad, stages, build)
            return self._split(pad, build) or (stages if must_change else None)
        ends = self._fork(stages, sizes, build)
        if stages[-1].op is pad and not must_change:
            return None
        for op, following in pairwise([*lead, pad]):
            if only_reader(known, op.results[0]) is not following:
                ends.add(op)
        self._rebuild(stages, ends, sizes, build)
        return True

    def merge_with_readers(self, pad: tensor.Pad, build: Builder) -> Outcome:
        """Like `merge_run`, but a lone pad is left as it is."""
        return self._only_steps_read(pad) and self.merge_run(pad, build)

    def explain(self, op: PadOrSlice, build: Builder) -> Outcome:
        return self._misses.pop(op, None)

    def _may_go_on(self, pad: tensor.Pad, build: Builder) -> bool:
        """A quick look. For remarks, a reader that cannot merge is no reason to stop."""
        if not build.remarks.enabled:
            return self._only_steps_read(pad)
        return any(isinstance(each, PadOrSlice) for each in readers(self._known, pad.results[0]))

    def _only_steps_read(self, pad: tensor.Pad) -> bool:
        for reader in readers(self._known, pad.results[0]):
            if not isinstance(reader, PadOrSlice):
                return False
        return True

    def _slices_before(self, pad: tensor.Pad) -> list[PadOrSlice]:
        known, lead = self._known, []
        op: Operation | None = known.producer(pad.operands[0])
        while isinstance(op, tensor.ExtractSlice) and obstacle(known, op) is None:
            lead.append(op)
            op = known.producer(op.operands[0])
        return [*reversed(lead)]

    def _is_crop_or_idle(self, pad: tensor.Pad) -> bool:
        known = self._known
        low, high = known.index_lists(pad)
        crops, grows = False, False
        for amount in (*low, *high):
            most = amount if isinstance(amount, int) else known.ranges.of(amount).interval.high
            crops, grows = crops or most < 0, grows or most > 0
        return crops or not grows

    def _follow(self, ops: list[PadOrSlice], sizes: IndexBuilder) -> list[_Stage] | Declined:
        source = ops[0].source
        stage = _Stage(ops[0], Window.onto(source, sizes.shape(ops[0], source)), (), 0, 0)
        stages = []
        for op in ops:
            after = stage.then(op, sizes)
            if isinstance(after, Declined):
                return after
            stages.append(stage := after)
        return stages

    def _fork(self, stages: list[_Stage], sizes: IndexBuilder, build: Builder) -> set[Operation]:
        """Add the stages that follow the last, and return the ops whose values must still exist."""
        ends: set[Operation] = set()
        place = len(stages) - 1
        while place < len(stages):
            stage = stages[place]
            place += 1
            following = self._next_stages(stage, sizes, build)
            if following is None:
                ends.add(stage.op)
            stages += following or ()
        return ends

    def _next_stages(
        self, stage: _Stage, sizes: IndexBuilder, build: Builder
    ) -> list[_Stage] | None:
        known, value = self._known, stage.op.results[0]
        if self._keeps_shared and len(list(readers(known, value))) > 1:
            return None
        following: list[_Stage] = []
        blocker: Operation | None = None
        for reader in readers(known, value):
            after = None
            if isinstance(reader, PadOrSlice):
                after = stage.then(reader, sizes) if known.is_ordered(reader) else UNORDERED
            if isinstance(after, _Stage):
                following.append(after)
                continue
            blocker = blocker or reader
            if not build.remarks.enabled:
                break
            if after is not None:
                self._misses[reader] = Declined(after.reason, stage.op)
        if blocker is None:
            return following if value.users else None
        for merged in following if build.remarks.enabled else ():
            reason = f"the inner pad is kept alive by '{blocker.name}', which cannot merge"
            self._misses[merged.op] = Declined(reason, blocker)
        return None

    def _blame(self, pad: tensor.Pad, miss: Declined, build: Builder) -> None:
        if build.remarks.enabled:
            for reader in readers(self._known, pad.result):
                if isinstance(reader, PadOrSlice):
                    self._misses[reader] = miss

    def _rebuild(
        self, stages: list[_Stage], ends: set[Operation], sizes: IndexBuilder, build: Builder
    ) -> None:
        retirement = Retirement(self._known, build)
        for op, window, shape, pads, slices in stages:
            if op not in ends:
                retirement.remove(op, sizes, shape)
            elif pads or slices > 1:
                at_op = build.on_behalf_of(op)
                new = emission.emit(window, sizes, op, at_op)
                retirement.replace(op, new)
                if build.remarks.enabled:
                    at_op.remark(_summary(pads, slices, new, window.source))
        retirement.commit()

    def _split(self, pad: tensor.Pad, build: Builder) -> bool:
        """Take the crop out of a pad that cannot merge. Its body sees the same positions."""
        sizes = IndexBuilder(self._known, pad, build)
        amounts = (sizes.of(amount) for amount in (*pad.low, *pad.high))
        crops = any(bounds(amount).high < 0 for amount in amounts)
        if not crops or not keeps_encoding(pad.source, pad.result):
            return False
        whole = Window.onto(pad.source, sizes.shape(pad, pad.source))
        window = steps.pad(whole, pad, Fill(None, None), sizes)
        if isinstance(window, Declined):
            return False
        spans = emission.spans_of(window, sizes, pad)
        inner = emission.cut(window, spans, window.shown, sizes, pad, build)
        low = [sizes.entry(span.low, pad) for span in spans]
        high = [sizes.entry(span.high, pad) for span in spans]
        shape = pad.result.type.shape
        new = emission.pad(inner, low, high, shape, pad.body.take_blocks(), window.pad_attrs)
        new.set_attr("nofold", pad.attrs.get("nofold"))
        build.remark("turned the negative amounts into a slice")
        build.replace(pad, emission.cast(build.insert(new).result, pad.result.type, build))
        return True


def _summary(pads: int, slices: int, new: Value, source: Value) -> str:
    made = []
    while new is not source and (op := new.producer) is not None:
        made.append("slice" if isinstance(op, tensor.ExtractSlice) else op.name.partition(".")[2])
        new = source if isinstance(op, tensor.Splat) else op.operands[0]
    merged = [counted(count, noun) for count, noun in ((pads, "pad"), (slices, "slice")) if count]
    outcome = (
        " and ".join(f"a {noun}" for noun in reversed(made)) or "nothing: the source is the same"
    )
    return f"{'merged' if pads + slices > 1 else 'turned'} {' and '.join(merged)} into {outcome}"
