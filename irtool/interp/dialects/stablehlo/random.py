"""The counter-based generators ThreeFry and Philox (Salmon et al., 2011), laid out as XLA does."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NoReturn

import numpy as np

from irtool.dialects.stablehlo import random
from irtool.interp.dialects.stablehlo.sizes import reserve_results
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, from_bits, is_integer
from irtool.ir.types import bit_width

_WORD = (1 << 32) - 1
_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))


def _counters(first: int, count: int) -> Array:
    return np.arange(count, dtype=np.uint64) + np.uint64(first)


def _three_fry(key: int, counter: int, shape: Sequence[int], is_wide: bool) -> tuple[Array, int]:
    """The bits, and how many counters they used up."""
    shape = list(shape) or [1]
    # Narrow elements come in pairs, along the first even dimension or else the longest.
    axis = next((n for n, size in enumerate(shape) if size % 2 == 0), shape.index(max(shape)))
    blocks = [-(size // -2) if n == axis and not is_wide else size for n, size in enumerate(shape)]
    counters = _counters(counter, prod(blocks)).reshape(blocks)
    keys = [key & _WORD, key >> 32, (key ^ key >> 32 ^ 0x1BD11BDA) & _WORD]
    low, high = counters.astype(np.uint32) + keys[0], (counters >> 32).astype(np.uint32) + keys[1]
    for turn in range(1, 6):
        for amount in _ROTATIONS[(turn - 1) % 2]:
            low = low + high
            high = (high << amount | high >> 32 - amount) ^ low
        low, high = low + keys[turn % 3], high + keys[(turn + 1) % 3] + turn
    if is_wide:
        return low | high.astype(np.uint64) << 32, counters.size
    blocks[axis] *= 2
    bits = np.stack([low, high], axis + 1).reshape(blocks)
    return bits[tuple(map(slice, shape))], counters.size


def _philox(key: int, low: int, high: int, count: int, is_wide: bool) -> tuple[Array, int]:
    lows = _counters(low, -(count // (-2 if is_wide else -4)))
    highs = (lows < low).astype(np.uint64) + np.uint64(high)
    a, b, c, d = lows & _WORD, lows >> 32, highs & _WORD, highs >> 32
    for turn in range(10):
        keys = key + turn * 0x9E3779B9 & _WORD, (key >> 32) + turn * 0xBB67AE85 & _WORD
        left, right = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = (
            right >> 32 ^ b ^ keys[0],
            right & _WORD,
            left >> 32 ^ d ^ keys[1],
            left & _WORD,
        )
    words = [a | b << 32, c | d << 32] if is_wide else [a, b, c, d]
    return np.stack(words, -1).ravel()[:count], lows.size


@semantics(random.RngBitGenerator)
def _generate(m: Machine, op: random.RngBitGenerator) -> list[Data]:
    """DEFAULT is Philox, as on XLA's CPUs."""
    reserve_results(m, op)
    state, element = m[op.state].defined("its state"), op.output.type.element
    shape = [size or 0 for size in op.output.type.shape]
    if state.dtype != np.int64 or state.shape not in ((2,), (3,)):
        raise Unsupported("runs only with a state of 2 or 3 integers of 64 bits")
    if not is_integer(element) or bit_width(element) not in (8, 16, 32, 64):
        raise Unsupported(f"makes only integers of 8 to 64 bits, not {element}")
    m.reserve([8, prod(shape)], np.dtype(np.uint64))
    key, low, *rest = state.astype(np.uint64).tolist()
    is_wide = bit_width(element) == 64
    if op.algorithm == "THREE_FRY":
        bits, used = _three_fry(key, low, shape, is_wide)
    else:
        bits, used = _philox(key, low, rest[0] if rest else key, prod(shape), is_wide)
        rest = [high + (low + used >> 64) for high in rest]
    after = np.array([word % (1 << 64) for word in (key, low + used, *rest)], np.uint64)
    return [Data(after.astype(np.int64)), Data(from_bits(bits.reshape(shape), element))]


@semantics(random.Rng)
def _rng(m: Machine, op: random.Rng) -> NoReturn:
    raise Unsupported("cannot run: StableHLO does not say which numbers it gives")
