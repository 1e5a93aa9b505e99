"""Builds a `linalg.generic` that works on each element by itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from irtool.dialects import linalg
from irtool.ir.affine import AffineMap
from irtool.ir.core import Block, Region, Value
from irtool.ir.types import element_of


def pointwise(
    operands: Sequence[Value],
    positions: Sequence[int],
    inits: Sequence[Value[Any]],
    compute: Callable[[Sequence[Value], Block], Sequence[Value]],
) -> linalg.Generic:
    """`compute(elements, block)` sees an element of the operands at `positions`, the rest whole."""
    inputs, rank = [operands[position] for position in positions], inits[0].type.rank
    block = Block(element_of(value.type) for value in (*inputs, *inits))
    scalars = dict(zip(positions, block.args, strict=False))
    elements = [scalars.get(n, value) for n, value in enumerate(operands)]
    block.insert(linalg.Yield.build(values=compute(elements, block)))
    return linalg.Generic.build(
        inputs=inputs,
        inits=inits,
        indexing_maps=[AffineMap.identity(rank)] * len(block.args),
        iterator_types=["parallel"] * rank,
        body=Region([block]),
    )
