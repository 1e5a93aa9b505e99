"""Syntax trees to affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Callable

from lark import Token

from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, IntegerSet, Symbol
from irtool.syntax.attrs.leaves import natural_of
from irtool.syntax.attrs.parser import Node, error_at

# Resolves a name, a value or a `symbol(%value)`.
_Lookup = Callable[[Node | Token], AffineExpr]
Subscripts = tuple[tuple[AffineExpr, ...], tuple[str, ...], tuple[str, ...]]


def read_map(node: Node) -> AffineMap:
    dims, symbols, lookup = _declare(*node.children[:2])
    results = [_expression(result, lookup) for result in node.children[2].children]
    return AffineMap(dims, symbols, results)


def read_set(node: Node) -> IntegerSet:
    dims, symbols, lookup = _declare(*node.children[:2])
    constraints, is_equality = [], []
    for constraint in node.children[2].children:
        left, comparison, right = constraint.children
        lhs, rhs = (_expression(side, lookup) for side in (left, right))
        constraints.append(rhs - lhs if comparison[0] == "<" else lhs - rhs)
        is_equality.append(comparison[0] == "=")
    return IntegerSet(dims, symbols, constraints or [Constant(0)], is_equality or [True])


def read_subscripts(node: Node) -> Subscripts:
    """Expressions over values, then the values that are dimensions and those that are symbols."""
    dims: list[str] = []
    symbols: list[str] = []
    known: dict[str, AffineExpr] = {}

    def lookup(leaf: Node | Token) -> AffineExpr:
        word, token = leaf.children if isinstance(leaf, Node) else (None, leaf)
        if token.type != "VALUE" or word not in (None, "symbol"):
            raise error_at(leaf, "expected a %value or symbol(%value)")
        name = "".join(token.split())
        if name not in known:
            known[name] = Symbol(len(symbols)) if word else Dim(len(dims))
            (symbols if word else dims).append(name)
        return known[name]

    exprs = tuple([_expression(child, lookup) for child in node.children])
    return exprs, tuple(dims), tuple(symbols)


def _declare(dims: Node, symbols: Node | None) -> tuple[int, int, _Lookup]:
    symbol_names = symbols.children if symbols else []
    known: dict[str, AffineExpr] = {}
    for names, make in ((dims.children, Dim), (symbol_names, Symbol)):
        for position, name in enumerate(names):
            if name.value in known:
                raise error_at(name, f"'{name}' is declared twice")
            known[name.value] = make(position)

    def lookup(leaf: Node | Token) -> AffineExpr:
        if isinstance(leaf, Node) or leaf.type != "NAME":
            raise error_at(leaf, "an affine map or set cannot name a %value")
        if leaf.value not in known:
            raise error_at(leaf, f"'{leaf}' is not a declared dimension or symbol")
        return known[leaf.value]

    return len(dims.children), len(symbol_names), lookup


def _expression(node: Node | Token, lookup: _Lookup) -> AffineExpr:
    negations = 0
    while isinstance(node, Node) and node.data == "negation":
        node = node.children[1]
        negations += 1
    if isinstance(node, Token) and node.type == "INTEGER":
        expr: AffineExpr = Constant(natural_of(node, 63))
    elif isinstance(node, Token) or node.data == "symbol_value":
        expr = lookup(node)
    else:
        expr = _expression(node.children[0], lookup)
        for operator, operand in zip(node.children[1::2], node.children[2::2], strict=True):
            expr = _apply(operator, expr, _expression(operand, lookup))
    for _ in range(negations):
        expr = -expr
    return expr


def _apply(operator: Token, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    kind = operator.value
    if kind == "-":
        return lhs - rhs
    # Unlike MLIR, this takes `d0 * d1`, which Quidditch writes.
    if kind.isalpha() and not rhs.is_symbolic:
        raise error_at(operator, f"not affine: the right side of '{kind}' names a dimension")
    return lhs.combine(kind, rhs)
