"""`#ck_tile.distribution`: which thread holds each element of a tile, as in composable_kernel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Self

from irtool.ir.attributes import DialectAttr
from irtool.ir.types import Shape

Digit = tuple[int, int]
"""(0, i) is `rs[i]`, and (d + 1, i) is `hs[d][i]`."""
Numbers = tuple[int, ...]


class Distribution(DialectAttr, name="ck_tile.distribution"):
    """Each dimension is a number with the digits `hs[d]`, the most significant first.

    The warp, the lane and the index within a thread are numbers made of those digits too, each
    listed from the slowest to the fastest. Threads that differ only in `rs` hold copies.
    """

    rs: Numbers
    hs: tuple[Numbers, ...]
    p_major: tuple[Numbers, ...]
    p_minor: tuple[Numbers, ...]
    y_major: Numbers
    y_minor: Numbers

    syntax = "`<` struct(params) `>`"

    @classmethod
    def of(
        cls,
        rs: Iterable[int],
        hs: Iterable[Iterable[int]],
        ps: Sequence[Sequence[Digit]],
        ys: Sequence[Digit],
    ) -> Self:
        majors, minors = ([tuple([d[part] for d in p]) for p in (*ps, ys)] for part in (0, 1))
        *p_major, y_major = majors
        *p_minor, y_minor = minors
        lengths = tuple(map(tuple, hs))
        return cls(tuple(rs), lengths, tuple(p_major), tuple(p_minor), y_major, y_minor)

    @cached_property
    def ps(self) -> tuple[tuple[Digit, ...], ...]:
        """The digits of the warp, if there are several warps, and then those of the lane."""
        return tuple(map(_digits, self.p_major, self.p_minor))

    @cached_property
    def ys(self) -> tuple[Digit, ...]:
        return _digits(self.y_major, self.y_minor)

    def verify(self) -> None:
        majors, minors = (*self.p_major, self.y_major), (*self.p_minor, self.y_minor)
        if list(map(len, majors)) != list(map(len, minors)):
            raise ValueError("needs a minor for each major")
        if any(number < 0 for row in (self.rs, *self.hs, *majors, *minors) for number in row):
            raise ValueError("cannot have a negative number")
        if len(self.ps) not in (1, 2):
            raise ValueError("needs one P for the lane, or two for the warp and the lane")
        lengths = {
            (major, minor): length
            for major, digits in enumerate((self.rs, *self.hs))
            for minor, length in enumerate(digits)
        }
        if 0 in lengths.values():
            raise ValueError("cannot have a digit of length 0")
        unused = dict(lengths)
        for digit in (*self.warp_digits, *self.lane_digits, *self.ys):
            if digit not in unused:
                fault = "more than once" if digit in lengths else "but there is no such digit"
                raise ValueError(f"uses {_name_of(digit)} {fault}")
            del unused[digit]
        for digit, length in unused.items():
            if digit[0] or length > 1:
                raise ValueError(f"never uses {_name_of(digit)}")
        if any(major == 0 for major, _ in self.ys):
            raise ValueError("cannot use a digit of rs within a thread")

    def problem_as_encoding(self, shape: Shape) -> str | None:
        if shape == self.shape:
            return None
        own, given = ("x".join(str(size or "?") for size in each) for each in (self.shape, shape))
        return f"#{self.name} has digits for a tile of {own or 'rank 0'}, not {given or 'rank 0'}"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(prod, self.hs))

    @property
    def warp_digits(self) -> Sequence[Digit]:
        return self.ps[0] if len(self.ps) > 1 else ()

    @property
    def lane_digits(self) -> Sequence[Digit]:
        return self.ps[-1]

    def length(self, digit: Digit) -> int:
        return (self.rs, *self.hs)[digit[0]][digit[1]]

    def count(self, digits: Iterable[Digit], dim: int | None = None) -> int:
        """How many values these digits take; with `dim`, only those of it (-1 is `rs`)."""
        return prod(self.length(each) for each in digits if dim in (None, each[0] - 1))

    @property
    def warps(self) -> int:
        return self.count(self.warp_digits)

    @property
    def warp_size(self) -> int:
        return self.count(self.lane_digits)

    @property
    def elements_per_thread(self) -> int:
        return self.count(self.ys)

    def shuffles_to_reduce(self, dim: int) -> int:
        """Per thread: each row that it holds takes log2 of the lanes that share the row."""
        rows = self.elements_per_thread // self.count(self.ys, dim)
        return rows * (self.count(self.lane_digits, dim) - 1).bit_length()

    def holder(self, element: Sequence[int]) -> tuple[int, int]:
        """The first warp and lane that hold an element."""

        def number(digits: Sequence[Digit]) -> int:
            total = 0
            for major, minor in digits:
                length = self.length((major, minor))
                rest = element[major - 1] // prod(self.hs[major - 1][minor + 1 :]) if major else 0
                total = total * length + rest % length
            return total

        return number(self.warp_digits), number(self.lane_digits)


def _digits(majors: Numbers, minors: Numbers) -> tuple[Digit, ...]:
    return tuple(zip(majors, minors, strict=True))


def _name_of(digit: Digit) -> str:
    major, minor = digit
    return f"hs[{major - 1}][{minor}]" if major else f"rs[{minor}]"
