"""The values of affine expressions, at one point or at many."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from irtool.interp.faults import Undefined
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

_INT64_LIMIT = 1 << 63

Linear = dict[int | None, int]
"""The factor of each dimension, and the constant term under None."""


@lru_cache(maxsize=4096)
def _postfix(expr: AffineExpr) -> list[AffineExpr]:
    return list(expr.walk())


def steps_for(expr: AffineExpr) -> int:
    """What evaluating `expr` costs beyond the step of its op."""
    return len(_postfix(expr)) // 3


def evaluate(
    expr: AffineExpr, inputs: Sequence[Array], dims: int, overflows: list[Array] | None = None
) -> Array:
    """`inputs` are `dims` dimensions and then the symbols: Python ints, or arrays of int64.

    Affine arithmetic is that of whole numbers. It is undefined for a part to leave the range of an
    index, unless `overflows` is given. That then grows by a mask of the points where one does.
    """
    stack: list[Array] = []
    limit = 1 << bit_width(INDEX) - 1
    for node in _postfix(expr):
        if isinstance(node, Dim | Symbol):
            stack.append(inputs[node.position + dims * isinstance(node, Symbol)])
            continue
        if isinstance(node, Constant):
            value = node.value
        else:
            assert isinstance(node, Binary)
            rhs = stack.pop()
            value = _combine(node, stack.pop(), rhs)
        stack.append(value)
        is_outside = (value < -limit) | (value >= limit)
        if is_outside is not False and np.any(is_outside):
            if overflows is None:
                raise Undefined("overflows the range of an index")
            overflows.append(np.asarray(is_outside, bool))
    return stack[0]


def _combine(node: Binary, lhs: Array, rhs: Array) -> Array:
    kind, operate = node.kind, _OPERATORS[node.kind]
    if kind not in ("+", "*"):
        # MLIR folds a division by a negative constant, but lowers any other as if it were positive.
        is_bad = rhs == 0 if kind != "mod" and isinstance(node.rhs, Constant) else rhs < 1
        if is_bad is not False and np.any(is_bad):
            raise Undefined(f"needs a positive number on the right of '{kind}'")
    if isinstance(lhs, int) and isinstance(rhs, int):
        return operate(lhs, rhs)
    a, b = _magnitude(lhs), _magnitude(rhs)
    if max(a + b, a * b if kind == "*" else 0) >= _INT64_LIMIT:
        lhs, rhs = np.asarray(lhs, object), np.asarray(rhs, object)
    return operate(lhs, rhs)


def _magnitude(numbers: Array) -> int:
    array = np.asarray(numbers)
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def saturated(numbers: Array) -> Array:
    """The nearest that int64 holds, which is as far out of any bounds."""
    if isinstance(numbers, int) or numbers.dtype != object:
        return numbers
    return np.clip(numbers, -_INT64_LIMIT, _INT64_LIMIT - 1).astype(np.int64)


def apply_map(
    map: AffineMap, inputs: Sequence[Array], overflows: list[Array] | None = None
) -> list[Array]:
    return [saturated(evaluate(expr, inputs, map.dims, overflows)) for expr in map.results]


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
