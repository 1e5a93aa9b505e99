"""A map or set with its operands: `#map(%i)[%n]`, or inline as `[%i + symbol(%n)]`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.affine import AffineMap, IntegerSet
from irtool.ir.core import Operation, Value
from irtool.ir.field_rules import counted
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Use


def require_inputs(
    op: Operation, what: str, space: AffineMap | IntegerSet, operands: Sequence[Value]
) -> None:
    """Raise unless there is an operand for each dimension and each symbol."""
    if len(operands) != space.dims + space.symbols:
        raise op.error(
            f"needs {counted(space.dims + space.symbols, 'operand')} for {what}, one per "
            f"dimension and symbol, but has {len(operands)}"
        )


def parse_inputs(p: OpParser, space: AffineMap | IntegerSet, *, exact: bool = True) -> list[Use]:
    """`(%i, %j)[%n]`. Unless `exact`, the brackets need not divide them as `space` does."""
    start = p.pos
    dims = p.listed("()", p.operand)
    symbols = p.listed("[]", p.operand) if p.peek() == "[" else []
    if exact and (len(dims), len(symbols)) != (space.dims, space.symbols):
        wanted = f"{counted(space.dims, 'dimension')} and {counted(space.symbols, 'symbol')}"
        raise p.error(f"expected {wanted}, found {len(dims)} and {len(symbols)}", start)
    return dims + symbols


def print_inputs(p: OpPrinter, space: AffineMap | IntegerSet, operands: Sequence[Value]) -> str:
    symbols = f"[{p.values(operands[space.dims :])}]" if space.symbols else ""
    return f"({p.values(operands[: space.dims])}){symbols}"


def read_inline(p: OpParser, start: int, end: int) -> tuple[AffineMap, list[Use]]:
    """The map that tokens `start` to `end - 1` spell over values, and its operands."""
    if start == end:
        return AffineMap(0, 0, ()), []
    exprs, dims, symbols = p.read_span(p.reader.affine_exprs, start, end)
    first_use = {p.tokens[position]: position for position in reversed(range(start, end))}
    uses = []
    for name in dims + symbols:
        if name not in first_use:
            raise p.error(f"expected {name} to be written without spaces", start)
        uses.append(Use(first_use[name]))
    return AffineMap(len(dims), len(symbols), exprs), uses


def parse_inline(p: OpParser, opener: str = "[") -> tuple[AffineMap, list[Use]]:
    """`[%i + 1, symbol(%n)]`"""
    start = p.pos
    if p.peek() != opener:
        raise p.expected(f"'{opener}'")
    p.skip_brackets()
    return read_inline(p, start + 1, p.pos - 1)


def print_inline(p: OpPrinter, map: AffineMap, operands: Sequence[Value]) -> list[str]:
    """The text of each of the map's results, over the names of its operands."""
    dims = [p.value(value) for value in operands[: map.dims]]
    symbols = [f"symbol({p.value(value)})" for value in operands[map.dims :]]
    return [p.attributes.affine_expr(expr, dims, symbols) for expr in map.results]


def print_access(p: OpPrinter, memref: Value, map: AffineMap, operands: Sequence[Value]) -> str:
    """`%memref[%i + 1, symbol(%n)]`"""
    return f"{p.value(memref)}[{', '.join(print_inline(p, map, operands))}]"
