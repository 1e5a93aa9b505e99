"""Mutable globals. A function may be called when they no longer hold their initial values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.analysis.views import uses_through_views
from irtool.check.compare.external_stubs import SeededStubs
from irtool.dialects import llvm, memref, util
from irtool.interp.machine import Machine
from irtool.interp.program import Program
from irtool.interp.variables import Variable, assign
from irtool.ir.core import Operation
from irtool.ir.effects import own_effects


def shared_globals(
    before: Operation,
    after: Operation,
    programs: tuple[Program, Program],
    used: Iterable[Sequence[Operation]],
) -> tuple[list[Variable], list[Variable]]:
    """The mutable globals among `used` that both versions have, as each version has them."""
    names = {op.sym_name for ops in used for op in ops if isinstance(op, Variable)}
    pairs = [(programs[0].lookup(before, n), programs[1].lookup(after, n)) for n in sorted(names)]
    shared = [
        (old, new)
        for old, new in pairs
        if isinstance(old, Variable) and isinstance(new, Variable)
        if not old.constant and old.type is new.type
    ]
    return [old for old, _ in shared], [new for _, new in shared]


def unwatched_global(used: Iterable[Sequence[Operation]]) -> str | None:
    """Why what the versions leave in their globals may differ unseen."""
    for op in (op for ops in used for op in ops):
        if isinstance(op, llvm.Global) and not op.constant:
            return f"what it leaves in the 'llvm.mlir.global' @{op.sym_name} is not compared"
    return None


def may_change(op: Variable) -> bool:
    """Whether code outside can write it, or code inside is seen to."""
    if op.is_public or op.parent_op is None:
        return True
    if isinstance(op, util.Global):
        code = (each for each in op.parent or () if not isinstance(each, util.Initializer))
        stores = (i for each in code for i in each.walk() if isinstance(i, util.GlobalStore))
        return any(store.symbol == op.sym_name for store in stores)
    return any(
        ("write", view) in (own_effects(user) or ())
        for inner in op.parent_op.walk()
        if isinstance(inner, memref.GetGlobal) and inner.symbol == op.sym_name
        for user, view in uses_through_views(inner.results[0])
    )


def starts_late(seed: int) -> bool:
    """Whether the input of this seed finds the globals written. That of seed 0 does not."""
    return seed % 5 > 2


def overwrite(m: Machine, variables: Iterable[Variable], stubs: SeededStubs) -> None:
    for op in variables:
        assign(m, op, stubs.contents(m, op.sym_name, op.type))
