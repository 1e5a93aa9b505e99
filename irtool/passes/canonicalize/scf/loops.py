"""`scf.while`."""

from __future__ import annotations

from irtool.dialects import scf
from irtool.ir.core import Value
from irtool.ir.traits import constant_int
from irtool.passes.canonicalize.scf.branching import truth
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import (
    Needs,
    forward,
    is_outer,
    keep_args,
    numbering_at_risk,
    order_at_risk,
    picked,
    run_in_place,
    take_over,
)
from irtool.transforms.editing import variant


@canonical
def inline_only_test(op: scf.While, build: Builder) -> Outcome:
    """An `scf.while` whose condition is false is replaced by its first region, which runs once.

    Before: scf.while { A; condition(false) } do { B }
    After:  A
    """
    if constant_int(op.condition_op.condition) != 0:
        return None
    before = op.before.entry
    return order_at_risk(op, before) or run_in_place(build, before, op.inits)[1:]


@canonical
def forward_tested(op: scf.While, build: Builder) -> Outcome:
    """A value that `scf.condition` hands on is replaced where it is known.

    It may be an outer value, or repeat an earlier one. It may also be the condition itself, which
    is true in the body and false after the loop.

    Before: scf.while { ... condition(%c) %c } do { ^bb0(%x): use(%x) }
    After:  scf.while { ... condition(%c) %c } do { ^bb0(%x): use(true) }
    """
    condition, *values = op.condition_op.operands
    earliest: dict[Value, tuple[Value, Value]] = {}
    pairs: list[tuple[Value, Value]] = []
    for value, arg, result in zip(values, op.after.entry.args, op.results, strict=True):
        if value is condition and (arg.users or result.users):
            pairs += [(arg, truth(build, True)), (result, truth(build, False))]
        elif is_outer(value, op):
            pairs += [(arg, value), (result, value)]
        else:
            pairs += zip((arg, result), earliest.setdefault(value, (arg, result)), strict=True)
    return forward(build, pairs)


@canonical
def forward_retested(op: scf.While, build: Builder) -> Outcome:
    """An argument of an `scf.while` that never changes is replaced by its initial value.

    One that always equals an earlier argument is replaced by that one.

    Before: scf.while (%a = %x) { use(%a); condition(%c) %a } do { ^bb0(%b): yield %b }
    After:  scf.while (%a = %x) { use(%x); condition(%c) %x } do { ^bb0(%b): yield %b }
    """
    handed_on: dict[Value, Value] = dict(
        zip(op.after.entry.args, op.condition_op.values, strict=True)
    )
    earliest: dict[tuple[Value, Value], Value] = {}
    pairs = []
    for init, arg, yielded in zip(op.inits, op.iter_args, op.yielded_values, strict=True):
        source = handed_on.get(yielded, yielded)
        is_fixed = source is arg or source is init
        pairs.append((arg, init if is_fixed else earliest.setdefault((init, source), arg)))
    return forward(build, pairs)


@canonical
def drop_unused_passed(op: scf.While, build: Builder) -> Outcome:
    """An `scf.while` drops the values that reach no condition, effect or used result.

    Before: %unused = scf.while (%a = %x) { A; condition(%c) %a } do { ^bb0(%b): yield %b }
    After:  scf.while { A; condition(%c) } do { yield }
    """
    before, after, test = op.before.entry, op.after.entry, op.condition_op
    args: list[Value] = [*before.args, *after.args]
    wanted = [after.args[result.index] for result in op.results if result.users]
    feeds = dict(zip(args, [*op.yielded_values, *test.values], strict=True))
    needs = Needs(op, [test.condition, *wanted], feeds)
    if all(arg in needs for arg in args):
        return None
    if obstacle := numbering_at_risk(op, len(op.results)) or numbering_at_risk(
        op, len(op.inits), "operand"
    ):
        return obstacle
    entering, leaving = ([a.index for a in block.args if a in needs] for block in (before, after))
    build.set_operands(after.terminator, picked(op.yielded_values, entering))
    build.set_operands(test, [test.condition, *picked(test.values, leaving)])
    needs.erase_others(build)
    keep_args(before, entering)
    keep_args(after, leaving)
    new = variant(op, inits=picked(op.inits, entering), outputs=picked(op.result_types, leaving))
    return take_over(build, op, new, leaving)
