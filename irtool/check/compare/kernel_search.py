"""Looks for inputs of a kernel: modest sizes, and enough memory behind each pointer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random

import numpy as np

from irtool.check.compare.sampling import Sampler, Style
from irtool.check.compare.search import BYTES_PER_DRAW, STYLES, Search, divisors_of, multiple_near
from irtool.dialects import tt
from irtool.interp.options import Grid, Limits
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.numerics import Array, is_integer, round_to
from irtool.ir.core import Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import FloatType

_FIRST_LENGTH = 1024
_LONGEST = 1 << 22
_LARGEST_SIZE = 4096
_GRIDS = ((2, 2, 2), (1, 1, 1), (3, 2, 1), (2, 1, 3), (5, 1, 1), (1, 3, 2), (9, 1, 1))
_ROW_FILLS = (-np.inf, np.nan, -0.0, np.inf)


def asked_axes(ops: Iterable[Operation]) -> list[int]:
    """The axes of the grid that these ops ask about."""
    asking = (op for op in ops if isinstance(op, tt.GetProgramId | tt.GetNumPrograms))
    return sorted({op.dimension for op in asking})


def small_grids(axes: Sequence[int]) -> list[Grid]:
    """Grids to take turns: one, two and more programs along each of `axes`."""
    grids = []
    for counts in _GRIDS:
        along = dict(zip(axes, counts, strict=False))
        grids.append((along.get(0, 1), along.get(1, 1), along.get(2, 1)))
    return grids


class KernelSearch(Search):
    """All pointers get memory of one length, which grows when a run reaches past its end."""

    def __init__(
        self,
        function: FunctionLike,
        hints: Sequence[float],
        seed: int,
        limits: Limits,
        grids: Sequence[Grid],
        assumed: Mapping[Value, range] | None = None,
        styles: Sequence[Style] = STYLES,
    ) -> None:
        parameters = [Parameter.of(type) for type in function.signature.inputs]
        self._pointers = {n: p.element for n, p in enumerate(parameters) if p.is_pointer}
        # The plain search draws the other arguments, and a placeholder for each pointer.
        placeholders = [p._replace(shape=()) if p.is_pointer else p for p in parameters]
        super().__init__(placeholders, hints, seed, limits, styles, divisors_of(function))
        self._grids = grids
        self._allowed = [(assumed or {}).get(arg) for arg in function.body.entry.args]
        self._chance = Random(seed)
        self._contents = Sampler([seed, 1], hints)
        self._sizes = [h for h in hints if isinstance(h, int) and 0 < h <= _LARGEST_SIZE] or [16]
        self._length = _FIRST_LENGTH
        self._turn = 0
        self._counts: dict[int, int] = {}

    @property
    def has_choices(self) -> bool:
        return super().has_choices or bool(self._pointers)

    def propose(self) -> Inputs:
        arrays, seed, *_ = super().propose()
        arrays = list(arrays)
        self._counts = self._counts or {number: self._size(number) for number in self._integers}
        for number, size in self._counts.items():
            element = self._parameters[number].element
            arrays[number] = multiple_near(size, self._divisors.get(number, 1), element)
        for number in self._pointers:
            arrays[number] = self._memory(number)
        return Inputs(arrays, seed, self._grids[self._turn % len(self._grids)])

    def hear(self, counted: bool, sizes: tuple[int, int] | None = None) -> None:
        longest = self._limits.memory // BYTES_PER_DRAW // max(len(self._pointers), 1)
        if sizes and sizes[0] == self._length < sizes[1] <= min(longest, _LONGEST) // 2:
            self._length = 2 * sizes[1]
        else:
            super().hear(counted, sizes)
            self._turn, self._counts = self._turn + 1, {}

    def _size(self, number: int) -> int:
        """An integer argument is most often a size or a stride."""
        chance, allowed = self._chance, self._allowed[number]
        unit = self._divisors.get(number, 1)
        if allowed is not None:
            highest = allowed[-1]
            size = chance.choice((highest, highest - 1, chance.randint(0, highest)))
            return max(0, size - size % unit)
        if self._turn < 2 or chance.random() < 0.6:
            return chance.randint(self._turn < 2, 4) * unit
        tile = chance.choice(self._sizes)
        return chance.choice((tile - 1, tile, tile + 1, chance.randint(0, 2 * tile)))

    def _memory(self, number: int) -> Array:
        element, chance = self._pointers[number], self._chance
        if is_integer(element) and self._turn % 2:
            # Integers in memory may be sizes or indices.
            return self._contents.array("positive", [self._length], element)
        style = self._styles[self._turn % len(self._styles)]
        array = self._contents.array(style, [self._length], element)
        if isinstance(element, FloatType) and self._turn % 3 == 2:
            # Where rows begin is not known, so long stretches stand for rows of one extreme.
            with np.errstate(all="ignore"):
                fills = round_to(np.array(_ROW_FILLS), array.dtype)
            is_everywhere = self._turn < 3 * len(_ROW_FILLS)
            if is_everywhere or chance.random() < 0.5:
                stop = self._length if is_everywhere else chance.choice(self._sizes)
                array[:stop] = fills[self._turn // 3 % len(fills)]
        return array
