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
    """Positive constants in the basis of a `linearize_index` or `delinearize_index` become static.

    Before: affine.delinearize_index %i into (%c4, %n)
    After:  affine.delinearize_index %i into (4, %n)
    """
    basis = with_constants(op.basis, 1)
    return basis != op.basis and variant(op, basis=basis)


@canonical
def split_constant(op: DelinearizeIndex, build: Builder) -> Outcome:
    """A `delinearize_index` of a constant gives constants.

    All sizes but the outermost must be static.

    Before: affine.delinearize_index 11 into (4, 8)
    After:  1, 3
    """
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
    """A `linearize_index` of constants is a constant.

    All sizes but the outermost must be static, and the result must fit in an index.

    Before: affine.linearize_index [1, 3] by (4, 8)
    After:  11
    """
    total = 0
    for at, (value, size) in enumerate(zip(op.multi_index, _sizes(op), strict=True)):
        if (digit := constant_int(value)) is None or (at and not isinstance(size, int)):
            return None
        total = total * (size if isinstance(size, int) else 0) + digit
    return index_range().low <= total <= index_range().high and arith.index_value(build, total)


@canonical
def drop_unit_sizes(op: DelinearizeIndex, build: Builder) -> Outcome:
    """A coordinate of a `delinearize_index` whose size is 1 is 0.

    This does not hold for the outermost coordinate, which takes all that is left, because the op's
    lowering ignores its size. An op with a single result is replaced by its operand.

    Before: %a, %b, %c = affine.delinearize_index %i into (4, 1, 8)
    After:  %a, %c = affine.delinearize_index %i into (4, 8); %b = 0
    """
    sizes = _sizes(op)
    kept = [at for at, size in enumerate(sizes) if size != 1 or not at]
    if len(kept) == len(sizes) != 1:
        return None
    digits = dict(zip(kept, _split(build, op.linear_index, picked(sizes, kept)), strict=True))
    return [digits.get(at) or arith.index_value(build, 0) for at in range(len(sizes))]


@canonical
def drop_zero_coordinates(op: LinearizeIndex, build: Builder) -> Outcome:
    """A `linearize_index` drops a coordinate of 0 that comes first or has the size 1.

    If the op is `disjoint`, every coordinate of size 1 counts as 0. An op with a single coordinate
    is replaced by it.

    Before: affine.linearize_index [0, %a, %b] by (2, 4, 8)
    After:  affine.linearize_index [%a, %b] by (4, 8)
    """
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
    """A `delinearize_index` of a `linearize_index` gives the original coordinates back.

    This holds for the last coordinates, as far as their sizes agree. The `linearize_index` must be
    `disjoint`.

    Before: %i = affine.linearize_index disjoint [%a, %b] by (4, 8)
            affine.delinearize_index %i into (4, 8)
    After:  %a, %b
    """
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
    """A `linearize_index` of all results of a `delinearize_index` uses the original index.

    The results must come in their order and with their sizes. Unless they come first, those sizes
    must be static.

    Before: %a, %b = affine.delinearize_index %i into (4, 8)
            affine.linearize_index [%a, %b] by (4, 8)
    After:  %i
    """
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
