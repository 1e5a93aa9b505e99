"""Ops that run one of their regions, once, and give what it yields."""

from __future__ import annotations

from irtool.ir.core import Operation, Region, Value
from irtool.ir.interfaces import RegionBranch, ReturnLike
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.regions import (
    forward,
    is_outer,
    numbering_at_risk,
    order_at_risk,
    picked,
    run_in_place,
    take_over,
)


def take_region(op: Operation, region: Region, build: Builder) -> Outcome:
    """Replace `op` by `region`, which is known to run and has at most one block."""
    if not region.blocks:
        return ()
    return order_at_risk(op, region.entry) or run_in_place(build, region.entry)


def _yields(op: RegionBranch) -> list[ReturnLike] | None:
    """The terminators that leave `op`, or None if an unknown one may do so too."""
    ends = [block.terminator for region in op.regions for block in region.blocks]
    return None if any(isinstance(end, UnknownOp) for end in ends) else op.exits


def forward_yielded(op: RegionBranch, build: Builder) -> Outcome:
    """A result for which every region yields the same outer value is replaced by that value.

    A result that always equals an earlier result is replaced by that one.

    Before: %r = scf.if %c { A; yield %x } else { B; yield %x }; use(%r)
    After:  %r = scf.if %c { A; yield %x } else { B; yield %x }; use(%x)
    """
    if not op.results or not (ends := _yields(op)):
        return None
    earliest: dict[tuple[Value, ...], Value] = {}
    pairs = []
    for result in op.results:
        choices = tuple(end.operands[result.index] for end in ends)
        is_fixed = len(set(choices)) == 1 and is_outer(choices[0], op)
        pairs.append((result, choices[0] if is_fixed else earliest.setdefault(choices, result)))
    return forward(build, pairs)


def drop_unused_results(op: RegionBranch, build: Builder) -> Outcome:
    """An op that runs one of its regions drops the results that nothing uses.

    Before: %r, %unused = scf.if %c { ... yield %a, %b } else { ... yield %x, %y }
    After:  %r = scf.if %c { ... yield %a } else { ... yield %x }
    """
    kept = [result.index for result in op.results if result.users]
    if len(kept) == len(op.results) or (ends := _yields(op)) is None:
        return None
    if obstacle := numbering_at_risk(op, len(op.results)):
        return obstacle
    for end in ends:
        build.set_operands(end, picked(end.operands, kept))
    new = op.remake(op.operands, picked(op.result_types, kept), [Region() for _ in op.regions])
    return take_over(build, op, new, kept)


def drop_empty_else(op: Operation, build: Builder) -> Outcome:
    """An `if` without results drops an empty `else` region.

    Before: scf.if %c { A } else { }
    After:  scf.if %c { A }
    """
    otherwise = op.regions[1]
    if op.results or not otherwise.blocks or otherwise.entry.first is not otherwise.entry.last:
        return None
    build.erase(otherwise.take_blocks().entry.terminator)
    return True
