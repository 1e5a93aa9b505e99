"""Tuples, branches and loops."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects.stablehlo.control import Branches, If, Return, While
from irtool.dialects.stablehlo.tuples import GetTupleElement, Tuple
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Region
from irtool.ir.effects import is_removable
from irtool.passes.canonicalize.control_flow import choices
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import (
    Needs,
    forward,
    keep_args,
    numbering_at_risk,
    picked,
    take_over,
)


@canonical
def take_member(op: GetTupleElement, build: Builder) -> Outcome:
    """Reading a member of a tuple that was just built gives that member.

    Before: get_tuple_element(tuple(%a, %b), 1)
    After:  %b
    """
    whole = op.operand.producer
    if not isinstance(whole, Tuple) or whole.values[op.index].type is not op.result.type:
        return None
    return whole.values[op.index]


@canonical
def reuse_tuple(op: Tuple, build: Builder) -> Outcome:
    """A tuple of all members of another tuple, in order, is that tuple.

    Before: tuple(get_tuple_element(%t, 0), get_tuple_element(%t, 1))
    After:  %t
    """
    wholes = set()
    for index, value in enumerate(op.values):
        if not isinstance(member := value.producer, GetTupleElement) or member.index != index:
            return None
        wholes.add(member.operand)
    return wholes.pop() if [whole.type for whole in wholes] == [op.result.type] else None


def _returns_exactly(op: Operation, region: Region) -> bool:
    """StableHLO lets the types differ in which sizes they know."""
    end = region.entry.last
    return isinstance(end, Return) and end.operand_types == op.result_types


@canonical
def simplify_branches(op: Branches, build: Builder) -> Outcome:
    """An `if` or `case` is replaced by the branch that must run, if that is known.

    Otherwise a result that is the same outer value in all branches is replaced by it, and unused
    results are dropped unless the op has a sharding. Each branch must return exactly the types of
    the results.

    Before: if(true) { return %a } else { return %b }
    After:  %a
    """
    if not all(_returns_exactly(op, region) for region in op.regions):
        return None
    selector, count = uniform_scalar(op.selector), len(op.regions)
    if count == 1:
        return choices.take_region(op, op.regions[0], build)
    if isinstance(selector, IntegerAttr):
        at = int(not selector.value) if isinstance(op, If) else selector.signed
        return choices.take_region(op, op.regions[at if 0 <= at < count else -1], build)
    return (
        choices.forward_yielded(op, build) or _sharded(op) or choices.drop_unused_results(op, build)
    )


def _has_one_type_each(op: While) -> bool:
    lists = [op.operand_types, op.cond.entry.arg_types, op.body.entry.arg_types]
    is_alike = all(tuple(types) == tuple(op.result_types) for types in lists)
    return is_alike and _returns_exactly(op, op.body) and isinstance(op.cond.entry.last, Return)


@canonical
def skip_loop(op: While, build: Builder) -> Outcome:
    """A `while` whose condition is false gives its initial values.

    Computing the condition must have no effects, and must be sure to end.

    Before: while(%a = %x) cond { return false } do { ... }
    After:  %x
    """
    if not _has_one_type_each(op):
        return None
    *test, end = op.cond.entry
    goes_on = uniform_scalar(end.operands[0])
    is_skipped = goes_on is not None and not goes_on.value and all(map(is_removable, test))
    return op.inits if is_skipped else None


@canonical
def forward_unchanging(op: While, build: Builder) -> Outcome:
    """A carried value of a `while` that never changes is replaced by its initial value.

    Before: while(%a = %x) cond { ... } do { use(%a); return %a }
    After:  while(%a = %x) cond { ... } do { use(%x); return %x }
    """
    if not _has_one_type_each(op):
        return None
    pairs = []
    for at, (init, yielded) in enumerate(zip(op.inits, op.yielded_values, strict=True)):
        if yielded in (init, op.iter_args[at]):
            pairs += [(v[at], init) for v in (op.cond.entry.args, op.iter_args, op.results)]
    return forward(build, pairs)


@canonical
def drop_dead_carried(op: While, build: Builder) -> Outcome:
    """A `while` drops the carried values that reach no condition, effect or used result.

    A loop with a sharding keeps them, because the sharding has an entry for each.

    Before: %r, %unused = while(%i = %x, %n = %y) cond { test(%i) } do { return f(%i), g(%n) }
    After:  %r = while(%i = %x) cond { test(%i) } do { return f(%i) }
    """
    if all(result.users for result in op.results) or not _has_one_type_each(op):
        return None
    cond, body, yielded = op.cond.entry, op.body.entry, op.yielded_values
    feeds = dict(zip([*cond.args, *body.args], [*body.args, *yielded], strict=True))
    wanted = [body.args[result.index] for result in op.results if result.users]
    needs = Needs(op, [*wanted, *cond.terminator.operands], feeds)  # type: ignore[arg-type]
    kept = [at for at, arg in enumerate(body.args) if arg in needs]
    if len(kept) == len(op.results):
        return None
    if obstacle := numbering_at_risk(op, len(op.results)) or _sharded(op):
        return obstacle
    build.set_operands(body.terminator, picked(yielded, kept))
    needs.erase_others(build)
    for block in (cond, body):
        keep_args(block, kept)
    new = op.remake(picked(op.inits, kept), picked(op.result_types, kept), [Region(), Region()])
    return take_over(build, op, new, kept)


def _sharded(op: Operation) -> Declined | None:
    if any(key.endswith(".sharding") for key in op.attrs):
        return Declined("its sharding has an entry for each result")
    return None
