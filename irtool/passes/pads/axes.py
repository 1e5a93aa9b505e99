"""What one pad or slice does to the axes of a window."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import chain

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation
from irtool.ir.types import INDEX, TensorType, bit_width
from irtool.passes.pads.window import Window
from irtool.rewrite import Declined
from irtool.rewrite.analyses import Analysis
from irtool.transforms.index import IndexBuilder, are_numbers
from irtool.transforms.padding import Axis

PadOrSlice = tensor.Pad | tensor.ExtractSlice


class _StaticAxes(Analysis):
    """The answers of `axes_after` that follow from numbers alone. A model has few distinct ones."""

    def __init__(self) -> None:
        self.answers: dict[Hashable, Sequence[Axis]] = {}

    def forget(self, *ops: Operation) -> None:
        pass

    def clear(self) -> None:
        self.answers.clear()


def axes_after(
    window: Window, op: PadOrSlice, shown: Sequence[int], sizes: IndexBuilder
) -> Sequence[Axis] | Declined:
    """The axes of the result of `op`, whose source is `window`. The result has those in `shown`."""
    lists, answers = sizes.known.index_lists(op), _StaticAxes.shared().answers
    question = lists, op.operands[0].type, op.results[0].type, window.shown, shown, *window.axes
    if (answer := answers.get(question)) is not None:
        return answer
    axes = [*window.axes]
    if not _use_type(axes, window.shown, op.source.type):
        return undefined(op)
    if isinstance(op, tensor.Pad):
        _pad(axes, window.shown, op, sizes)
    elif not _slice(axes, window.shown, op, sizes):
        return Declined("a slice is out of bounds", op)
    if miss := _check(axes, op):
        return miss
    if not _use_type(axes, shown, op.result.type):
        return undefined(op)
    if are_numbers(chain(*lists, *(axis[:4] for axis in window.axes))):
        answers[question] = tuple(axes)
    return axes


def _use_type(axes: list[Axis], shown: Sequence[int], type: TensorType) -> bool:
    """Give `axes` the sizes that `type` promises. Returns False if they cannot have them."""
    for dim, size in zip(shown, type.shape, strict=True):
        axis = axes[dim]
        if size is None or axis.size == size:
            continue
        if isinstance(axis.size, int):
            return False
        # A symbol that a margin shares is worth more than the number: they cancel in `kept`.
        if isinstance(axis.low, int) and isinstance(axis.high, int):
            axes[dim] = axis._replace(size=size, may_overlap=size < axis.low + axis.high)
    return True


def _pad(axes: list[Axis], shown: Sequence[int], op: tensor.Pad, sizes: IndexBuilder) -> None:
    lows, highs = sizes.index_lists(op)
    for dim, low, high in zip(shown, lows, highs, strict=True):
        # A constant that is large enough to need taming is declined later.
        if not isinstance(low, int) and not isinstance(high, int):
            low, high = axes[dim].tamed(low, high, sizes, op)
        axes[dim] = axes[dim].padded(low, high, sizes, op)


def _slice(
    axes: list[Axis], shown: Sequence[int], op: tensor.ExtractSlice, sizes: IndexBuilder
) -> bool:
    """Returns False if the slice is out of bounds."""
    offsets, counts, _ = sizes.index_lists(op)
    for dim, offset, size in zip(shown, offsets, counts, strict=True):
        axis = axes[dim]
        if offset == 0 and size == axis.size:
            continue
        if _is_negative_number(offset) or _is_negative_number(axis.size - offset - size):
            return False
        axes[dim] = axis.sliced(offset, size, sizes, op)
    return True


def _check(axes: Sequence[Axis], op: PadOrSlice) -> Declined | None:
    limit = 1 << bit_width(INDEX) - 2
    for axis in axes:
        if not (axis.is_cut or axis.low or axis.high):
            continue
        if _is_negative_number(axis.size):
            return undefined(op)
        for form in axis[:4]:
            if abs(form if isinstance(form, int) else form.constant) > limit:
                return Declined("the amounts are so large that their sums could overflow", op)
    return None


def _is_negative_number(form: Form) -> bool:
    return isinstance(form, int) and form < 0


def undefined(op: Operation) -> Declined:
    return Declined("the amounts give a negative size, or one that does not fit a type", op)
