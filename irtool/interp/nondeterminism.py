"""Results that a program leaves open, and runs that explore how far they may stray.

A plain run takes one result and notes that it had a choice. A perturbed run moves each such result
within its allowance, so that a few perturbed runs show which outputs depend on the choices, and by
how much.

# Tolerances

A tolerance is allowed only where the original program may give more than one result. A `fastmath`
flag in the new version alone gives no tolerance. Nor is the flag a difference by itself: its op is
run with the usual rounding. These leave a result open:

- `fastmath` flags, a float reduction whose order is free, and an inexact `math` function;
- the sign of a zero from `maxnumf` or `minnumf`, the bits of a NaN, and an address;
- the coordinates of an index that lies beyond the outer bound of `affine.delinearize_index`.

To find the tolerance, each version runs up to six more times. In those runs, every open result is
moved by up to 8 rounding errors, or by 1 in a type of fewer than 32 bits. An element of the output
may then differ by twice as much as it moved. This holds for a printed number too. An integer that
moved is not compared, nor is a sum that overflows only in some orders.

If a tolerance was needed, the verdict gives the largest error, as a multiple of
`1 + abs(original)`. That is also the unit of `--tolerance`.
"""

from __future__ import annotations

import numpy as np

from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, as_double, float_info, round_to

# Rounding errors that a perturbed result may be off by. Narrow types have few to spare.
_ROUNDINGS = {4: 8.0, 8: 8.0}
_NARROW_ROUNDINGS = 1.0
_FIXED_DIRECTIONS = (1.0, -1.0)


class Nondeterminism:
    """`perturbation` numbers a perturbed run: the first moves everything up, the second down."""

    def __init__(
        self, perturbation: int | None = None, *, is_whole: bool = False, taints: bool = False
    ) -> None:
        self.taints = taints
        """What a GPU only approximates is marked undefined, to show which outputs depend on it."""
        self.approximations = 0
        """How many results a GPU would only approximate, if this were a Triton kernel."""
        self.is_whole = is_whole
        """The inputs are small whole numbers, so a sum that stays small is exact in any order."""
        self.overshoot = 0.0
        """With `is_whole`, the largest whole sum, as a share of the largest that is exact."""
        self.perturbation = perturbation
        self.was_used = False
        self._random = None if perturbation is None else np.random.default_rng(perturbation)

    def use(self) -> bool:
        """Note that a result was open. Returns whether this run is perturbed."""
        self.was_used = True
        return self.perturbation is not None

    def direction(self, shape: tuple[int, ...]) -> Array:
        """A number between -1 and 1 for each element."""
        assert self.perturbation is not None and self._random is not None
        if self.perturbation < len(_FIXED_DIRECTIONS):
            return np.full(shape, _FIXED_DIRECTIONS[self.perturbation])
        return self._random.choice((-1.0, -0.5, 0.5, 1.0), shape)

    def rounded(self, result: Array, scale: Array | None = None) -> Array:
        """`result`, off by a few roundings of numbers as large as `scale` (or as itself)."""
        if not self.use():
            return result
        info, exact = float_info(result.dtype), as_double(result)
        scale = np.abs(exact) if scale is None else scale
        rounding = np.maximum(scale * float(info.eps), (scale > 0) * float(info.smallest_subnormal))
        count = _ROUNDINGS.get(result.dtype.itemsize, _NARROW_ROUNDINGS)
        moved = round_to(exact + self.direction(exact.shape) * count * rounding, result.dtype)
        return np.where(np.isfinite(exact), moved, result)

    def summed(self, result: Array, size: Array, roundings: float = 1.0) -> Array:
        """`result`, a sum in any order of terms whose magnitudes add up to `size`.

        Each of its few errors may be as large as that many `roundings`.
        """
        moved = self.rounded(result, size * roundings)
        if not self.is_whole:
            return moved
        exact, top = as_double(result), 2 / float(float_info(result.dtype).eps)
        is_whole = (size == np.rint(size)) & (exact == np.rint(exact))
        share = np.maximum(size, np.abs(exact)) / top
        largest = np.max(np.where(is_whole & np.isfinite(share), share, 0.0), initial=0.0)
        self.overshoot = max(self.overshoot, float(largest))
        return np.where(is_whole & (share <= 1), result, moved)

    def approximate_on_gpu(self, result: Array) -> Data:
        """A quotient or a square root. Triton compiles those to approximations if they are f32."""
        if result.dtype != np.float32:
            return Data(result)
        self.approximations += result.size
        return Data.marked(result, np.True_) if self.taints else Data(result)

    def within_ulps(self, result: Array, count: int) -> Array:
        """`result`, off by at most `count` units in its last place. A zero stays."""
        if not self.use():
            return result
        exact, unit = as_double(result), as_double(np.spacing(np.abs(result)))
        moved = round_to(exact + self.direction(exact.shape) * count * unit, result.dtype)
        return np.where(np.isfinite(moved) & (result != 0), moved, result)

    def either_zero(self, result: Array, where: Array = True) -> Array:
        """`result`, with any sign on its zeros."""
        is_open = (result == 0) & where
        if not np.any(is_open) or not self.use():
            return result
        return np.where(is_open, (self.direction(result.shape) * 0).astype(result.dtype), result)

    def reordered(
        self, result: Array, operands: list[Array], *, is_sum: bool, is_product: bool
    ) -> Data:
        """One step of a sum, a product or other arithmetic whose steps may come in any order.

        Near the ends of the type's range, one order may overflow or vanish where another does not;
        there a perturbed run has no result.
        """
        if not self.use() and not (self.is_whole and is_sum):
            return Data(result)
        info = float_info(result.dtype)
        sizes = [finite_size(operand) for operand in operands]
        top, bottom = float(info.max) / 4, float(info.smallest_normal)
        if is_sum:
            escapes = None if self.perturbation is None else sum(sizes) > top
            return Data.marked(self.summed(result, sum(sizes)), escapes)
        size = np.abs(as_double(result))
        all_ordinary = np.all(np.broadcast_arrays(*[each > 0 for each in sizes]), axis=0)
        extreme = [(each > top) | (each > 0) & (each < bottom) for each in sizes]
        escaped = all_ordinary & ((size > top) | (size < bottom))
        moved = self.rounded(result)
        if self.is_whole and is_product:
            has_whole_factors = np.all(np.broadcast_arrays(*[s == np.rint(s) for s in sizes]), 0)
            moved = np.where(has_whole_factors, self.summed(result, size), moved)
        return Data.marked(moved, escaped, *extreme)


def finite_size(floats: Array) -> Array:
    """Magnitudes as doubles, with 0 for infinities and NaNs."""
    return np.nan_to_num(np.abs(as_double(floats)), nan=0.0, posinf=0.0)
