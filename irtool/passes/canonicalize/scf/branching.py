"""`scf.if`, `scf.index_switch` and `scf.execute_region`."""

from __future__ import annotations

from irtool.dialects import arith, scf
from irtool.dialects.scf.branching import RunsOneRegion
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.traits import constant_int
from irtool.ir.types import I1, has_open_sizes
from irtool.passes.canonicalize.arith.operands import complemented
from irtool.passes.canonicalize.control_flow import choices
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import (
    forward,
    is_outer,
    numbering_at_risk,
    run_in_place,
)

# A value with more users is sought in the regions instead: many ifs may share one condition.
_FEW_USERS = 16


def truth(build: Builder, holds: bool) -> Value:
    return build.insert(arith.Constant.number(int(holds), I1)).result


@canonical
def take_known_region(op: scf.If | scf.IndexSwitch, build: Builder) -> Outcome:
    """An `scf.if` or `scf.index_switch` on a constant is replaced by the region that runs.

    Before: scf.if true { A } else { B }
    After:  A
    """
    if (known := constant_int(op.operands[0])) is None:
        return None
    if isinstance(op, scf.If):
        return choices.take_region(op, op.then_region if known else op.else_region, build)
    regions = dict(zip(op.cases, op.case_regions, strict=True))
    return choices.take_region(op, regions.get(known, op.default_region), build)


@canonical
def inline_only_block(op: scf.ExecuteRegion, build: Builder) -> Outcome:
    """An `scf.execute_region` with one block is replaced by that block.

    It stays if it is marked `no_inline`.

    Before: scf.execute_region { A }
    After:  A
    """
    if op.no_inline or len(op.body.blocks) > 1 or not isinstance(op.body.entry.last, scf.Yield):
        return None
    return choices.take_region(op, op.body, build)


canonical(choices.forward_yielded, RunsOneRegion)
canonical(choices.drop_unused_results, RunsOneRegion)
canonical(choices.drop_empty_else, scf.If)


@canonical
def select_outer_values(op: scf.If, build: Builder) -> Outcome:
    """A result of an `scf.if` that chooses between two outer values becomes an `arith.select`.

    Tensors of unknown size are left alone, because the operands of a select must have the same
    shape.

    Before: scf.if %c { yield %a } else { yield %b }
    After:  arith.select(%c, %a, %b)
    """
    pairs = []
    for result in op.results:
        yes, no = (region.entry.terminator.operands[result.index] for region in op.regions)
        is_outside = is_outer(yes, op) and is_outer(no, op)
        if result.users and is_outside and not has_open_sizes(result.type):
            select = arith.Select.build(condition=op.condition, true_value=yes, false_value=no)
            pairs.append((result, build.insert(select).result))
    return forward(build, pairs)


@canonical
def swap_negated_branches(op: scf.If, build: Builder) -> Outcome:
    """An `scf.if` with a negated condition and an `else` region swaps its regions.

    Before: scf.if arith.xori(%c, true) { A } else { B }
    After:  scf.if %c { B } else { A }
    """
    if not op.else_region.blocks or (plain := complemented(op.condition)) is None:
        return None
    op.regions = op.regions[::-1]
    build.set_operand(op, 0, plain)
    return True


@canonical
def use_known_condition(op: scf.If, build: Builder) -> Outcome:
    """The condition of an `scf.if` is true in its first region and false in its second.

    Before: scf.if %c { use(%c) } else { use(%c) }
    After:  scf.if %c { use(true) } else { use(false) }
    """
    condition, changed = op.condition, False
    if len(condition.users) == 1 or constant_int(condition) is not None:
        return None
    for region in op.regions:
        if users := _users_in(region, condition):
            known = truth(build, region is op.then_region)
            for user in users:
                build.set_operands(user, [known if v is condition else v for v in user.operands])
            changed = True
    return changed


def _users_in(region: Region, value: Value) -> list[Operation]:
    if len(value.users) > _FEW_USERS:
        return [op for op in region.walk() if op in value.users]
    return [
        user
        for user in value.users
        if any(op.parent in region.blocks for op in (user, *user.ancestors()))
    ]


@canonical
def join_neighbours(op: scf.If, build: Builder) -> Outcome:
    """Adjacent `scf.if` ops on one condition, or on its negation, become one.

    They must have the same attributes.

    Before: scf.if %c { A }; scf.if %c { B } else { C }
    After:  scf.if %c { A; B } else { C }
    """
    if _is_alike(op, op.prev):
        return None
    row = [op]
    while isinstance(following := row[-1].next, scf.If) and _is_alike(op, following):
        row.append(following)
    if len(row) == 1:
        return None
    for each in row:
        if obstacle := numbering_at_risk(each, len(each.results)):
            return obstacle
    regions = [Region([Block()]), Region([Block()])]
    types = [type for each in row for type in each.result_types]
    joined = build.insert(op.remake([op.condition], types, regions))
    for side, region in enumerate(regions):
        inside = build.at_end(region.entry)
        yielded: dict[Value, Value] = {}
        for each in row:
            source = each.regions[side ^ (_test(each)[1] != _test(op)[1])]
            for user in source.walk():
                if not yielded.keys().isdisjoint(user.operands):
                    build.set_operands(user, [yielded.get(v, v) for v in user.operands])
            if source.blocks:
                yielded.update(zip(each.results, run_in_place(inside, source.entry), strict=True))
        inside.insert(scf.Yield(yielded.values()))
    results = [result for each in row for result in each.results]
    forward(build, zip(results, joined.results, strict=True))
    for each in row:
        build.erase(each)
    return True


def _test(op: scf.If) -> tuple[Value, bool]:
    """The value that decides, and whether it is negated."""
    plain = complemented(op.condition)
    return plain or op.condition, plain is not None


def _is_alike(op: scf.If, other: Operation | None) -> bool:
    return isinstance(other, scf.If) and _test(op)[0] is _test(other)[0] and op.attrs == other.attrs
