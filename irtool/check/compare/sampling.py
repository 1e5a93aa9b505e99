"""Seeded arrays of any element type, in several styles."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod, sqrt
from typing import Literal

import numpy as np

from irtool.interp.values.numerics import Array, dtype_of, float_info, is_integer, round_to, wrap
from irtool.ir.types import ComplexType, Type, bit_width

Style = Literal[
    "plain",
    "positive",
    "small",
    "wide",
    "zeros",
    "edges",
    "sparse",
    "hinted",
    "thin",
    "scaled",
    "tiny",
]
"""plain: ordinary numbers. positive: good as indices and under roots. small: many ties. wide: all
magnitudes. zeros: of both signs. edges: half are extremes. sparse: a few extremes, or a row of one.
hinted: at and beside the program's own constants. thin: zeros but for the corners and a few others,
so that the rounding of a long sum cannot hide a lost term. scaled: like the weights of a model,
so that each layer gives numbers near 1. tiny: far smaller, so that an epsilon matters."""

_TINY = 2.0**-9


def edge_values(element: Type) -> Array:
    if is_integer(element):
        width = bit_width(element)
        top = 1 << width - 1
        numbers = [0, 1, -1, 2, -top, top - 1, 1 - top, width - 1, width, 1 << width // 2]
        return wrap(np.array(numbers, object), width)
    info = float_info(dtype_of(element))
    sizes = [0.0, 1.0, np.inf, float(info.max), float(info.smallest_subnormal)]
    floats = [np.nan, np.nan, *sizes, *[-size for size in sizes]]
    return round_to(np.array(floats), dtype_of(element))


class Sampler:
    def __init__(self, seed: int | Sequence[int], hints: Sequence[float] = ()) -> None:
        self.random = np.random.default_rng(seed)
        self._hints = hints

    def array(self, style: Style, shape: Sequence[int], element: Type) -> Array:
        dtype_of(element)
        with np.errstate(all="ignore"):
            if isinstance(element, ComplexType):
                parts = self._flat(style, 2 * prod(shape), element.element)
                return parts.view(dtype_of(element)).reshape(shape)
            if style in ("scaled", "tiny") and not is_integer(element):
                weights = self._weights(shape) * (_TINY if style == "tiny" else 1)
                return round_to(np.asarray(weights), dtype_of(element))
            array = self._flat(style, prod(shape), element).reshape(shape)
        if style == "thin" and array.ndim and array.size:
            stays = np.asarray(self.random.random(shape) * max(shape) < 2)
            stays[np.ix_(*[(0, -1)] * array.ndim)] = True
            array[~stays] = 0
        if style == "sparse" and array.ndim and array.size and self.random.random() < 0.5:
            row = tuple(self.random.integers(array.shape[:-1]))
            array[row] = self._some(edge_values(element), 1)
        return array

    def _weights(self, shape: Sequence[int]) -> Array:
        if len(shape) < 2:
            # It may be a variance or a gain.
            return self.random.uniform(0.25, 1.25, shape)
        # The outputs lie along the first or the last axis.
        fan_in = max(prod(shape) // max(shape[0], shape[-1], 1), 1)
        return self.random.standard_normal(shape, np.float32) / np.float32(sqrt(fan_in))

    def _some(self, pool: Array, count: int) -> Array:
        return pool[self.random.integers(len(pool), size=count)]

    def _flat(self, style: Style, count: int, element: Type) -> Array:
        if style in ("edges", "sparse"):
            share = 0.5 if style == "sparse" else 0.9 if count == 1 else count / 2
            chosen = self.random.random(count) * count < max(share, min(count - 1, 1.5))
            array = self._flat("plain", count, element)
            array[chosen] = self._some(edge_values(element), chosen.sum())
            return array
        if is_integer(element):
            return wrap(self._integers(style, count, bit_width(element)), bit_width(element))
        return round_to(self._floats(style, count), dtype_of(element))

    def _integers(self, style: Style, count: int, width: int) -> Array:
        draw = self.random.integers
        if style == "wide":
            bits = draw(-(1 << 63), 1 << 63, count) >> draw(max(64 - width, 0), 64, count)
            return (
                bits
                if width <= 64
                else bits.astype(object) << width - 64 | draw(1 << 63, size=count)
            )
        if style == "hinted" and (hints := [h for h in self._hints if isinstance(h, int)]):
            return self._some(np.array(hints, object), count) + draw(-1, 2, count) * draw(
                2, size=count
            )
        if style == "zeros":
            return self._some(np.array([0, 0, -1, 1, -1 << width - 1], object), count)
        low, high = {"positive": (1, 3), "plain": (-100, 101)}.get(style, (-3, 5))
        return draw(0, 2, count) if width == 1 else draw(low, high, count)

    def _floats(self, style: Style, count: int) -> Array:
        random = self.random
        if style == "hinted" and self._hints:
            hints = np.array([hint for hint in self._hints if not abs(hint) > 1e308] or [0], float)
            return self._some(hints, count) + self._some(np.array([0, 0, 0, -0.5, 0.5]), count)
        if style == "positive":
            return random.uniform(0.25, 4, count)
        if style == "zeros":
            return self._some(np.array([0.0, -0.0]), count)
        if style == "small":
            return np.rint(random.uniform(-5, 5, count)) / 2
        normal = random.standard_normal(count)
        return np.ldexp(normal, random.integers(-12, 13, count)) if style == "wide" else normal
