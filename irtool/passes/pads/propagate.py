"""`--propagate-pads`."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import chain, islice, pairwise, product
from math import copysign, isfinite
from typing import Any

from irtool.analysis.integers.linear import Form
from irtool.dialects import arith, tensor
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.traits import discardable
from irtool.ir.types import I1, INDEX, FloatType, IntegerType, Type, element_of
from irtool.passes.pads import emission
from irtool.passes.pads.axes import PadOrSlice
from irtool.passes.pads.concats import Concats, along, is_plain, running_lengths
from irtool.passes.pads.elementwise import ElementwiseView, Input, MaybeElementwise, elementwise
from irtool.passes.pads.fills import Fill, fill_of
from irtool.passes.pads.margins import NO_EDGE, Margins, margins_of
from irtool.passes.pads.runs import Runs
from irtool.passes.pads.stages import rewrite_in_stages, tensor_twins
from irtool.passes.pads.steps import obstacle
from irtool.passes.pads.users import Retirement, kept_alive, only_reader, readers, replace, revisit
from irtool.rewrite import Builder, Declined, Outcome, Pass, Pattern, Remarks, pattern
from irtool.transforms.analyses import Analyses
from irtool.transforms.index import IndexBuilder

_MAX_TRIES = 256
_FEW_USERS = 8
# Pads that cannot merge pile up on their way, and each op costs a step for each pad of the pile.
_MAX_PILE = 16


class PropagatePads(Pass, name="propagate-pads"):
    """Turn concats into sums of pads, and push each pad toward the function's inputs.

    This suits a back end that fuses a pad into the ops that use it. Results stay the same bit for
    bit, and a second run changes nothing. On StableHLO, the new ops are StableHLO too.

    - Each concat becomes a sum of pads. Floats are padded with -0.0, which keeps the sum exact.
      Booleans are joined with `arith.ori`.
    - Each pad moves above the elementwise op that produces its source, together with any slice
      between the two. The op must turn the new padding values into the old one. The pass tries the
      value of a pad further up, the old value, both zeros, and 1. It does not rely on a result that
      `nsz`, `afn` or `arcp` leaves open.
    - Equal pads in one block are shared, and chains are merged as by `--merge-pads`.

    # What it leaves alone

    The limits of `--merge-pads` apply. A pad also stays if no new padding value gives the old one.
    It stops as well once 16 pads and slices that cannot merge have piled up, because moving them
    would cost 16 steps for each further op.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        known = Analyses()
        runs, concats = Runs(known), Concats(known)
        lifting = _Lifting(known, concats)
        sums: list[Pattern[Any]] = [
            pattern(concats.flatten_concats),
            pattern(concats.pad_for_filled_operands),
            pattern(lifting.sum_of_pads),
        ]
        rules: list[Pattern[Any]] = [
            *sums,
            pattern(lifting.share_pad),
            pattern(lifting.push_last_pad),
            pattern(runs.merge_run),
            pattern(runs.explain),
            pattern(lifting.push_pad),
        ]
        # From the results up, a pad gathers those that it meets, so each op is crossed once.
        early = [*sums, pattern(runs.merge_with_readers)]
        with tensor_twins(root, remarks):
            rewrite_in_stages(root, early, rules, known, remarks, top_down=False)


