"""Affine expressions, whose arithmetic is that of whole numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.ir.affine import AffineExpr, Binary, Constant, Dim, Symbol
from irtool.ir.types import INDEX, bit_width
from irtool.smt.encoder import Encoder
from irtool.smt.logic.integers import fits
from irtool.smt.logic.terms import Term, integer
from irtool.smt.values import Point


def evaluate(e: Encoder, exprs: Iterable[AffineExpr], inputs: Sequence[Term], dims: int) -> Point:
    """An input on which a part of an expression overflows does not count, in either version."""
    stack: list[Term] = []
    for node in (node for expr in exprs for node in expr.walk()):
        if isinstance(node, Dim | Symbol):
            stack.append(inputs[node.position + (dims if isinstance(node, Symbol) else 0)])
            continue
        if isinstance(node, Constant):
            stack.append(integer(node.value))
        elif isinstance(node, Binary):
            rhs = stack.pop()
            stack.append(_combine(e, node, stack.pop(), rhs))
        e.assume(fits(stack[-1], bit_width(INDEX)))
    return tuple(stack)


def _combine(e: Encoder, node: Binary, lhs: Term, rhs: Term) -> Term:
    if node.kind in ("+", "*"):
        return lhs + rhs if node.kind == "+" else lhs * rhs
    if node.kind != "mod" and isinstance(node.rhs, Constant) and node.rhs.value < 0:
        lhs, rhs = lhs * -1, rhs * -1
    e.require(rhs > 0)
    if node.kind == "mod":
        return lhs % rhs
    return (lhs if node.kind == "floordiv" else lhs + rhs - 1) // rhs
