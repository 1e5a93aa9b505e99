"""The affine dialect."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import affine
from irtool.interp.arrays.affine_maps import steps_for
from irtool.interp.compiled.loops import LOOPS
from irtool.interp.compiled.source import RULES, STRUCTURES, UNUSUAL, Source
from irtool.interp.compiled.structures import (
    counting_loop,
    counting_loop_alone,
    element_access,
    two_ways,
    unless_unusual,
)
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Kind, Symbol
from irtool.ir.types import INDEX, bit_width

_OPERATORS = {
    "+": "{} + {}",
    "*": "{} * {}",
    "floordiv": "{} // {}",
    "ceildiv": "-(-{} // {})",
    "mod": "{} % {}",
}

LOOPS.add([affine.For], counting_loop_alone)


def _results(source: Source, map: AffineMap, inputs: Sequence[str], lines: list[str]) -> list[str]:
    """The names of the results. `lines` grows by what computes them."""
    limit = 1 << bit_width(INDEX) - 1
    # Even an input that no result uses must be defined.
    lines += [f"+{name}" for name in inputs] or ["pass"]

    def leaf(node: AffineExpr) -> str:
        if isinstance(node, Constant):
            if not -limit <= node.value < limit:
                lines.append(UNUSUAL)
            return f"({int(node.value)})"
        assert isinstance(node, Dim | Symbol)
        return inputs[node.position + map.dims * isinstance(node, Symbol)]

    def binary(kind: Kind, lhs: str, rhs: str) -> str:
        name = source.fresh()
        if kind not in ("+", "*"):
            lines.append(f"if {rhs} < 1: {UNUSUAL}")
        lines.append(f"{name} = {_OPERATORS[kind].format(lhs, rhs)}")
        lines.append(f"if not {-limit} <= {name} < {limit}: {UNUSUAL}")
        return name

    return [expr.reduce(leaf, binary) for expr in map.results]


def _extreme(function: str, names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{function}({', '.join(names)})"


@RULES.register(affine.Apply, affine.Min, affine.Max)
def _apply(source: Source, op: affine.Apply, result: str, *inputs: str) -> list[str]:
    lines: list[str] = []
    names = _results(source, op.map, inputs, lines)
    return [*lines, f"{result} = {_extreme('min' if isinstance(op, affine.Min) else 'max', names)}"]


@RULES.register(affine.Load, affine.Store)
def _access(
    source: Source, op: affine.Load | affine.Store, name: str, _: str, *inputs: str
) -> list[str] | None:
    lines: list[str] = []
    indices, writes = _results(source, op.map, inputs, lines), isinstance(op, affine.Store)
    access = element_access(source, op.operands[writes], indices, name, writes=writes)
    return access and lines + access


@STRUCTURES.register(affine.For)
def _for(source: Source, op: affine.For) -> bool:
    lines: list[str] = []
    start = _extreme("max", _results(source, op.lower_map, source.all(op.lower_inputs), lines))
    stop = _extreme("min", _results(source, op.upper_map, source.all(op.upper_inputs), lines))
    lines.append(f"trips = range({start}, {stop}, {int(op.step)})")
    bounds = [*op.lower_inputs, *op.upper_inputs]
    return op.step > 0 and counting_loop(source, op, bounds, op.inits, lines)


@STRUCTURES.register(affine.If)
def _if(source: Source, op: affine.If) -> bool:
    tested, lines = op.condition, list[str]()
    pairs = zip(
        _results(source, tested.left_sides, source.all(op.operands), lines),
        tested.is_equality,
        strict=True,
    )
    tests = [f"{name} {'==' if is_equality else '>='} 0" for name, is_equality in pairs]
    with unless_unusual(source, op, [*lines, f"taken = {' and '.join(tests) or True}"]):
        source.add(f"fuel -= {sum(map(steps_for, tested.constraints))}")
        source.watch(op, op.operands)
        two_ways(source, op)
    return True
