"""Named ops whose indexing maps follow from a formula such as `mk: mk, k -> m`.

Before the colon come the loops, a letter each; then, for each operand, the loops that index its
dimensions. A scalar has none. A capital is the position inside a sliding window: where the first
operand has its small letter, that is indexed by `small * stride + capital * dilation`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from irtool.dialects.linalg.named import RemembersMaps
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineExpr, AffineMap, Dim
from irtool.ir.core import Value


def window_loops(formula: str) -> list[str]:
    return [letter for letter in formula.partition(":")[0] if letter.isupper()]


@lru_cache(maxsize=1024)
def maps_of(
    formula: str, strides: Sequence[int] = (), dilations: Sequence[int] = ()
) -> Sequence[AffineMap]:
    loops, _, operands = formula.replace("->", ",").replace(" ", "").partition(":")
    plain: dict[str, AffineExpr] = {letter: Dim(loop) for loop, letter in enumerate(loops)}
    sliding = dict(plain)
    # Without strides there is only the sum, as with strides of one.
    for number, window in enumerate(window_loops(formula)):
        stride, dilation = (strides[number], dilations[number]) if strides else (1, 1)
        sliding[window.lower()] = plain[window.lower()] * stride + plain[window] * dilation
    return tuple(
        AffineMap(len(loops), 0, [(plain if number else sliding)[letter] for letter in letters])
        for number, letters in enumerate(operands.split(","))
    )


class ByFormula(RemembersMaps):
    formula: ClassVar[str]

    @property
    def input_count(self) -> int:
        return self.formula.count(",") + 1

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return maps_of(self.formula)


def multiply_accumulate(body: Scalars, unsigned: bool = False) -> Value:
    """`init + lhs * rhs`. Two more inputs are zero points, which are subtracted first."""
    lhs, rhs, *zero_points, total = body.args
    factors = []
    for number, value in enumerate((lhs, rhs)):
        factor = body.cast(value, total.type, unsigned)
        if zero_points:
            factor = body.apply("sub", factor, body.cast(zero_points[number], total.type))
        factors.append(factor)
    return body.apply("add", total, body.apply("mul", *factors))
