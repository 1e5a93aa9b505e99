"""Spells out affine expressions and the kinds of atomic updates as `arith` ops."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial, reduce
from math import inf, nan

from irtool.dialects import arith
from irtool.ir.affine import AffineExpr, Constant, Dim, Symbol
from irtool.ir.core import Operation, Value
from irtool.ir.types import FloatType, IndexType, IntegerType, Type, bit_width, element_of
from irtool.rewrite import Builder
from irtool.transforms.index import Entries, Entry, compare, compute

_OPERATORS: dict[str, type[Operation]] = {
    "+": arith.AddI,
    "*": arith.MulI,
    "floordiv": arith.FloorDivSI,
    "ceildiv": arith.CeilDivSI,
}
_KINDS: dict[str, tuple[type[Operation], float]] = {
    "addf": (arith.AddF, 0.0),
    "addi": (arith.AddI, 0),
    "andi": (arith.AndI, -1),
    "maximumf": (arith.MaximumF, -inf),
    "maxnumf": (arith.MaxNumF, nan),
    "maxs": (arith.MaxSI, -inf),
    "maxu": (arith.MaxUI, 0),
    "minimumf": (arith.MinimumF, inf),
    "minnumf": (arith.MinNumF, nan),
    "mins": (arith.MinSI, inf),
    "minu": (arith.MinUI, -1),
    "mulf": (arith.MulF, 1.0),
    "muli": (arith.MulI, 1),
    "ori": (arith.OrI, 0),
    "xori": (arith.XOrI, 0),
}


def is_plain_number(type: Type) -> bool:
    """Whether `arith` has constants of this scalar type, and vectors can hold it."""
    is_signless = isinstance(type, IntegerType) and not type.sign
    return is_signless or isinstance(type, FloatType | IndexType)


def fold_left(build: Builder, kind: type[Operation], entries: Iterable[Entry]) -> Entry:
    """One entry or more, combined by the binary `arith` op `kind`."""
    return reduce(partial(compute, build, kind), entries)


def modulo(build: Builder, a: Entry, b: Entry) -> Value:
    """The remainder that is not negative, for a positive `b`."""
    rest = arith.index_value(build, compute(build, arith.RemSI, a, b))
    is_negative = compare(build, "slt", rest, 0)
    raised = arith.index_value(build, compute(build, arith.AddI, rest, b))
    choice = arith.Select.build(condition=is_negative, true_value=raised, false_value=rest)
    return build.insert(choice).result


def expand(build: Builder, expr: AffineExpr, inputs: Entries, dims: int) -> Entry:
    """`expr` at `inputs`, of which the first `dims` are dimensions and the rest symbols."""

    def leaf(expr: AffineExpr) -> Entry:
        if isinstance(expr, Constant):
            return expr.value
        assert isinstance(expr, Dim | Symbol)
        return inputs[expr.position + dims * isinstance(expr, Symbol)]

    def binary(kind: str, a: Entry, b: Entry) -> Entry:
        return modulo(build, a, b) if kind == "mod" else compute(build, _OPERATORS[kind], a, b)

    return expr.reduce(leaf, binary)


def combined(build: Builder, kind: str, total: Value, term: Value) -> Value:
    """What an atomic update or a parallel reduction of this `kind` makes of both."""
    if kind == "assign":
        return term
    return build.insert(_KINDS[kind][0].build(lhs=total, rhs=term)).results[0]


def identity_of(build: Builder, kind: str, type: Type) -> Value:
    """Where a reduction of any `kind` but "assign" starts."""
    number = _KINDS[kind][1]
    if kind in ("maxs", "mins"):
        half = 1 << bit_width(element_of(type)) - 1
        number = -half if number < 0 else half - 1
    return build.constant(number, type)