class _Lifting:
    def __init__(self, known: Analyses, concats: Concats) -> None:
        self._known = known
        self._concats = concats
        self._pads: dict[Hashable, tensor.Pad] = {}

    def sum_of_pads(self, op: tensor.Concat, build: Builder) -> Outcome:
        known, type, inputs = self._known, op.result.type, op.inputs
        if self._concats.is_absorbed(op):
            return None
        neutral = _number(-0.0, type.element)
        if neutral is None or not is_plain(known, op):
            return Declined(f"adding up padded operands is not known to be exact for {type}")
        add: Any = arith.AddF if isinstance(neutral, FloatAttr) else arith.AddI
        sizes = IndexBuilder(known, op, build)
        fill = Fill(Fill(None, neutral).value(build), neutral)
        before = running_lengths(inputs[:-1], op, sizes)
        after = running_lengths(inputs[:0:-1], op, sizes)[::-1]
        terms = []
        for value, *lengths in zip(inputs, before, after, strict=True):
            low, high = (along(op.dim, op, sizes.entry(length, op)) for length in lengths)
            pad = emission.surround(value, low, high, fill, type.shape, build)
            revisit(known, value, build)
            terms.append(emission.cast(pad.result, type, build))
        total = terms[0]
        for term in terms[1:]:
            kind = arith.OrI if type.element is I1 else add
            total = build.insert(kind.build(lhs=total, rhs=term)).results[0]
        build.remark(f"turned the concat into a sum of {len(terms)} pads")
        replace(op, total, known, build)
        for reader in readers(known, total):
            build.modified(reader)
        return True

    def share_pad(self, pad: tensor.Pad, build: Builder) -> Outcome:
        key = self._identity(pad)
        if key is None:
            return None
        other = self._pads.setdefault(key, pad)
        if other is pad or other.parent is None or self._identity(other) != key:
            self._pads[key] = pad
            return None
        first, second = (pad, other) if pad.is_before(other) else (other, pad)
        build.on_behalf_of(second).remark("replaced this pad with an equal one", first)
        if len(second.result.users) > _FEW_USERS and _take_place(second, first, build):
            first, second = second, first
        self._pads[key] = first
        replace(second, first.result, self._known, build)
        # Trying `first` again costs a look at each of its users. The next sweep does it once.
        if len(first.result.users) <= _FEW_USERS:
            build.modified(first)
        return True

    def _identity(self, pad: tensor.Pad) -> Hashable | None:
        known = self._known
        margins = margins_of(known, pad, pad)
        if isinstance(margins, Declined) or not known.is_ordered(pad):
            return None
        source = known.uncast(pad.source)
        attrs = frozenset(discardable(pad).items())
        return pad.parent, source, margins.edges, margins.fills[0].identity, attrs

    def push_last_pad(self, pad: tensor.Pad, build: Builder) -> Outcome:
        """With nothing after it to merge with, a pad goes up before its crops become a slice."""
        known = self._known
        above = known.producer(pad.source)
        if above is None or only_reader(known, above.results[0]) is not pad:
            return None
        if any(isinstance(reader, PadOrSlice) for reader in readers(known, pad.result)):
            return None
        return self.push_pad(pad, build)

    def push_pad(self, pad: tensor.Pad, build: Builder) -> Outcome:
        """Move `pad`, and a slice that it reads, above the elementwise op that they read."""
        known = self._known
        path: list[Operation] = [pad]
        op = known.producer(pad.operands[0])
        if isinstance(op, tensor.ExtractSlice) and not op.dropped_dims and not obstacle(known, op):
            path.append(op)
            op = known.producer(op.source)
        view = elementwise(known, op)
        if not isinstance(view, ElementwiseView):
            return view
        path.append(view.op)
        for user, producer in pairwise(path):
            if miss := kept_alive(known, producer, user, f"the '{producer.name}' before the pad"):
                return miss
        margins = margins_of(known, pad, view.op)
        if isinstance(margins, Declined):
            return margins
        fills = view.broadcast_miss(margins.edges) or self._preimage(view, margins)
        if isinstance(fills, Declined):
            return fills
        if self._heads_a_pile(pad):
            return Declined(f"{_MAX_PILE} pads and slices that cannot merge have piled up here")
        cut = path[1] if isinstance(path[1], tensor.ExtractSlice) else None
        self._push(pad, cut, view, margins, fills, build)
        return True

    def _heads_a_pile(self, pad: tensor.Pad) -> bool:
        op: Operation | None = pad
        for _ in range(_MAX_PILE - 1):
            op = op and only_reader(self._known, op.results[0])
            if not isinstance(op, PadOrSlice):
                return False
        return True

    def _preimage(self, view: ElementwiseView, margins: Margins) -> dict[Value, Fill] | Declined:
        """A padding value for each operand, such that the op gives the present one."""
        wanted = margins.fills[0]
        values = list(dict.fromkeys(each.value for each in view.inputs if each.varies))
        # The first operand keeps its best choice longest. A pad that fails to merge there would
        # follow the other all the way up.
        values.sort(key=lambda value: not self._pad_can_go_on(view.op, value))
        options = [self._candidates(view.op, value, wanted) for value in values]
        choices = islice(product(*options), _MAX_TRIES)
        alike = zip(*options, strict=False)  # only equal pads can be shared later
        meets_pads = any(isinstance(self._known.producer(v), tensor.Pad) for v in values)
        for choice in chain(choices, alike) if meets_pads else chain(alike, choices):
            fills = dict(zip(values, choice, strict=True))
            args = {each.arg: each.fill or fills[each.value] for each in view.inputs if each.arg}
            result = view.body.certain(args)
            if isinstance(result, Fill) and result.same_bits(wanted):
                return fills
        shown = "the padding value" if wanted.constant is None else wanted.constant
        return Declined(
            f"found no padding value that the '{view.op.name}' safely maps to {shown}", view.op
        )

    def _pad_can_go_on(self, op: Operation, value: Value) -> bool:
        above = self._known.producer(value)
        if isinstance(above, tensor.Pad):
            above = self._known.producer(above.source)
        return isinstance(above, MaybeElementwise)

    def _candidates(self, op: Operation, value: Value[Any], wanted: Fill) -> list[Fill]:
        element = value.type.element
        found = []
        above = self._known.producer(value)
        if isinstance(above, tensor.Pad) and isinstance(fill := fill_of(above), Fill):
            found.append(fill)  # With this one, the two pads merge.
        if element is element_of(op.results[0].type):
            found.append(wanted)
        numbers = [-0.0, 0.0, 1.0] if _is_negative(wanted.constant) else [0.0, -0.0, 1.0]
        if isinstance(wanted.constant, FloatAttr | IntegerAttr) and isfinite(wanted.constant.value):
            numbers.append(wanted.constant.value)
        found += [Fill(None, attr) for n in numbers if (attr := _number(n, element))]
        unique: dict[object, Fill] = {}
        for fill in found:
            unique.setdefault(fill.identity, fill)
        return list(unique.values())

    def _push(
        self,
        pad: tensor.Pad,
        cut: tensor.ExtractSlice | None,
        view: ElementwiseView,
        margins: Margins,
        fills: dict[Value, Fill],
        build: Builder,
    ) -> None:
        known, op = self._known, view.op
        sizes = IndexBuilder(known, op, build)
        whole = view.shape(lambda each: sizes.shape(op, each.value))
        sizes.set_shape(op.results[0], whole)
        inner = whole if cut is None else [sizes.of(size) for size in cut.sizes]
        shape: list[Form] = [
            size + sizes.of(edge.low) + sizes.of(edge.high) if stated is None else stated
            for size, edge, stated in zip(inner, margins.edges, pad.result.type.shape, strict=True)
        ]
        static = [size if isinstance(size, int) else None for size in shape]

        def padded(each: Input) -> Value:
            value = each.value
            if cut is not None:
                value = each.part(cut.offsets, [sizes.entry(n, pad) for n in inner], build)
            edges = each.pick(margins.edges, NO_EDGE)
            low, high = [edge.low for edge in edges], [edge.high for edge in edges]
            own = tuple(each.pick(static, None))
            new = emission.surround(
                value, low, high, fills[each.value], own, build, discardable(pad)
            )
            revisit(known, each.value, build)
            return new.result

        new = view.resized(shape, padded, sizes, pad, build.on_behalf_of(pad))
        retirement = Retirement(known, build)
        retirement.remove(op, sizes, whole)
        if cut is not None:
            retirement.remove(cut, sizes, inner)
        retirement.replace(pad, new)
        build.remark(f"pushed the pad above '{op.name}'", op)
        retirement.commit()


def _take_place(pad: tensor.Pad, equal: tensor.Pad, build: Builder) -> bool:
    """Move `pad` to where `equal` stands, which is quicker than moving its many users."""
    body, model = pad.body.entry, equal.body.entry
    if pad.result.type is not equal.result.type or (body.first, model.first) != (
        body.last,
        model.last,
    ):
        return False
    build.before(equal).move(pad)
    pad.attrs = dict(equal.attrs)
    build.set_operands(pad, equal.operands)
    build.set_operands(body.terminator, model.terminator.operands)
    return True


def _is_negative(constant: Attribute | None) -> bool:
    return isinstance(constant, FloatAttr) and copysign(1, constant.value) < 0


def _number(value: float, type: Type) -> Attribute | None:
    """None if `arith.constant` cannot spell it in this type."""
    if isinstance(type, FloatType):
        attr = FloatAttr.of(value, type)
        return attr if attr.value == value else None
    if type is INDEX or (isinstance(type, IntegerType) and not type.sign):
        return IntegerAttr(int(value), type)
    return None
