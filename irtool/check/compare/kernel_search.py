"""Looks for inputs of a kernel: modest sizes, and enough memory behind each pointer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from irtool.check.compare.sampling import Sampler, Style
from irtool.check.compare.search import BYTES_PER_DRAW, STYLES, Search
from irtool.dialects import tt
from irtool.interp.kernels import ONE_PROGRAM
from irtool.interp.options import Grid, Limits
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.numerics import Array, is_integer, round_to, wrap
from irtool.ir.core import Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import FloatType, bit_width

_FIRST_LENGTH = 1024
_LONGEST = 1 << 22
_LARGEST_SIZE = 4096
_ROW_FILLS = (-np.inf, np.nan, -0.0, np.inf)


def small_grid(function: FunctionLike) -> Grid:
    """Two programs along each axis that the kernel asks about."""
    asked = {op.dimension for op in function.walk() if isinstance(op, tt.GetProgramId)}
    return 1 + (0 in asked), 1 + (1 in asked), 1 + (2 in asked)


class KernelSearch(Search):
    """All pointers get memory of one length, which grows when a run reaches past its end."""

    def __init__(
        self,
        function: FunctionLike,
        hints: Sequence[float],
        seed: int,
        limits: Limits,
        grid: Grid = ONE_PROGRAM,
        assumed: Mapping[Value, range] | None = None,
        styles: Sequence[Style] = STYLES,
    ) -> None:
        parameters = [Parameter.of(type) for type in function.signature.inputs]
        self._pointers = {n: p.element for n, p in enumerate(parameters) if p.is_pointer}
        # The plain search draws the other arguments, and a placeholder for each pointer.
        placeholders = [p._replace(shape=()) if p.is_pointer else p for p in parameters]
        super().__init__(placeholders, hints, seed, limits, styles)
        self._grid = grid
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
            arrays[number] = np.asarray(wrap(size, bit_width(self._parameters[number].element)))
        for number in self._pointers:
            arrays[number] = self._memory(number)
        return Inputs(arrays, seed, self._grid)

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
        if allowed is not None:
            highest = allowed[-1]
            return max(0, chance.choice((highest, highest - 1, chance.randint(0, highest))))
        if self._turn < 2 or chance.random() < 0.6:
            return chance.randint(self._turn < 2, 4)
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
