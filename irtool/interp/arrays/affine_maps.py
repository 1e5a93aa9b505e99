"""The values of affine expressions, at one point or at many."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from irtool.interp.faults import AffineOverflow, Undefined
from irtool.interp.values.numerics import Array
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, Kind, Symbol
from irtool.ir.types import INDEX, bit_width

_OPERATORS: dict[Kind, Callable[[Array, Array], Array]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": operator.mod,
}

Linear = dict[int | None, int]
"""The factor of each dimension, and the constant term under None."""


@lru_cache(maxsize=4096)
def _postfix(expr: AffineExpr) -> list[AffineExpr]:
    return list(expr.walk())


def steps_for(expr: AffineExpr) -> int:
    """What evaluating `expr` costs beyond the step of its op."""
    return len(_postfix(expr)) // 3


def evaluate(expr: AffineExpr, inputs: Sequence[Array], dims: int) -> Array:
    """`inputs` are `dims` dimensions and then the symbols: Python ints, or arrays of int64.

    Affine arithmetic is that of whole numbers, so leaving the range of an index is undefined.
    """
    stack: list[Array] = []
    for node in _postfix(expr):
        if isinstance(node, Dim):
            stack.append(inputs[node.position])
        elif isinstance(node, Constant):
            if (node.value if node.value >= 0 else ~node.value) >> bit_width(INDEX) - 1:
                raise AffineOverflow("has a constant beyond the range of an index")
            stack.append(node.value)
        elif isinstance(node, Symbol):
            stack.append(inputs[dims + node.position])
        elif isinstance(node, Binary):
            rhs = stack.pop()
            stack.append(_combine(node, stack.pop(), rhs))
    return stack[0]


def _combine(node: Binary, lhs: Array, rhs: Array) -> Array:
    kind, limit = node.kind, 1 << bit_width(INDEX) - 1
    if kind not in ("+", "*"):
        # MLIR folds a division by a negative constant, but lowers any other as if it were positive.
        is_bad = rhs == 0 if kind != "mod" and isinstance(node.rhs, Constant) else rhs < 1
        if is_bad is not False and np.any(is_bad):
            raise Undefined(f"needs a positive number on the right of '{kind}'")
    result = _OPERATORS[kind](lhs, rhs)
    if isinstance(result, int):
        overflows = not -limit <= result < limit
    else:
        overflows = (abs(_OPERATORS[kind](lhs * 1.0, rhs * 1.0)) >= limit).any()
    if overflows:
        raise AffineOverflow("overflows the range of an index")
    return result


def apply_map(map: AffineMap, inputs: Sequence[Array]) -> list[Array]:
    return [evaluate(expr, inputs, map.dims) for expr in map.results]


def dims_of(map: AffineMap) -> frozenset[int]:
    """The dimensions that the results depend on."""
    nodes = (node for expr in map.results for node in _postfix(expr))
    return frozenset(node.position for node in nodes if isinstance(node, Dim))


@lru_cache(maxsize=4096)
def linear_form(expr: AffineExpr) -> Linear | None:
    """None unless `expr` is a sum of multiples of dimensions and a constant."""

    def leaf(node: AffineExpr) -> Linear | None:
        if isinstance(node, Dim):
            return {node.position: 1}
        return {None: node.value} if isinstance(node, Constant) else None

    def binary(kind: Kind, lhs: Linear | None, rhs: Linear | None) -> Linear | None:
        if lhs is None or rhs is None:
            return None
        if kind == "+":
            return {key: lhs.get(key, 0) + rhs.get(key, 0) for key in lhs | rhs}
        if kind == "*" and list(rhs) == [None]:
            return {key: factor * rhs[None] for key, factor in lhs.items()}
        return None

    return expr.reduce(leaf, binary)
