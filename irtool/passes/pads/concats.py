"""Rules for concats: of concats, of filled tensors, of pads, and under a slice."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import takewhile

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.ir.traits import ConstantLike, discardable, shapes_compatible
from irtool.ir.types import TensorType
from irtool.passes.pads import emission
from irtool.passes.pads.fills import Fill, uniform
from irtool.passes.pads.margins import Margins, margins_of, retire_pad
from irtool.passes.pads.users import Retirement, kept_alive, only_reader, replace, revisit
from irtool.rewrite import Builder, Declined, Outcome
from irtool.transforms.analyses import Analyses
from irtool.transforms.bounds import is_negative, never_negative
from irtool.transforms.index import IndexBuilder
from irtool.transforms.slices import Box

Tensor = Value[TensorType]

# Each slice adds up the lengths anew, and a longer sum of unknowns proves nothing anyway.
_MAX_OPEN_EDGES = 16
_UNCLEAR = "only run-time values tell which operands the slice covers"


class Concats:
    def __init__(self, known: Analyses) -> None:
        self._known = known
        self._static_edges: dict[Operation, list[int]] = {}

    def flatten_concats(self, op: tensor.Concat, build: Builder) -> Outcome:
        known = self._known
        if not is_plain(known, op) or self.is_absorbed(op):
            return None
        parts: list[Tensor] = []
        inner: list[tensor.Concat] = []
        miss = None
        pending = list(reversed(op.inputs))
        while pending:
            value = pending.pop()
            part = known.producer(value)
            if isinstance(part, tensor.Concat) and part.dim == op.dim:
                if self.is_absorbed(part):
                    inner.append(part)
                    pending += reversed(part.inputs)
                    continue
                miss = Declined("the inner concat has other uses", part)
            parts.append(value)
        parts = [part for part in parts if part.type.shape[op.dim] != 0] or parts[:1]
        if not inner and 1 < len(parts) == len(op.operands):
            return miss
        retirement = Retirement(known, build)
        for part in reversed(inner):
            retire_concat(part, retirement, known, build)
        retirement.replace(op, join(parts, op.dim, op, build))
        dropped = "removed empty operands, or a concat of one operand"
        build.remark(f"flattened {len(inner) + 1} concats" if inner else dropped)
        retirement.commit()
        return True

    def is_absorbed(self, op: tensor.Concat) -> bool:
        """Whether its one use is in a concat along the same dimension."""
        known = self._known
        outer = only_reader(known, op.results[0])
        if not isinstance(outer, tensor.Concat) or outer.dim != op.dim:
            return False
        value = op.results[0]
        while True:
            users = [user for user in value.users if known.asked_dim(user) is None]
            if len(users) != 1 or not known.is_ordered(users[0]):
                return False
            if users[0] is outer:
                is_simple = outer.result.type.encoding is None and is_plain(known, op)
                return is_simple and outer.operands.count(value) == 1
            value = users[0].results[0]

    def pad_for_filled_operands(self, op: tensor.Concat, build: Builder) -> Outcome:
        known, inputs, dim = self._known, op.inputs, op.dim
        fills = [uniform(value) for value in inputs]
        fill = fills[0] or fills[-1]
        if fill is None:
            return self._why_no_pad(op, fills) if build.remarks.enabled else None
        if not is_plain(known, op) or self.is_absorbed(op):
            return None
        sizes = IndexBuilder(known, op, build)
        before = _leading(fills, fill)
        if before == len(inputs):
            shape = sizes.entries(shape_of_concat(op, sizes), op)
            new = emission.splat(fill, shape, op.result.type, build)
        else:
            after = len(inputs) - _leading(fills[::-1], fill)
            low, high = (
                along(dim, op, sizes.entry(_length(side, op, sizes), op))
                for side in (inputs[:before], inputs[after:])
            )
            inner = join(inputs[before:after], dim, op, build)
            pad = emission.surround(inner, low, high, fill, op.result.type.shape, build)
            revisit(known, inner, build)
            new = pad.result
        build.remark("turned the operands that hold one value into padding")
        replace(op, new, known, build)
        return True

    def _why_no_pad(self, op: tensor.Concat, fills: Sequence[Fill | None]) -> Declined | None:
        for value, fill in zip(op.inputs, fills, strict=True):
            if fill is not None:
                return Declined("the operand that holds one value is neither first nor last", value)
            if isinstance(self._known.producer(value), ConstantLike):
                return Declined("the constant operand is not known to hold one value", value)
        return None

    def one_pad_for_padded_operands(self, op: tensor.Concat, build: Builder) -> Outcome:
        """Operands that are padded alike across the joined dimension share one pad."""
        known, dim = self._known, op.dim
        pads = [known.producer(value) for value in op.operands]
        if len(pads) < 2 or not all(isinstance(pad, tensor.Pad) for pad in pads):
            return None
        found: list[tuple[tensor.Pad, Margins]] = []
        for pad in pads:
            assert isinstance(pad, tensor.Pad)
            margins = kept_alive(known, pad, op, "a padded operand") or margins_of(known, pad, op)
            if isinstance(margins, Declined):
                return margins
            found.append((pad, margins))
        first, last = found[0][1], found[-1][1]
        across = [each for each in range(op.result.type.rank) if each != dim]
        for pad, margins in found:
            if not margins.fills[0].same_bits(first.fills[0]):
                return Declined(first.fills[0].difference(margins.fills[0]), pad)
            if margins.may_crop or any(margins.edges[d] != first.edges[d] for d in across):
                return Declined("the operands are not padded alike", pad)
        if not any(first.edges[each].is_padded for each in across) or not is_plain(known, op):
            return None
        fill, sizes = first.fills[0], IndexBuilder(known, op, build)
        parts: list[Tensor] = []
        for number, (pad, margins) in enumerate(found):
            edge = margins.edges[dim]
            before = self._gap(pad, edge.low if number else 0, fill, op, sizes, build)
            after = edge.high if number + 1 < len(found) else 0
            parts += [*before, pad.source, *self._gap(pad, after, fill, op, sizes, build)]
        low = [edge.low for edge in first.edges]
        high = [edge.high for edge in last.edges]
        inner = join(parts, dim, op, build)
        new = emission.surround(inner, low, high, fill, op.result.type.shape, build)
        retirement = Retirement(known, build)
        for pad in dict.fromkeys(pad for pad, _ in found):
            retire_pad(pad, retirement, known, build)
        retirement.replace(op, new.result)
        build.remark(f"merged the pads of {len(found)} operands into one of the result")
        retirement.commit()
        return True

    def _gap(
        self,
        pad: tensor.Pad,
        length: int | Value,
        fill: Fill,
        op: tensor.Concat,
        sizes: IndexBuilder,
        build: Builder,
    ) -> list[Tensor]:
        """The padding that ends up between two operands, as an operand itself."""
        if length == 0:
            return []
        extents = enumerate(sizes.shape(op, pad.source))
        shape = [length if dim == op.dim else sizes.entry(size, op) for dim, size in extents]
        return [emission.splat(fill, shape, op.result.type, build)]

    def slice_from_operands(self, op: tensor.ExtractSlice, build: Builder) -> Outcome:
        known = self._known
        whole = known.producer(op.operands[0])
        if not isinstance(whole, tensor.Concat):
            return None
        if whole.result.type.encoding or op.result.type.encoding:
            return Declined("the tensors have an encoding", whole)
        dim, sizes = whole.dim, IndexBuilder(known, whole, build)
        offsets, counts, strides = sizes.index_lists(op)
        if strides[dim] != 1:
            return Declined("the slice's stride along the joined dimension may not be 1", whole)
        start, stop = offsets[dim], offsets[dim] + counts[dim]
        edges = self._edges(whole, sizes)
        first, last = _covered(edges, start, stop)
        bounds = [start, *edges[first + 1 : last + 1], stop]
        if last + 1 == len(edges) < len(whole.operands):
            return Declined(_UNCLEAR, whole)
        if first < last:
            is_clear = never_negative(bounds[1] - start) and never_negative(stop - bounds[-2])
            if not is_clear or dim in op.dropped_dims:
                return Declined(_UNCLEAR, whole)
            what = "the slice covers several operands, and the concat"
            if miss := kept_alive(known, whole, op, what):
                return miss
        inputs = whole.inputs[first : last + 1]
        dropped, pieces = _dropped(op), []
        for value, edge, begin, end in zip(inputs, edges[first:], bounds, bounds[1:], strict=False):
            starts, lengths = [*offsets], [*counts]
            starts[dim], lengths[dim] = begin - edge, end - begin
            pieces.append(self._piece(op, value, starts, lengths, dropped, sizes, build))
        if None in pieces:
            return Declined("the slice is out of bounds, or an operand has an encoding", whole)
        for value in inputs:
            revisit(known, value, build)
        joined = dim - bisect_left(dropped, dim)
        retirement = Retirement(known, build)
        if only_reader(known, whole.results[0]) is op:
            retire_concat(whole, retirement, known, build)
        retirement.replace(op, join([piece for piece in pieces if piece], joined, whole, build))
        build.remark(f"took the slice from {len(pieces)} of {len(whole.operands)} operands", whole)
        retirement.commit()
        return True

    def _edges(self, op: tensor.Concat, sizes: IndexBuilder) -> Sequence[Form]:
        """Where each operand starts, up to some way past the first of unknown length."""
        if op not in self._static_edges:
            dim, edges = op.dim, [0]
            for value in op.inputs[:-1]:
                if (length := value.type.shape[dim]) is None:
                    break
                edges.append(edges[-1] + length)
            self._static_edges[op] = edges
        static = self._static_edges[op]
        if len(static) == len(op.operands):
            return static
        rest = op.inputs[len(static) - 1 : min(len(static) + _MAX_OPEN_EDGES, len(op.operands) - 1)]
        return [*static[:-1], *(static[-1] + n for n in running_lengths(rest, op, sizes))]

    def _piece(
        self,
        op: tensor.ExtractSlice,
        source: Tensor,
        offsets: Sequence[Form],
        counts: Sequence[Form],
        dropped: Sequence[int],
        sizes: IndexBuilder,
        build: Builder,
    ) -> Tensor | None:
        """What `op` takes from one operand; None if it cannot be written as a slice."""
        extents = sizes.shape(sizes.first, source)
        rests = [n - a - b for n, a, b in zip(extents, offsets, counts, strict=True)]
        if source.type.encoding or any(map(is_negative, (*rests, *offsets, *counts))):
            return None
        strides = self._known.index_lists(op)[2]
        if not dropped and {*offsets, *rests} == {0} and {*strides} == {1}:
            return source
        starts, lengths = sizes.entries(offsets, op), sizes.entries(counts, op)
        return Box(starts, lengths, strides, dropped).extract(source, build).result


def is_plain(known: Analyses, op: tensor.Concat) -> bool:
    """Whether its layout is the default, and its operands may be looked at."""
    has_encoding = any(value.type.encoding for value in (*op.inputs, op.result))
    return not has_encoding and known.is_ordered(op)


def _covered(edges: Sequence[Form], start: Form, stop: Form) -> tuple[int, int]:
    """The first and last operand that the span is not known to miss."""
    first = bisect_right(edges, False, 1, key=lambda edge: not never_negative(start - edge)) - 1
    last = bisect_left(edges, True, first + 1, key=lambda edge: never_negative(edge - stop)) - 1
    return first, last


def _dropped(op: tensor.ExtractSlice) -> tuple[int, ...]:
    return () if op.result.type.rank == op.source.type.rank else op.dropped_dims


def _leading(fills: Sequence[Fill | None], fill: Fill) -> int:
    return len(list(takewhile(lambda each: each is not None and each.same_bits(fill), fills)))


def along(dim: int, op: tensor.Concat, amount: int | Value) -> list[int | Value]:
    return [amount if each == dim else 0 for each in range(op.result.type.rank)]


def running_lengths(values: Sequence[Tensor], op: tensor.Concat, sizes: IndexBuilder) -> list[Form]:
    """0, then the total length of the first, the first two, and so on."""
    totals: list[Form] = [0]
    for value in values:
        totals.append(sizes.short(totals[-1] + sizes.shape(op, value)[op.dim], op))
    return totals


def _length(values: Sequence[Tensor], op: tensor.Concat, sizes: IndexBuilder) -> Form:
    return running_lengths(values, op, sizes)[-1]


def shape_of_concat(op: tensor.Concat, sizes: IndexBuilder) -> list[Form]:
    shape = list(sizes.shape(op, op.inputs[0]))
    shape[op.dim] = _length(op.inputs, op, sizes)
    return [size if n is None else n for size, n in zip(shape, op.result.type.shape, strict=True)]


def retire_concat(
    op: tensor.Concat, retirement: Retirement, known: Analyses, build: Builder
) -> None:
    sizes = IndexBuilder(known, op, build)
    is_measured = any(isinstance(user, (tensor.Dim, tensor.Cast)) for user in op.results[0].users)
    retirement.remove(op, sizes, shape_of_concat(op, sizes) if is_measured else ())


def join(parts: Sequence[Tensor], dim: int, model: tensor.Concat, build: Builder) -> Tensor:
    """A concat with the attributes of `model`, and the type that its operands imply."""
    if len(parts) == 1:
        return parts[0]
    across = [part.type.with_shape(_without(part.type, dim)) for part in parts]
    if not shapes_compatible(*across):
        # This fails when it runs, as it did before, but it must still verify.
        vague = parts[0].type.with_shape([None] * parts[0].type.rank)
        parts = [emission.cast(part, vague, build) for part in parts]
    columns = list(zip(*(part.type.shape for part in parts), strict=True))
    shape = [next((size for size in column if size is not None), None) for column in columns]
    shape[dim] = None if None in columns[dim] else sum(columns[dim])
    op = tensor.Concat.build(dim=dim, inputs=parts, result=parts[0].type.with_shape(shape))
    op.attrs = {**op.attrs, **discardable(model)}
    return build.insert(op).result


def _without(type: TensorType, dim: int) -> list[int | None]:
    return [size for each, size in enumerate(type.shape) if each != dim]
