"""Affine expressions, maps and sets to text."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, IntegerSet, Symbol

_Piece = str | AffineExpr


def spell_expr(
    expr: AffineExpr, dims: Sequence[str] | None = None, symbols: Sequence[str] | None = None
) -> str:
    """Without names, dimensions are d0, d1... and symbols s0, s1..."""
    words = []
    pending: list[_Piece] = [expr]
    while pending:
        match pending.pop():
            case str(word):
                words.append(word)
            case Dim(position):
                words.append(f"d{position}" if dims is None else dims[position])
            case Symbol(position):
                words.append(f"s{position}" if symbols is None else symbols[position])
            case Constant(value):
                words.append(str(value))
            case Binary() as binary:
                pending += reversed(_pieces(binary))
    return "".join(words)


def _enclosed(expr: AffineExpr) -> tuple[_Piece, ...]:
    return ("(", expr, ")") if isinstance(expr, Binary) else (expr,)


def _pieces(expr: Binary) -> tuple[_Piece, ...]:
    match expr:
        case Binary("*", lhs, Constant(-1)):
            return "-", *_enclosed(lhs)
        case Binary("+", lhs, Binary("*", Binary("+") as term, Constant(-1))):
            return lhs, " - ", *_enclosed(term)
        case Binary("+", lhs, Binary("*", term, Constant(-1))):
            return lhs, " - ", term
        case Binary("+", lhs, Binary("*", term, Constant(factor))) if factor < 0:
            return lhs, " - ", *_enclosed(term), f" * {-factor}"
        case Binary("+", lhs, Constant(value)) if value < 0:
            return lhs, f" - {-value}"
        case Binary("+", lhs, rhs):
            return lhs, " + ", rhs
    return *_enclosed(expr.lhs), f" {expr.kind} ", *_enclosed(expr.rhs)


def _header(value: AffineMap | IntegerSet) -> str:
    dims = ", ".join(f"d{position}" for position in range(value.dims))
    symbols = ", ".join(f"s{position}" for position in range(value.symbols))
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


def spell_map(value: AffineMap) -> str:
    return f"{_header(value)} -> ({', '.join(map(spell_expr, value.results))})"


def spell_set(value: IntegerSet) -> str:
    constraints = [
        f"{spell_expr(expr)} {'==' if is_equality else '>='} 0"
        for expr, is_equality in zip(value.constraints, value.is_equality, strict=True)
    ]
    return f"{_header(value)} : ({', '.join(constraints)})"
