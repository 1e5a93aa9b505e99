"""Counting loops, and the values that they carry from one iteration to the next."""

from __future__ import annotations

from typing import Literal

from irtool.analysis.integers.linear import Interval
from irtool.dialects import arith
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Value
from irtool.ir.effects import own_effects
from irtool.ir.interfaces import AffineBound, CounterBounds, CountingLoop, LoopLike
from irtool.ir.traits import constant_int, constant_of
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

Trips = Literal["none", "one", "some", "unknown"]
"""How often a loop runs; "some" is once or more."""


def trips_over(span: Interval, step: int | None) -> Trips:
    """`span` holds the upper bound less the lower. A step that is not positive is undefined."""
    if span.high <= 0:
        return "none"
    if span.low <= 0 or (step is not None and step <= 0):
        return "unknown"
    return "one" if span.high <= (step or 1) else "some"


def trips_of(bounds: CounterBounds) -> Trips:
    """The affine dialect's own patterns decide on bounds that are maps."""
    lower, upper, step, unsigned = bounds
    if isinstance(lower, AffineBound) or isinstance(upper, AffineBound):
        return "unknown"
    for base, start in _offsets(lower, unsigned).items():
        if (stop := _offsets(upper, unsigned).get(base)) is not None:
            return trips_over(Interval.around(stop - start), _number(step, unsigned))
    return "unknown"


def _number(entry: int | Value, unsigned: bool) -> int | None:
    if unsigned and isinstance(entry, Value) and isinstance(c := constant_of(entry), IntegerAttr):
        return c.unsigned
    return constant_int(entry)


def _offsets(bound: int | Value, unsigned: bool) -> dict[Value | None, int]:
    """How far `bound` is above each of some values, with None for zero. No sum may wrap."""
    if isinstance(bound, int):
        return {None: bound}
    if (number := _number(bound, unsigned)) is not None:
        return {None: number}
    op, flag = bound.producer, "nuw" if unsigned else "nsw"
    is_exact = isinstance(op, arith.AddI) and flag in op.overflow_flags.cases
    if op and is_exact and (offset := _number(op.operands[1], unsigned)) is not None:
        return {bound: 0, op.operands[0]: offset}
    return {bound: 0}


@canonical
def use_trip_count(op: CountingLoop, build: Builder) -> Outcome:
    """A loop that never runs gives its initial values, and one that runs once becomes its body.

    If a loop is sure to run and yields a value from outside, that value is its result. The bounds
    must be constants, or differ by a constant through one `arith.addi` with `nsw` (`nuw` in an
    unsigned loop).

    A loop whose bounds let it start stays if its step is 0 or negative, because it is undefined and
    not empty. In an `unsigned` loop, a step with its top bit set is positive, so that loop runs.

    Before: scf.for %i = 3 to 4 step 1 { use(%i) }
    After:  use(3)
    """
    if not op.bounds or (trips := trips_of(op.bounds[0])) == "unknown":
        return None
    if trips == "some" or own_effects(op) != ():
        return trips != "none" and forward_last_yielded(op, build)
    if trips == "none":
        return op.initial_values
    body, start = op.regions[0].entry, op.bounds[0].lower
    if obstacle := order_at_risk(op, body):
        return obstacle
    if isinstance(start, int):
        start = build.insert(arith.Constant.number(start, body.args[0].type)).result
    assert isinstance(start, Value)
    return run_in_place(build, body, [start, *op.initial_values])


def forward_last_yielded(op: LoopLike, build: Builder) -> bool:
    """For a loop that is sure to run: where it yields an outer value, that is its result."""
    pairs = zip(op.results, op.yielded_values, strict=True)
    return forward(build, [pair for pair in pairs if is_outer(pair[1], op)])


@canonical
def forward_carried(op: CountingLoop, build: Builder) -> Outcome:
    """A carried value that never changes is replaced by its initial value.

    One that starts and goes on as an earlier one does is replaced by that one.

    Before: %r = scf.for ... iter_args(%a = %x) { use(%a); yield %a }; use(%r)
    After:  %r = scf.for ... iter_args(%a = %x) { use(%x); yield %x }; use(%x)
    """
    earliest: dict[tuple[Value, Value], tuple[Value, Value]] = {}
    pairs: list[tuple[Value, Value]] = []
    columns = zip(op.initial_values, op.iter_args, op.yielded_values, op.results, strict=True)
    varying = _varying(op)
    for init, arg, yielded, result in columns:
        if arg not in varying:
            pairs += [(arg, init), (result, init)]
        else:
            twins = earliest.setdefault((init, yielded), (arg, result))
            pairs += zip((arg, result), twins, strict=True)
    return forward(build, pairs)


def _varying(op: LoopLike) -> set[Value]:
    """The carried values that may change. The others only ever get their initial value."""
    inits: dict[Value, Value] = dict(zip(op.iter_args, op.initial_values, strict=True))
    takers: dict[Value, list[Value]] = {}
    varying = []
    for (arg, init), yielded in zip(inits.items(), op.yielded_values, strict=True):
        if inits.get(yielded, yielded) is init:
            takers.setdefault(yielded, []).append(arg)
        else:
            varying.append(arg)
    for arg in varying:
        varying += takers.pop(arg, ())
    return set(varying)


@canonical
def drop_unused_carried(op: CountingLoop, build: Builder) -> Outcome:
    """A loop drops a carried value that neither an effect nor a used result depends on.

    That includes a value that feeds only itself, or others that are dropped.

    Before: %unused = scf.for ... iter_args(%n = 0) { A; yield arith.addi(%n, 1) }
    After:  scf.for ... { A }
    """
    if all(result.users for result in op.results):
        return None
    args, yielded, body = op.iter_args, op.yielded_values, op.regions[0].entry
    wanted = [args[result.index] for result in op.results if result.users]
    needs = Needs(op, wanted, dict(zip(args, yielded, strict=True)))
    kept = [at for at, arg in enumerate(args) if arg in needs]
    if len(kept) == len(args) or (fields := _carried_fields(op, kept)) is None:
        return None
    if obstacle := numbering_at_risk(op, len(op.results)):
        return obstacle
    build.set_operands(body.terminator, picked(yielded, kept))
    needs.erase_others(build)
    keep_args(body, kept, start=1)
    return take_over(build, op, variant(op, **fields), kept)


def _carried_fields(op: CountingLoop, kept: list[int]) -> dict[str, object] | None:
    """What changes if only these values are carried; None unless they have fields of their own."""
    inits, results = op.definition.operands.fields[-1], op.definition.results.fields[-1]
    if not (inits.arity == results.arity == "many") or len(results.values(op)) != len(op.results):
        return None
    if tuple(inits.values(op)) != tuple(op.initial_values):
        return None
    types = {} if results.like else {results.name: picked(op.result_types, kept)}
    return {inits.name: picked(op.initial_values, kept), **types}
