"""What is known of the results of an affine map, from what is known of its inputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.analysis.integers.arithmetic import Integers, Known, exactly, integers_of
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Kind, Symbol
from irtool.ir.types import INDEX

_RULES: dict[Kind, Callable[[Integers, Known, Known], Known]] = {
    "+": Integers.add,
    "*": Integers.multiply,
    "floordiv": Integers.floor_divide,
    "ceildiv": Integers.ceil_divide,
    "mod": Integers.modulo,
}


def evaluate(map: AffineMap, inputs: Sequence[Known]) -> list[Known]:
    indices = integers_of(INDEX)

    def leaf(expr: AffineExpr) -> Known:
        if isinstance(expr, Constant):
            return indices.wrap(*exactly(expr.value))
        assert isinstance(expr, Dim | Symbol)
        return inputs[expr.position + (map.dims if isinstance(expr, Symbol) else 0)]

    return [
        expr.reduce(leaf, lambda kind, a, b: _RULES[kind](indices, a, b)) for expr in map.results
    ]
