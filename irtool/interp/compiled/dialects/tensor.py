"""Reading an element of a tensor."""

from __future__ import annotations

from typing import Any

from irtool.dialects import tensor
from irtool.interp.compiled.source import RULES, Source
from irtool.interp.values.data import Data


@RULES.register(tensor.Extract)
def _extract(source: Source, op: tensor.Extract, result: str, *operands: str) -> list[str]:
    return [f"{result} = {source.refer(_element)}({', '.join(operands)})"]


def _element(data: Data, *indices: int) -> Any:
    """NumPy raises on an index that is too large. A NaN may be a signalling one."""
    number = data.array.item(indices)
    is_undefined = data.undefined is not None and data.undefined[indices]
    if is_undefined or number != number or min(indices, default=0) < 0:
        raise ValueError
    return number
