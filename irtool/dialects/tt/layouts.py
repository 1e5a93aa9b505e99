"""Reads and writes `#ttg.blocked` layouts and slices of them, which stay opaque attributes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from irtool.dialects.ck_tile import Digit, Distribution
from irtool.ir.attributes import Attribute, OpaqueAttr

_KEYS = ("sizePerThread", "threadsPerWarp", "warpsPerCTA", "order")
_NUMBERS = r"\[(\d{1,9}(?:, \d{1,9})*)\]"
_BLOCKED = re.compile(
    rf"#(ttg|triton_gpu)\.blocked<\{{{', '.join(f'{key}={_NUMBERS}' for key in _KEYS)}\}}>"
)
_SLICE = re.compile(r"#(?:ttg|triton_gpu)\.slice<\{dim=(\d), parent=(.*)\}>")


class Blocked(NamedTuple):
    """Per dimension: a thread's run of elements, then lanes, then warps; then all that repeats."""

    runs: tuple[int, ...]
    lanes: tuple[int, ...]
    warps: tuple[int, ...]
    order: tuple[int, ...]
    """The fastest dimension first."""
    dialect: str = "ttg"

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
        runs, lanes, warps = (tuple([each[dim] for dim in order]) for each in self[:3])
        return Blocked(runs, lanes, warps, tuple(map(order.index, self.order)), self.dialect)

    def __str__(self) -> str:
        fields = (f"{key} = {list(each)}" for key, each in zip(_KEYS, self[:4], strict=True))
        return f"#{self.dialect}.blocked<{{{', '.join(fields)}}}>"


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
        text, sliced = encoding.text if isinstance(encoding, OpaqueAttr) else "", []
        while match := _SLICE.fullmatch(text):
            sliced.append(int(match[1]))
            text = match[2]
        if not (match := _BLOCKED.fullmatch(text)):
            return None
        runs, lanes, warps, order = (tuple(map(int, n.split(","))) for n in match.groups()[1:])
        is_sound = (
            len(runs) == len(lanes) == len(warps) == rank + len(sliced)
            and sorted(order) == list(range(len(runs)))
            and all(count.bit_count() == 1 for count in runs + lanes + warps)
            and all(dim <= rank + depth for depth, dim in enumerate(sliced))
        )
        return (
            cls(Blocked(runs, lanes, warps, order, match[1]), tuple(sliced)) if is_sound else None
        )

    def __str__(self) -> str:
        text = str(self.parent)
        for dim in reversed(self.sliced):
            text = f"#{self.parent.dialect}.slice<{{dim = {dim}, parent = {text}}}>"
        return text

    @property
    def encoding(self) -> OpaqueAttr:
        return OpaqueAttr(str(self).replace(" = ", "="))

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
            for level, counts in enumerate((*parent[:3], sizes)):
                used = min(counts[dim], left)
                left //= used
                if dim in dims:
                    hs[dims.index(dim)][3 - level] = used
                    levels[level].append((dims.index(dim) + 1, 3 - level))
                if level in (1, 2) and used < counts[dim]:
                    levels[level].append((0, len(copies)))
                    copies.append(counts[dim] // used)
        runs, lanes, warps, repeats = (digits[::-1] for digits in levels)
        return Distribution(copies or [1], hs, [warps, lanes], repeats + runs)
