"""Whether one value may stand for another, element by element."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from irtool.interp.nondeterminism import finite_size
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, as_double, holds_floats

# A few perturbed runs only sample how far a result may stray.
_SPREAD_MARGIN = 2


def same_bits(a: Array, b: Array) -> Array:
    """Any NaN stands for any other, and -0.0 is not 0.0."""
    if a.dtype.kind == "c":
        return same_bits(a.real, b.real) & same_bits(a.imag, b.imag)
    if not holds_floats(a):
        return np.asarray(a == b, bool)
    return (a == b) & (np.signbit(a) == np.signbit(b)) | np.isnan(a) & np.isnan(b)


def has_moved(plain: Data, perturbed: Data) -> bool:
    with np.errstate(all="ignore"):
        return bool(
            np.any((~same_bits(plain.array, perturbed.array) | perturbed.mask) & ~plain.mask)
        )


def _magnitudes(floats: Array) -> Array:
    return as_double(np.abs(floats))


def scale_of(expected: Data) -> float:
    """The largest finite magnitude among the defined elements, but at most 1."""
    if not holds_floats(expected.array):
        return 1.0
    with np.errstate(all="ignore"):
        sizes = _magnitudes(expected.array)
    return min(1.0, float(np.max(sizes, initial=0.0, where=np.isfinite(sizes) & ~expected.mask)))


def errors(expected: Data, found: Data) -> Array:
    """How far each float is off, as a share of one plus its magnitude. It is 0 where not finite."""
    if not holds_floats(expected.array):
        return np.zeros(expected.shape)
    with np.errstate(all="ignore"):
        wide = np.complex128 if expected.array.dtype.kind == "c" else np.float64
        wanted = expected.array.astype(wide)
        shares = np.abs(found.array.astype(wide) - wanted) / (1 + np.abs(wanted))
    return np.where(np.isfinite(shares) & ~expected.mask & ~found.mask, shares, 0.0)


def largest_error(expected: Data | None, found: Data | None) -> float:
    return float(np.max(errors(expected, found), initial=0.0)) if expected and found else 0.0


def disagreements(
    expected: Data,
    found: Data,
    tolerance: float = 0.0,
    perturbed: Sequence[tuple[Data, Data]] = (),
    scale: Array = 1.0,
) -> Array:
    """Where `found` is no refinement of `expected`, which has the same shape.

    Floats may differ by `tolerance * (scale + abs(expected))`.

    Each pair in `perturbed` is one of the two and the same value in a perturbed run. Floats may
    differ by as much as those do; any other element that moved at all is open.
    """
    with np.errstate(all="ignore"):
        if expected.array.dtype.kind == "c":
            return _complex_disagreements(expected, found, tolerance, perturbed, scale)
        agrees = same_bits(expected.array, found.array)
        is_open = expected.mask
        is_real = holds_floats(expected.array)
        is_loose: Array = False
        spread: Array = 0.0
        for plain, other in perturbed:
            moved = ~same_bits(plain.array, other.array) & ~plain.mask
            is_open = is_open | other.mask & ~plain.mask
            if is_real:
                distance = np.abs(as_double(plain.array) - as_double(other.array))
                spread = np.maximum(spread, np.where(moved, distance, 0.0))
                is_loose = is_loose | moved
            else:
                is_open = is_open | moved
        if is_real and (perturbed or tolerance):
            wanted = as_double(expected.array)
            allowed = _SPREAD_MARGIN * spread + tolerance * (scale + np.nan_to_num(np.abs(wanted)))
            distance = np.abs(as_double(found.array) - wanted)
            is_near = np.isfinite(distance) & (distance <= allowed)
            agrees = agrees | is_near & (is_loose | bool(tolerance)) | ~np.isfinite(spread)
        return ~(is_open | agrees & ~found.mask)


def _complex_disagreements(
    expected: Data,
    found: Data,
    tolerance: float,
    perturbed: Sequence[tuple[Data, Data]],
    scale: Array,
) -> Array:
    """Each part is judged by itself, but may be off by a share of the whole magnitude."""

    def judged(take: Callable[[Array], Array]) -> Array:
        def part(data: Data) -> Data:
            return Data(take(data.array), data.undefined)

        rest = finite_size(_magnitudes(expected.array) - _magnitudes(take(expected.array)))
        pairs = [(part(plain), part(other)) for plain, other in perturbed]
        return disagreements(part(expected), part(found), tolerance, pairs, scale + rest)

    return judged(np.real) | judged(np.imag)
