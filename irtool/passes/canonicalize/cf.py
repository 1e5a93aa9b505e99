"""These patterns look at one op. The steps that look at several blocks are listed above."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import cf
from irtool.ir.attributes import IntegerAttr
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import Branch, constant_int, constant_of
from irtool.ir.types import VectorType
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


def jump(op: Branch, index: int) -> cf.Br:
    """A branch that always takes this edge of `op`."""
    return cf.Br.build(dest=op.successors[index], dest_operands=op.successor_operands(index))


def switch_edge(op: cf.Switch, flag: IntegerAttr) -> int:
    return next((index for index, case in enumerate(op.cases, 1) if case is flag), 0)


def keep_cases(op: cf.Switch, kept: Sequence[int]) -> cf.Switch | None:
    """`op` with only the cases whose edges are numbered; None if that is all of them."""
    cases, edges = op.cases, op.edges
    if len(kept) == len(cases):
        return None
    switch = op.with_edges([edges[0], *(edges[index] for index in kept)])
    values = [cases[index - 1] for index in kept]
    type = VectorType([len(values)], op.flag.type)
    switch.set_attr("case_values", DenseElementsAttr.of(type, values) if values else None)
    return switch


@canonical
def drop_true_assertion(op: cf.Assert, build: Builder) -> Outcome:
    """An assertion whose condition is true is erased.

    Before: cf.assert true, "message"
    After:  (nothing)
    """
    return () if constant_int(op.condition) else None


@canonical
def take_known_edge(op: cf.CondBr | cf.Switch, build: Builder) -> Outcome:
    """A `cond_br` or `switch` becomes a `br` if it tests a constant or all its edges are the same.

    Before: cf.cond_br true, ^a, ^b
    After:  cf.br ^a
    """
    if isinstance(known := constant_of(op.operands[0]), IntegerAttr):
        return jump(op, switch_edge(op, known) if isinstance(op, cf.Switch) else 1 - known.value)
    return jump(op, 0) if len(set(op.edges)) == 1 else None


@canonical
def drop_default_cases(op: cf.Switch, build: Builder) -> Outcome:
    """A `switch` drops the cases that go where its default goes, with the same arguments.

    It stays as it is if two cases have the same value.

    Before: cf.switch %x [default: ^a, 1: ^a, 2: ^b]
    After:  cf.switch %x [default: ^a, 2: ^b]
    """
    edges, cases = op.edges, op.cases
    if len(set(cases)) < len(cases):
        return None  # Dropping the first of two equal cases would uncover the second.
    return keep_cases(op, [index for index, edge in enumerate(edges) if edge != edges[0]])
