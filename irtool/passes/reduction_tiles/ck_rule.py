"""How composable_kernel spreads the tiles of its split-KV combine kernel over threads."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from irtool.dialects.ck_tile import Digit, Distribution

LANES_PER_ROW = 4
WIDEST_VECTOR = 4
_MOST_THREADS = 1024
_LOAD_DIGITS = ((1, 1),), ((1, 2), (2, 0))


def vector_width(distribution: Distribution) -> int:
    return min(WIDEST_VECTOR, distribution.elements_per_thread)


def misfit(shape: Sequence[int], axis: int, warp_size: int) -> str | None:
    """Why CK's rule gives no distribution for a tile that is reduced along `axis`, if so."""
    if len(shape) != 2:
        return "the tile does not have rank 2"
    rows, rows_per_warp = shape[1 - axis], warp_size // LANES_PER_ROW
    if shape[axis] % LANES_PER_ROW or warp_size % LANES_PER_ROW:
        return f"{LANES_PER_ROW} lanes cannot share a row of {shape[axis]} in warps of {warp_size}"
    if rows % rows_per_warp:
        return f"{rows} rows do not make whole warps of {rows_per_warp} rows"
    if rows * LANES_PER_ROW > _MOST_THREADS:
        return f"{rows} rows need more than {_MOST_THREADS} threads"
    return None


def accumulator(shape: Sequence[int], axis: int, warp_size: int) -> Distribution:
    """Four lanes share a row, and the rows decide how many warps there are.

    Where that does not fit, fewer lanes share a row, spare lanes hold copies, and a thread may
    hold several rows.
    """
    lanes = gcd(LANES_PER_ROW, shape[axis], warp_size)
    hs = [[size] for size in shape]
    hs[axis] = [lanes, shape[axis] // lanes]
    warp: list[Digit] = []
    lane: list[Digit] = [(axis + 1, 0)]
    copies = warp_size // lanes
    if len(shape) > 1:
        dim = int(axis == 0)
        per_warp = gcd(copies, shape[dim])
        groups = shape[dim] // per_warp
        warps = max(
            n for n in range(1, _MOST_THREADS // warp_size + 2) if _fits(n, groups, warp_size)
        )
        hs[dim] = [warps, per_warp, groups // warps]
        warp, lane, copies = [(dim + 1, 0)], [*lane, (dim + 1, 1)], copies // per_warp
    if copies > 1:
        lane.insert(0, (0, 0))
    ys = [(dim + 1, len(digits) - 1) for dim, digits in enumerate(hs)]
    return Distribution.of([copies], hs, [warp, lane] if warp else [lane], ys)


def _fits(warps: int, groups: int, warp_size: int) -> bool:
    return warps == 1 or (groups % warps == 0 and warps * warp_size <= _MOST_THREADS)


def load(splits: int, rows: int, warp_size: int) -> Distribution | None:
    """Of the transposed tile that is read from memory in vectors; None where CK has none."""
    if misfit((rows, splits), 1, warp_size):
        return None
    spread = accumulator((rows, splits), 1, warp_size)
    vector, warps = vector_width(spread), spread.warps
    if rows % vector or warp_size % (rows // vector):
        return None
    lines = warp_size // (rows // vector)
    if splits % (warps * lines):
        return None
    hs = [splits // (warps * lines), warps, lines], [rows // vector, vector]
    return Distribution.of([1], hs, _LOAD_DIGITS, [(1, 0), (2, 1)])


def respread(old: Distribution, axis: int, extent: int) -> Distribution:
    """For the tile of `old` once it is cut: the same kind of distribution, and warp size."""
    shape = [extent if dim == axis else size for dim, size in enumerate(old.shape)]
    is_load = old.ps == _LOAD_DIGITS and (axis, len(shape)) == (0, 2)
    loading = load(shape[0], shape[1], old.warp_size) if is_load else None
    return loading or accumulator(shape, axis, old.warp_size)
