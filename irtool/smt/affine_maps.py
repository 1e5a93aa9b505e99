"""Affine expressions, whose arithmetic is that of whole numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.ir.affine import AffineExpr, Binary, Constant, Dim, Symbol
from irtool.ir.types import INDEX, bit_width
from irtool.smt.encoder import Encoder
from irtool.smt.logic.integers import fits
from irtool.smt.logic.terms import Term, any_of, integer
from irtool.smt.values import Point


def evaluate(e: Encoder, exprs: Iterable[AffineExpr], inputs: Sequence[Term], dims: int) -> Point:
    """It is undefined for a part of an expression to overflow."""
    values, overflows = evaluate_with_overflow(e, exprs, inputs, dims)
    e.require(~overflows)
    return values


def evaluate_with_overflow(
    e: Encoder, exprs: Iterable[AffineExpr], inputs: Sequence[Term], dims: int
) -> tuple[Point, Term]:
    stack: list[Term] = []
    overflows = []
    for node in (node for expr in exprs for node in expr.walk()):
        if isinstance(node, Dim | Symbol):
            stack.append(inputs[node.position + (dims if isinstance(node, Symbol) else 0)])
            continue
        if isinstance(node, Constant):
            stack.append(integer(node.value))
        elif isinstance(node, Binary):
            rhs = stack.pop()
            stack.append(_combine(e, node, stack.pop(), rhs))
        overflows.append(~fits(stack[-1], bit_width(INDEX)))
    return tuple(stack), any_of(overflows)


def _combine(e: Encoder, node: Binary, lhs: Term, rhs: Term) -> Term:
    if node.kind in ("+", "*"):
        return lhs + rhs if node.kind == "+" else lhs * rhs
    if node.kind != "mod" and isinstance(node.rhs, Constant) and node.rhs.value < 0:
        lhs, rhs = lhs * -1, rhs * -1
    e.require(rhs > 0)
    if node.kind == "mod":
        return lhs % rhs
    return (lhs if node.kind == "floordiv" else lhs + rhs - 1) // rhs
