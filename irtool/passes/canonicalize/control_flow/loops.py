"""Counting loops, and the values that they carry from one iteration to the next."""

from __future__ import annotations

from typing import Literal

from irtool.analysis.integers.linear import Interval
from irtool.ir.core import Value
from irtool.ir.interfaces import LoopLike
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.regions import (
    Needs,
    forward,
    is_outer,
    keep_args,
    numbering_at_risk,
    picked,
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


def forward_last_yielded(op: LoopLike, build: Builder) -> bool:
    """For a loop that is sure to run: where it yields an outer value, that is its result."""
    pairs = zip(op.results, op.yielded_values, strict=True)
    return forward(build, [pair for pair in pairs if is_outer(pair[1], op)])


def forward_carried(op: LoopLike, build: Builder) -> Outcome:
    """A carried value never changes, or starts and goes on as an earlier one does."""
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
    """The other carried values get only their initial one, directly or from each other."""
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


def drop_unused_carried(op: LoopLike, build: Builder) -> Outcome:
    """Also one that feeds only itself, or others that are unused."""
    if all(result.users for result in op.results):
        return None
    args, yielded, body = op.iter_args, op.yielded_values, op.regions[0].entry
    wanted = [args[result.index] for result in op.results if result.users]
    needs = Needs(op, wanted, dict(zip(args, yielded, strict=True)))
    kept = [at for at, arg in enumerate(args) if arg in needs]
    if len(kept) == len(args):
        return None
    if obstacle := numbering_at_risk(op, len(op.results)):
        return obstacle
    build.set_operands(body.terminator, picked(yielded, kept))
    needs.erase_others(build)
    keep_args(body, kept, start=1)
    return take_over(build, op, variant(op, inits=picked(op.initial_values, kept)), kept)
