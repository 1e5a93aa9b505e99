"""What a program prints. Numbers are kept as numbers, so that a check can allow for rounding."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from irtool.interp.faults import Divergent, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, is_integer, is_unsigned, unsigned
from irtool.ir.types import BF16, F16, F32, F64, I1, INDEX, Type, bit_width

_BYTES_PER_NUMBER = 256


class Number(NamedTuple):
    data: Data
    text: str


class Printed:
    """The pieces of a run's output, in order. Text between two numbers is always one piece."""

    def __init__(self) -> None:
        self.numbers: list[Number] = []
        self._gaps: list[list[str]] = [[]]

    @property
    def gaps(self) -> list[str]:
        """The text before each number, and that after the last."""
        return ["".join(gap) for gap in self._gaps]

    def __str__(self) -> str:
        return self.before(len(self.numbers))

    def before(self, count: int) -> str:
        """All that comes before the number with this position."""
        *gaps, last = self.gaps[: count + 1]
        return "".join(gap + n.text for gap, n in zip(gaps, self.numbers, strict=False)) + last

    def add(self, piece: str | Number) -> None:
        if isinstance(piece, str):
            self._gaps[-1].append(piece)
        else:
            self.numbers.append(piece)
            self._gaps.append([])


def printed_by(m: Machine) -> Printed:
    return m.kept(Printed, Printed)


def _add(m: Machine, piece: str | Number, size: int) -> None:
    if m.in_lanes:
        raise Divergent
    m.reserve([size], np.dtype(np.uint8))
    printed_by(m).add(piece)


def print_text(m: Machine, text: str) -> None:
    _add(m, text, len(text))


def print_number(m: Machine, data: Data, spell: Callable[[Array], str]) -> None:
    """Print a scalar. An undefined one reads `undef`."""
    text = "undef" if data.undefined is not None else spell(data.array)
    _add(m, Number(data, text), _BYTES_PER_NUMBER)


def runner_spelling(type: Type) -> Callable[[Array], str]:
    """How the functions of MLIR's runner, such as `printF32`, show a scalar of `type`."""
    if type in (F16, BF16, F32, F64):
        return _general_float
    if not is_integer(type) or (width := bit_width(type)) > 64:
        raise Unsupported(f"prints a value of type {type}, for which MLIR's runner has no function")
    if type in (I1, INDEX) or is_unsigned(type):
        return lambda number: str(int(unsigned(number, width)))
    return lambda number: str(int(number))


def _general_float(number: Array) -> str:
    """C's `%g`."""
    return "-nan" if np.isnan(number) and np.signbit(number) else f"{float(number):g}"
