"""`#ttg.blocked` layouts and slices of them."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from irtool.dialects.ck_tile import Digit, Distribution
from irtool.ir.attributes import Attribute, DialectAttr
from irtool.ir.declared import parameter


class Slice(DialectAttr, name="ttg.slice"):
    """The layout of `parent` without one dimension."""

    dim: int
    parent: Attribute

    syntax = "`<` `{` struct(params) `}` `>`"
    lenient = True


class Blocked(DialectAttr, name="ttg.blocked"):
    """Per dimension: a thread's run of elements, then lanes, then warps; then all that repeats.

    One that spans several blocks of threads has more keys, and so stays opaque.
    """

    runs: tuple[int, ...] = parameter(key="sizePerThread")
    lanes: tuple[int, ...] = parameter(key="threadsPerWarp")
    warps: tuple[int, ...] = parameter(key="warpsPerCTA")
    order: tuple[int, ...]
    """The fastest dimension first."""

    syntax = Slice.syntax
    lenient = True

    @classmethod
    def filling(cls, shape: Sequence[int], warp_size: int, warps: int) -> Blocked:
        """Triton's default: lanes, and then warps, go to the last dimension first."""
        order = tuple(reversed(range(len(shape))))
        ones = (1,) * len(shape)
        lanes = share_out(warp_size, shape, order)
        room = [size // count for size, count in zip(shape, lanes, strict=True)]
        return cls(ones, lanes, share_out(warps, room, order), order)

    def permuted(self, order: Sequence[int]) -> Blocked:
        """The layout that `tt.trans` gives."""
        runs, lanes, warps = (tuple([each[dim] for dim in order]) for each in self.counts)
        return type(self)(runs, lanes, warps, tuple(map(order.index, self.order)))

    @property
    def counts(self) -> tuple[tuple[int, ...], ...]:
        return self.runs, self.lanes, self.warps


class OldSlice(Slice, name="triton_gpu.slice"):
    pass


class OldBlocked(Blocked, name="triton_gpu.blocked"):
    pass


def share_out(count: int, room: Sequence[int], order: Sequence[int]) -> tuple[int, ...]:
    """Split a power of two over the dimensions in turn. The last takes what finds no room."""
    shares = [1] * len(room)
    for dim in order:
        shares[dim] = max(1, min(count // prod(shares), room[dim]))
    shares[order[-1]] *= count // prod(shares)
    return tuple(shares)


class Layout(NamedTuple):
    parent: Blocked
    sliced: tuple[int, ...] = ()
    """The `dim` of each slice around the parent, the outermost first."""

    @classmethod
    def of(cls, encoding: Attribute | None, rank: int) -> Layout | None:
        """None for any other layout, and for one that spans several blocks of threads."""
        sliced = []
        while isinstance(encoding, Slice):
            sliced.append(encoding.dim)
            encoding = encoding.parent
        if not isinstance(encoding, Blocked):
            return None
        runs, lanes, warps = encoding.counts
        is_sound = (
            len(runs) == len(lanes) == len(warps) == rank + len(sliced)
            and sorted(encoding.order) == list(range(len(runs)))
            and all(0 < n < 1 << 30 and n.bit_count() == 1 for n in runs + lanes + warps)
            and all(0 <= dim <= rank + depth for depth, dim in enumerate(sliced))
        )
        return cls(encoding, tuple(sliced)) if is_sound else None

    @property
    def encoding(self) -> Attribute:
        encoding: Attribute = self.parent
        for dim in reversed(self.sliced):
            encoding = (OldSlice if isinstance(self.parent, OldBlocked) else Slice)(dim, encoding)
        return encoding

    @property
    def dims(self) -> list[int]:
        """For each dimension of a tile, that of the parent."""
        dims = list(range(len(self.parent.order)))
        for dim in reversed(self.sliced):
            del dims[dim]
        return dims

    def parent_shape(self, shape: Sequence[int]) -> list[int]:
        sizes = dict(zip(self.dims, shape, strict=True))
        return [sizes.get(dim, 1) for dim in range(len(self.parent.order))]

    def distribution(self, shape: Sequence[int]) -> Distribution:
        """The same placement of a tile whose sizes are powers of two."""
        parent, dims = self.parent, self.dims
        copies: list[int] = []
        hs = [[1] * 4 for _ in dims]
        # From the fastest to the slowest: a thread's run, lanes, warps, and what repeats.
        levels: list[list[Digit]] = [[], [], [], []]
        sizes = self.parent_shape(shape)
        for dim in parent.order:
            left = sizes[dim]
            for level, counts in enumerate((*parent.counts, sizes)):
                used = min(counts[dim], left)
                left //= used
                if dim in dims:
                    hs[dims.index(dim)][3 - level] = used
                    levels[level].append((dims.index(dim) + 1, 3 - level))
                if level in (1, 2) and used < counts[dim]:
                    levels[level].append((0, len(copies)))
                    copies.append(counts[dim] // used)
        runs, lanes, warps, repeats = (digits[::-1] for digits in levels)
        return Distribution.of(copies or [1], hs, [warps, lanes], repeats + runs)
