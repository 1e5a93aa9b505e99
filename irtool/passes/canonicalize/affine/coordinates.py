"""`affine.linearize_index` and `affine.delinearize_index`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.analysis.integers.arithmetic import index_range
from irtool.dialects import arith
from irtool.dialects.affine import DelinearizeIndex, LinearizeIndex
from irtool.ir.core import Value
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import picked
from irtool.transforms.editing import variant
from irtool.transforms.index import with_constants

Sizes = Sequence[int | Value | None]
"""A size for each coordinate; the outermost may be None."""


def _sizes(op: LinearizeIndex | DelinearizeIndex) -> Sizes:
    count = len(op.multi_index)
    return [None, *op.basis][len(op.basis) + 1 - count :]


def _product(sizes: Sizes) -> int | None:
    """None unless it is static, and an index can hold it."""
    numbers = [size for size in sizes if isinstance(size, int) and size > 0]
    total = prod(numbers)
    return total if len(numbers) == len(sizes) and total <= index_range().high else None


def _join(build: Builder, digits: Sequence[Value], sizes: Sizes, disjoint: bool) -> Value:
    if len(digits) < 2:
        return digits[0] if digits else arith.index_value(build, 0)
    basis = [size for size in sizes if size is not None]
    op = LinearizeIndex.build(multi_index=digits, basis=basis, disjoint=disjoint)
    return build.insert(op).result


def _split(build: Builder, index: Value, sizes: Sizes) -> Sequence[Value]:
    if len(sizes) < 2:
        return [index] * len(sizes)
    basis, types = [size for size in sizes if size is not None], [INDEX] * len(sizes)
    op = DelinearizeIndex.build(linear_index=index, basis=basis, multi_index=types)
    return build.insert(op).results


@canonical
def make_basis_static(op: LinearizeIndex | DelinearizeIndex, build: Builder) -> Outcome:
    basis = with_constants(op.basis, 1)
    return basis != op.basis and variant(op, basis=basis)


@canonical
def split_constant(op: DelinearizeIndex, build: Builder) -> Outcome:
    rest, digits = constant_int(op.linear_index), []
    if rest is None or not op.results:
        return None
    for size in reversed(_sizes(op)[1:]):
        if not isinstance(size, int):
            return None
        rest, digit = divmod(rest, size)
        digits.append(digit)
    return [arith.index_value(build, digit) for digit in (rest, *reversed(digits))]


@canonical
def join_constants(op: LinearizeIndex, build: Builder) -> Outcome:
    total = 0
    for at, (value, size) in enumerate(zip(op.multi_index, _sizes(op), strict=True)):
        if (digit := constant_int(value)) is None or (at and not isinstance(size, int)):
            return None
        total = total * (size if isinstance(size, int) else 0) + digit
    return index_range().low <= total <= index_range().high and arith.index_value(build, total)


@canonical
def drop_unit_sizes(op: DelinearizeIndex, build: Builder) -> Outcome:
    """Not the outermost: that coordinate takes all that is left, whatever its size."""
    sizes = _sizes(op)
    kept = [at for at, size in enumerate(sizes) if size != 1 or not at]
    if len(kept) == len(sizes) != 1:
        return None
    digits = dict(zip(kept, _split(build, op.linear_index, picked(sizes, kept)), strict=True))
    return [digits.get(at) or arith.index_value(build, 0) for at in range(len(sizes))]


@canonical
def drop_zero_coordinates(op: LinearizeIndex, build: Builder) -> Outcome:
    """Those that come first, or have the size 1."""
    digits, sizes = op.multi_index, _sizes(op)
    kept: list[int] = []
    for at, (digit, size) in enumerate(zip(digits, sizes, strict=True)):
        is_zero = constant_int(digit) == 0 or (op.disjoint and size == 1)
        if not is_zero or (kept and size != 1):
            kept.append(at)
    if len(kept) == len(digits) != 1:
        return None
    return _join(build, picked(digits, kept), picked(sizes, kept), op.disjoint)


@canonical
def split_joined(op: DelinearizeIndex, build: Builder) -> Outcome:
    """The last coordinates come back as they were, as far as the sizes agree."""
    joined = op.linear_index.producer
    if not isinstance(joined, LinearizeIndex) or not joined.disjoint:
        return None
    digits, given, wanted = joined.multi_index, _sizes(joined), _sizes(op)
    same = 0
    while same + 1 < min(len(given), len(wanted)) and given[~same] == wanted[~same]:
        same += 1
    if not same:
        return None
    head = _join(build, digits[:-same], given[:-same], disjoint=True)
    return [*_split(build, head, wanted[:-same]), *digits[-same:]]


@canonical
def join_split(op: LinearizeIndex, build: Builder) -> Outcome:
    """All coordinates of one position, in their order and with their sizes, are that position."""
    digits, sizes = op.multi_index, _sizes(op)
    for start, digit in enumerate(digits):
        split = digit.producer
        if not isinstance(split, DelinearizeIndex) or len(split.results) < 2:
            continue
        stop = start + len(split.results)
        if digits[start:stop] != split.results or sizes[start + 1 : stop] != _sizes(split)[1:]:
            continue
        if (size := _product(sizes[start:stop])) is not None or start == 0:
            fewer = [*digits[:start], split.linear_index, *digits[stop:]]
            return _join(build, fewer, [*sizes[:start], size, *sizes[stop:]], op.disjoint)
    return None
