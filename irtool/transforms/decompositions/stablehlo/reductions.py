"""Reductions of dimensions and of windows."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.stablehlo.inference import other_dims
from irtool.dialects.stablehlo.reductions import Folds, Reduce
from irtool.dialects.stablehlo.windows import ReduceWindow, SelectAndScatter, Window
from irtool.ir.affine import AffineExpr, Dim
from irtool.ir.core import Value
from irtool.ir.types import I1, I64, INDEX
from irtool.rewrite import Builder
from irtool.transforms.decompositions.stablehlo.code import Code, Tensor, Values, decomposes, loops
from irtool.transforms.decompositions.stablehlo.shapes import padded
from irtool.transforms.index import Entries, Entry
from irtool.transforms.loops import if_else


def promoted(code: Code, values: Values, originals: Values, results: Values) -> list[Tensor]:
    """`values`, which stand for `originals`, in the element types of `results`."""
    return [
        code.all_converted(value, old.type.element, result.type.element)
        for value, old, result in zip(values, originals, results, strict=True)
    ]


def _terms_and_inits(code: Code, op: Folds, operands: Values) -> tuple[Values, Values]:
    values, count = promoted(code, operands, op.operands, [*op.folded] * 2), len(op.inputs)
    return values[:count], [*map(code.extract, values[count:])]


@decomposes(Reduce)
def _reduce(code: Code, op: Reduce, *operands: Tensor) -> Values:
    terms, inits = _terms_and_inits(code, op, operands)
    sizes, count = code.sizes(terms[0]), len(terms)
    kept = other_dims(len(sizes), op.dimensions)
    order = kept + sorted(op.dimensions)
    indices = [Dim(order.index(dim)) for dim in range(len(sizes))]
    return code.generic(
        [(term, indices) for term in terms],
        [code.filled([sizes[dim] for dim in kept], init) for init in inits],
        lambda b, *xs: b.run(op.body, xs[count:] + xs[:count]),
        len(op.dimensions),
    )


def under_windows(code: Code, source: Tensor, fill: Value, moves: Sequence[Window]) -> Tensor:
    """`source`, dilated and padded."""
    lists = [(move.low, move.high, move.base_dilation) for move in moves]
    low, high, steps = ([each[n] for each in lists] for n in range(3))
    return padded(code, source, fill, low, high, steps)


def window_count(code: Code, room: Entry, width: Entry, move: Window) -> Entry:
    # The offset of a window's last element is -1 if it has none, whatever the dilation.
    last = code.most(code.times(code.minus(width, 1), move.dilation), -1)
    return code.steps_in(code.minus(room, last), move.stride)


def _sliding(
    code: Code, moves: Sequence[Window], widths: Sequence[int]
) -> tuple[list[AffineExpr], tuple[Tensor, list[AffineExpr]]]:
    """The indices of a window's elements, and an input that only gives its loops their sizes."""
    wide, rank = _wide(widths), len(widths)
    indices = [Dim(dim) * move.stride for dim, move in enumerate(moves)]
    for loop, dim in enumerate(wide, rank):
        indices[dim] += Dim(loop) * moves[dim].dilation
    return indices, (code.empty([widths[dim] for dim in wide], I1), loops(len(wide), rank))


def _wide(widths: Sequence[int]) -> list[int]:
    return [dim for dim, width in enumerate(widths) if width != 1]


@decomposes(ReduceWindow)
def _reduce_window(code: Code, op: ReduceWindow, *operands: Tensor) -> Values:
    terms, inits = _terms_and_inits(code, op, operands)
    terms = [under_windows(code, *pair, op.windows) for pair in zip(terms, inits, strict=True)]
    axes = zip(code.sizes(terms[0]), op.widths, op.windows, strict=True)
    sizes, count = [window_count(code, *axis) for axis in axes], len(terms)
    indices, window = _sliding(code, op.windows, op.widths)
    return code.generic(
        [*((term, indices) for term in terms), window],
        [code.filled(sizes, init) for init in inits],
        lambda b, *xs: b.run(op.body, xs[count + 1 :] + xs[:count]),
        len(window[1]),
    )


def _place_in_window(b: Code, widths: Sequence[int]) -> Entries:
    rank, wide = len(widths), _wide(widths)
    counters = dict(zip(wide, b.position(range(rank, rank + len(wide))), strict=True))
    return [counters.get(dim, 0) for dim in range(rank)]


def _numbered(b: Code, place: Entries, widths: Sequence[int]) -> Value:
    number: Entry = 0
    for index, width in zip(place, widths, strict=True):
        number = b.plus(b.times(number, width), index)
    return b.index_cast(b.index(number), to=I64)


@decomposes(SelectAndScatter)
def _select_and_scatter(
    code: Code, op: SelectAndScatter, input: Tensor, source: Tensor, init: Tensor
) -> Values:
    """First each window picks a place. Then each element adds up the windows that picked it."""
    code.require_speculatable(op.select, op.scatter)
    source, init = promoted(code, [source, init], [op.source, op.init], [op.result] * 2)
    moves, widths = op.windows, op.widths or ()
    sizes, counts = code.sizes(input), code.sizes(source)
    start, dims = code.filled(sizes, code.extract(init)), range(len(sizes))
    if source.type.size == 0:
        return [start]
    zero = code.constant(0, input.type.element)

    def pick(b: Code, rival: Value, _: Value, best: Value, number: Value) -> Values:
        place = _place_in_window(b, widths)
        axes = zip(b.position(dims), place, moves, strict=True)
        at = [b.minus(b.plus(b.times(n, move.stride), k), move.low) for n, k, move in axes]
        stays = b.andi(b.compare("ge", number, 0), *b.run(op.select, [best, rival]))
        wins = b.andi(b.is_below(at, sizes), b.xori(stays, -1))
        return [b.select(wins, rival, best), b.select(wins, _numbered(b, place, widths), number)]

    indices, window = _sliding(code, moves, widths)
    inputs = [(under_windows(code, input, zero, moves), indices), window]
    inits = [code.filled(counts, zero), code.filled(counts, code.constant(-1, I64))]
    _, picks = code.generic(inputs, inits, pick, len(window[1]))

    def collect(b: Code, _: Value, total: Value) -> Values:
        # Going backwards through the places meets the windows in their own order.
        place = [
            b.minus(w - 1, k) for w, k in zip(widths, _place_in_window(b, widths), strict=True)
        ]
        at, hits = [], []
        for index, k, move, count in zip(b.position(dims), place, moves, counts, strict=True):
            corner = b.index(b.minus(b.plus(index, move.low), k))
            stride = b.constant(move.stride, INDEX)
            at.append(b.clamped(b.divsi(corner, stride), b.minus(count, 1)))
            hits.append(b.compare("eq", b.index(b.times(at[-1], move.stride)), corner))
        is_hit = b.compare("eq", b.extract(picks, at), _numbered(b, place, widths))
        for hit in hits:
            is_hit = b.andi(is_hit, hit)
        return [b.select(is_hit, b.run(op.scatter, [total, b.extract(source, at)])[0], total)]

    def collected(build: Builder) -> Values:
        return Code(build).generic([window], [start], collect, len(window[1]))

    if source.type.is_static:
        return collected(code.build)
    has_windows = code.is_below([0] * len(counts), counts)
    return if_else(code.build, has_windows, collected, lambda _: [start], [start.type])
