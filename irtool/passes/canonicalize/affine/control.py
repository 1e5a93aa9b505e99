"""`affine.for`, `affine.parallel` and `affine.if`."""

from __future__ import annotations

from irtool.analysis.integers.linear import Form, Interval, Linear, divisor_of, interval_of
from irtool.dialects import affine
from irtool.ir.affine import IntegerSet
from irtool.ir.attributes import IntegerSetAttr
from irtool.passes.canonicalize.affine.composition import Applied, forms_of, simplest
from irtool.passes.canonicalize.control_flow import choices, loops
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import run_in_place, take_over
from irtool.transforms.editing import variant


def _bounds(op: affine.For | affine.Parallel) -> tuple[Applied, Applied]:
    return Applied(op.lower_map, (*op.lower_inputs,)), Applied(op.upper_map, (*op.upper_inputs,))


@canonical
def compose_bounds(op: affine.For | affine.Parallel, build: Builder) -> Outcome:
    """The bounds of an `affine.for` or `affine.parallel` are composed and simplified.

    Before: affine.for %i = 0 to affine.apply(%n * 2)
    After:  affine.for %i = 0 to (%n * 2)
    """
    lower, upper = _bounds(op)
    is_one_loop = isinstance(op, affine.For)
    low = simplest(lower, "max" if is_one_loop else None)
    high = simplest(upper, "min" if is_one_loop else None)
    if not isinstance(low, Applied) and not isinstance(high, Applied):
        return low or high
    lower = low if isinstance(low, Applied) else lower
    upper = high if isinstance(high, Applied) else upper
    inputs = {"inputs": lower.inputs + upper.inputs}
    if is_one_loop:
        inputs = {"lower_inputs": lower.inputs, "upper_inputs": upper.inputs}
    new = variant(op, lower_map=lower.map, upper_map=upper.map, **inputs)
    return take_over(build, op, new, range(len(op.results)))


def _trips(op: affine.For) -> loops.Trips:
    if (bounds := forms_of(*_bounds(op))) is None:
        return "unknown"
    spans = [interval_of(stop - start) for start in bounds[0] for stop in bounds[1]]
    return loops.trips_over(Interval(*map(min, zip(*spans, strict=True))), op.step)


@canonical
def use_trip_count(op: affine.For, build: Builder) -> Outcome:
    """An `affine.for` that never runs is replaced by its initial values.

    If it is sure to run and yields a value from outside the loop, that value is its result. A loop
    that runs once stays unless its body is empty, because affine passes work on loops.

    Before: affine.for %i = 4 to 4 iter_args(%a = %x) { ... }
    After:  %x
    """
    trips, body = _trips(op), op.body.entry
    if trips == "none":
        return op.inits
    if trips == "one" and body.first is body.last:
        start = build.insert(affine.Max.build(map=op.lower_map, inputs=op.lower_inputs)).result
        return run_in_place(build, body, [start, *op.inits])
    return trips != "unknown" and loops.forward_last_yielded(op, build)


def _constraints(op: affine.If) -> Applied:
    condition = op.condition
    return Applied(condition.left_sides, op.operands)


@canonical
def compose_condition(op: affine.If, build: Builder) -> Outcome:
    """The condition of an `affine.if` is composed and simplified.

    Before: affine.if (affine.apply(%i * 2) >= 0) { ... }
    After:  affine.if (%i * 2 >= 0) { ... }
    """
    best = simplest(_constraints(op))
    if not isinstance(best, Applied):
        return best
    map = best.map
    condition = IntegerSet(map.dims, map.symbols, map.results, op.condition.is_equality)
    op.set_attr("condition", IntegerSetAttr(condition))
    build.set_operands(op, best.inputs)
    return True


@canonical
def take_known_region(op: affine.If, build: Builder) -> Outcome:
    """An `affine.if` whose condition is decided is replaced by the region that runs.

    Constants and the ranges of the operands decide it.

    Before: affine.for %i = 0 to 8 { affine.if (%i >= 0) { A } else { B } }
    After:  affine.for %i = 0 to 8 { A }
    """
    if (forms := forms_of(_constraints(op))) is None:
        return None
    answers = set(map(_holds, forms[0], op.condition.is_equality))
    if False in answers:
        return choices.take_region(op, op.else_region, build)
    return None if None in answers else choices.take_region(op, op.then_region, build)


def _holds(form: Form, is_equality: bool) -> bool | None:
    low, high = interval_of(form)
    if not is_equality:
        return True if low >= 0 else False if high < 0 else None
    if isinstance(form, Linear) and form.constant % divisor_of(form - form.constant):
        return False
    return False if low > 0 or high < 0 else True if low == high else None


canonical(choices.forward_yielded, affine.If)
canonical(choices.drop_unused_results, affine.If)
canonical(choices.drop_empty_else, affine.If)
