"""Moves pads down across elementwise ops, where that lets one disappear."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.ir.traits import discardable
from irtool.ir.types import TensorType
from irtool.passes.pads import emission
from irtool.passes.pads.axes import PadOrSlice
from irtool.passes.pads.bodies import never_traps
from irtool.passes.pads.elementwise import ElementwiseView, Input, MaybeElementwise, elementwise
from irtool.passes.pads.fills import Fill
from irtool.passes.pads.margins import APART, Margins, margins_of, retire_pad
from irtool.passes.pads.steps import step
from irtool.passes.pads.users import Retirement, kept_alive, only_reader, readers
from irtool.passes.pads.window import Window
from irtool.rewrite import Builder, Declined, Outcome
from irtool.transforms.analyses import Analyses
from irtool.transforms.index import IndexBuilder
from irtool.transforms.padding import Axis

_UNLIKE = Declined("the operands are not padded alike")


class _Crossing(NamedTuple):
    """How the result of `view` would be padded, if the pads from `origins` came down across it."""

    view: ElementwiseView
    margins: Margins
    origins: dict[Value, Operation]
    """For each operand that is padded so, the pad or the op that one could cross."""


class Sinking:
    def __init__(self, known: Analyses) -> None:
        self._known = known
        self._crossings: dict[Operation, _Crossing | Declined] = {}
        """A forecast from the ops above. It picks what to try; each move is checked anew."""

    def move_pads_down(self, op: MaybeElementwise, build: Builder) -> Outcome:
        if not op.results or not isinstance(op.results[0].type, TensorType):
            return None
        self._crossings.pop(op, None)
        origins = self._origins(op, with_forecast=True)
        if not origins or (crossing := self._crossing(op, origins)) is None:
            return None
        self._crossings[op] = crossing
        if isinstance(crossing, Declined):
            return crossing if len(origins) > 1 or self._meets_a_pad(op) else None
        fill: Fill | Declined | None = crossing.margins.fills[0]
        if len(set(crossing.origins.values())) == 1:
            fill = self._fill_that_merges(crossing, build)
        if isinstance(fill, Fill):
            return self._move_all(op, fill, build)
        return fill or (_UNLIKE if len(origins) > 1 else None)

    def _origins(self, op: Operation, with_forecast: bool) -> dict[Value, Operation]:
        found = {}
        for value in op.operands:
            origin = value.producer
            if isinstance(origin, tensor.Cast):
                origin = self._known.producer(value)
            is_padded = isinstance(origin, tensor.Pad) or (
                with_forecast and origin in self._crossings
            )
            if origin is not None and is_padded and self._known.is_ordered(op):
                found[value] = origin
        return found

    def _margins(self, origin: Operation, op: Operation) -> Margins | Declined:
        if miss := kept_alive(self._known, origin, op, "the padded value"):
            return miss
        if isinstance(origin, tensor.Pad):
            return margins_of(self._known, origin, op)
        crossing = self._crossings[origin]
        if isinstance(crossing, _Crossing) and origin.parent is not op.parent:
            return APART
        return crossing if isinstance(crossing, Declined) else crossing.margins

    def _crossing(
        self, op: Operation, origins: dict[Value, Operation]
    ) -> _Crossing | Declined | None:
        view = elementwise(self._known, op)
        if not isinstance(view, ElementwiseView):
            return view
        lead: Margins | None = None
        miss: Declined | None = None
        args: dict[Value, Fill | None] = {}
        alike: dict[Value, bool] = {}
        for each in view.inputs:
            if each.arg is None:
                continue
            args[each.arg] = each.fill
            if each.fill is not None or each.value not in origins:
                continue
            margins = self._margins(origins[each.value], op)
            if isinstance(margins, Declined):
                miss = miss or margins
                continue
            edges = each.spread(margins.edges, view.type.rank)
            if lead is None and edges is not None:
                lead = margins._replace(edges=edges)
            is_alike = lead is not None and edges == lead.edges
            if alike.setdefault(each.value, is_alike) != is_alike:
                return Declined("one pad is read along different dimensions", each.value)
            if is_alike:
                args[each.arg] = margins.fills[0]
            elif lead is not None:
                miss = miss or _UNLIKE
        if lead is None:
            return miss
        moved = {value: origins[value] for value, is_alike in alike.items() if is_alike}
        fills = view.broadcast_miss(lead.edges) or view.body.possible(args)
        if isinstance(fills, Declined):
            return miss or fills
        others = any(each.varies and each.value not in moved for each in view.inputs)
        if lead.may_crop and (others or not all(map(never_traps, view.body.ops))):
            return Declined("the pad may crop, and the op cannot run on the cropped elements")
        return _Crossing(view, lead._replace(fills=fills), moved)

    def _meets_a_pad(self, op: Operation) -> bool:
        return any(isinstance(each, tensor.Pad) for each in readers(self._known, op.results[0]))

    def _fill_that_merges(self, crossing: _Crossing, build: Builder) -> Fill | Declined | None:
        """A padding value with which the run that follows would absorb the pad."""
        known, op = self._known, crossing.view.op
        reader = only_reader(known, op.results[0])
        if reader is None:
            is_near = build.remarks.enabled and self._meets_a_pad(op)
            return Declined("the value between the pads has other users") if is_near else None
        miss = None
        for fill in crossing.margins.fills if isinstance(reader, PadOrSlice) else ():
            outcome = self._absorbs(crossing, fill, IndexBuilder(known, op, build))
            if outcome is True:
                return fill
            miss = miss or outcome or None
        return miss

    def _absorbs(self, crossing: _Crossing, fill: Fill, sizes: IndexBuilder) -> bool | Declined:
        op = crossing.view.op
        value: Value[Any] = op.results[0]
        shape = sizes.shape(op, value)
        axes = []
        for size, edge in zip(shape, crossing.margins.edges, strict=True):
            low, high = (sizes.maximum(sizes.of(n), 0, op) for n in (edge.low, edge.high))
            axes.append(Axis(size, 0, low, high))
        window = Window(value, shape, axes, range(len(axes)), fill)
        while isinstance(reader := only_reader(self._known, value), PadOrSlice):
            if not self._known.is_ordered(reader):
                break
            after = step(window, reader, sizes)
            if isinstance(after, Declined):
                return Declined(f"across this op, {after.reason}", reader)
            if isinstance(reader, tensor.Pad) or after.fill is None:
                return True
            window, value = after, reader.result
        return False

    def _move_all(self, op: Operation, fill: Fill, build: Builder) -> bool:
        """Bring the pads across each op on their way to `op`, and across that."""
        order = [op]
        for each in order:
            crossing = self._crossings.pop(each, None)
            if isinstance(crossing, _Crossing):
                origins = dict.fromkeys(crossing.origins.values())
                order += [o for o in origins if o.parent and not isinstance(o, tensor.Pad)]
        has_moved = False
        for each in reversed(order):
            if each.parent is None:
                break
            crossing = self._crossing(each, self._origins(each, with_forecast=False))
            if not isinstance(crossing, _Crossing):
                break
            fills = crossing.margins.fills
            choice = next((f for f in fills if each is op and f.same_bits(fill)), fills[0])
            self._move(crossing, choice, build.on_behalf_of(each))
            has_moved = True
        return has_moved

    def _move(self, crossing: _Crossing, fill: Fill, build: Builder) -> None:
        known, (view, margins, origins) = self._known, crossing
        op, pads = view.op, {v: pad for v, pad in origins.items() if isinstance(pad, tensor.Pad)}
        sizes = IndexBuilder(known, op, build)
        low = [edge.low for edge in margins.edges]
        high = [edge.high for edge in margins.edges]
        growth = [sizes.of(a) + sizes.of(b) for a, b in zip(low, high, strict=True)]

        def inner_shape(each: Input) -> Sequence[Form]:
            if each.varies and each.value in pads:
                return sizes.shape(op, pads[each.value].source)
            outer = zip(sizes.shape(op, each.value), each.pick(growth, 0), strict=True)
            return [size - extra for size, extra in outer]

        shape = view.shape(inner_shape)

        def inner_operand(each: Input) -> Value:
            if each.value in pads:
                return pads[each.value].source
            return each.part(low, sizes.entries(shape, op), build)

        inner = view.resized(shape, inner_operand, sizes, op, build)
        attrs = {name: attr for pad in pads.values() for name, attr in discardable(pad).items()}
        new = emission.surround(inner, low, high, fill, view.type.shape, build, attrs)
        retirement = Retirement(known, build)
        for pad in dict.fromkeys(pads.values()):
            retire_pad(pad, retirement, known, build)
        retirement.replace(op, new.result)
        count = len(set(pads.values()))
        build.remark(
            "moved a pad across this op"
            if count == 1
            else f"merged the pads of {count} operands into one of the result"
        )
        retirement.commit()
