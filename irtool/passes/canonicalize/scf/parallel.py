"""`scf.parallel` and `scf.forall`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, scf, tensor
from irtool.dialects.shaped.access import DimQuery
from irtool.ir.core import Value
from irtool.ir.interfaces import ParallelUpdate
from irtool.passes.canonicalize.control_flow.loops import trips_of
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.rewrite.regions import (
    forward,
    keep_args,
    numbering_at_risk,
    order_at_risk,
    picked,
    run_in_place,
    take_over,
)
from irtool.transforms.editing import variant
from irtool.transforms.index import with_constants

_RANGES = ("lower_bounds", "upper_bounds", "steps")


def _is_known(op: scf.Forall) -> bool:
    """Whether it is clear which shared tensor each update writes."""
    return all(isinstance(update, tensor.ParallelInsertSlice) for update in op.in_parallel.updates)


@canonical
def drop_short_dimensions(op: scf.Parallel | scf.Forall, build: Builder) -> Outcome:
    """An `scf.parallel` or `scf.forall` drops the dimensions that have one iteration.

    If none is left, it becomes its body. If a dimension has no iterations, the results are the
    initial values. A loop with a `mapping` keeps its dimensions, and only their counters become
    constants.

    Before: scf.forall (%i, %j) in (1, 8) { use(%i, %j) }
    After:  scf.forall (%j) in (8) { use(0, %j) }
    """
    trips = list(map(trips_of, op.bounds))
    if "none" in trips:
        return op.inits if isinstance(op, scf.Parallel) else op.shared_outs
    fixed = [dim for dim, count in enumerate(trips) if count == "one"]
    kept = [dim for dim, count in enumerate(trips) if count != "one"]
    body = op.body.entry
    if isinstance(op, scf.Forall) and (op.mapping or not _is_known(op)):
        return _fix_counters(op, fixed, build)
    if fixed and (obstacle := numbering_at_risk(op, len(trips), "dimension")):
        return _fix_counters(op, fixed, build) or obstacle
    if not kept:
        if obstacle := order_at_risk(op, body):
            return obstacle
        _fix_counters(op, fixed, build)
        body.erase_args(fixed)
        return _reduce_once(op, build) if isinstance(op, scf.Parallel) else _update_once(op, build)
    if not fixed:
        return None
    _fix_counters(op, fixed, build)
    body.erase_args(fixed)
    new = variant(op, **{name: picked(getattr(op, name), kept) for name in _RANGES})
    return take_over(build, op, new, range(len(op.results)))


def _fix_counters(op: scf.Parallel | scf.Forall, dims: Sequence[int], build: Builder) -> bool:
    pairs = []
    for dim in dims:
        counter, start = op.induction_vars[dim], op.lower_bounds[dim]
        if counter.users:
            pairs.append((counter, arith.index_value(build, start)))
    return forward(build, pairs)


def _reduce_once(op: scf.Parallel, build: Builder) -> list[Value]:
    end = op.body.entry.terminator
    build.inline(op.body.entry, ())
    parts = zip(end.regions, op.inits, end.operands, strict=True)
    totals = [run_in_place(build, region.entry, pair)[0] for region, *pair in parts]
    build.erase(end)
    return totals


def _update_once(op: scf.Forall, build: Builder) -> list[Value]:
    body, end = op.body.entry, op.in_parallel
    updates = [u for u in end.updates if isinstance(u, tensor.ParallelInsertSlice)]
    positions = [update.dest.index for update in updates]
    tensors: list[Value] = list(op.shared_outs)
    build.inline(body, tensors)
    for at, update in zip(positions, updates, strict=True):
        box = {name: getattr(update, name) for name in ("source", "offsets", "sizes", "strides")}
        tensors[at] = build.insert(tensor.InsertSlice.build(dest=tensors[at], **box)).result
    build.erase(end)
    return tensors


@canonical
def make_bounds_static(op: scf.Forall, build: Builder) -> Outcome:
    """The constant bounds and the positive constant steps of an `scf.forall` become static.

    Before: scf.forall (%i) in (%c8) { ... }
    After:  scf.forall (%i) in (8) { ... }
    """
    ranges = {name: with_constants(getattr(op, name)) for name in _RANGES}
    ranges["steps"] = with_constants(op.steps, 1)
    if all(entries == getattr(op, name) for name, entries in ranges.items()):
        return None
    return take_over(build, op, variant(op, **ranges), range(len(op.results)))


@canonical
def drop_unused_shared(op: scf.Forall, build: Builder) -> Outcome:
    """An `scf.forall` drops a shared tensor that it never updates, or whose result is unused.

    Before: %r = scf.forall ... shared_outs(%s = %t) { use(%s) }; use(%r)
    After:  scf.forall ... { use(%t) }; use(%t)
    """
    if not op.results or not _is_known(op):
        return None
    updates = [u for u in op.in_parallel.updates if isinstance(u, ParallelUpdate)]
    updated = {update.destination for update in updates}
    args, inits = op.iter_args, op.shared_outs
    kept = [at for at, arg in enumerate(args) if arg in updated and op.results[at].users]
    if len(kept) == len(args):
        return None
    if obstacle := numbering_at_risk(op, len(op.results)):
        return obstacle
    staying = set(picked(args, kept))
    for update in updates:
        if update.destination not in staying:
            build.erase(update)
    for arg, init, result in zip(args, inits, op.results, strict=True):
        if arg not in staying:
            forward(build, [(arg, init), (result, init)])
    keep_args(op.body.entry, kept, start=op.rank)
    return take_over(build, op, variant(op, shared_outs=picked(inits, kept)), kept)


@canonical
def measure_before_updates(op: scf.Forall, build: Builder) -> Outcome:
    """The size of a result of an `scf.forall` is read from its initial tensor.

    Before: tensor.dim(scf.forall ... shared_outs(%s = %t) { ... }, 0)
    After:  tensor.dim(%t, 0)
    """
    queries = [
        (user, init)
        for result, init in zip(op.results, op.shared_outs, strict=True)
        for user in result.users
        if isinstance(user, DimQuery)
    ]
    for query, init in queries:
        build.set_operand(query, 0, init)
    return bool(queries)
