"""Copies the body of a loop: for its first iteration, or for several at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects import affine, arith, scf
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.algebra import signed_max
from irtool.ir.attributes import AffineMapAttr, IntegerAttr
from irtool.ir.core import Block, Operation, OpT, Value
from irtool.ir.effects import leaves_stack_memory
from irtool.ir.interfaces import CountingLoop
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, bit_width
from irtool.rewrite import Builder, Declined
from irtool.rewrite.regions import order_at_risk
from irtool.transforms.index import apply, compute

_MOST_OPS = 100_000


def continuation(loop: OpT, build: Builder) -> OpT:
    """Insert a copy of `loop` that goes on from its results. The caller sets the bounds of both."""
    rest = build.after(loop).clone(loop)
    for old, new in zip(loop.results, rest.results, strict=True):
        build.replace_uses(old, new)
    build.set_operands(
        rest, [*loop.operands[: len(loop.operands) - len(loop.results)], *loop.results]
    )
    return rest


def peel_first(loop: Operation, build: Builder) -> Operation | Declined:
    """Return a new loop before `loop`, which takes over its first iteration."""
    if not isinstance(loop, scf.For) or loop.unsigned:
        return Declined("it is not an 'scf.for' over a signed counter", loop)
    lower, upper, step = loop.operands[:3]
    first = build.clone(loop)
    before = build.before(first)
    length = _value(before, arith.MinUI, step, _distance(lower, upper, before))
    end = _value(before, arith.AddI, lower, length)
    build.set_operand(first, 1, end)
    build.set_operands(loop, [end, upper, step, *first.results])
    return first


def unroll(loop: Operation, factor: int, build: Builder) -> Declined | None:
    """Let each iteration do `factor` of the old ones. A second loop runs those that are left."""
    if not isinstance(loop, scf.For | affine.For):
        return Declined("it is neither an 'scf.for' nor an 'affine.for'", loop)
    if isinstance(loop, scf.For) and loop.unsigned:
        return Declined("its counter is unsigned", loop)
    counters = _counters(loop)
    trips = None if counters is None else _length(counters)
    factor = factor if trips is None else min(factor, trips)
    if factor * len(loop.walk()) > _MOST_OPS:
        return Declined(f"it would grow to more than {_MOST_OPS} ops", loop)
    build = build.on_behalf_of(loop)
    if counters is not None and factor == trips and _can_dissolve(loop):
        carried = loop.initial_values
        for number in counters:
            counter = build.constant(number, loop.induction_vars[0].type)
            carried = _iteration(loop.body.entry, [counter, *carried], build)
        build.replace(loop, carried)
        return None
    if factor < 2:
        return None
    step = loop.step if isinstance(loop, affine.For) else constant_int(loop.step)
    if step is None or not 0 < step * factor <= signed_max(bit_width(loop.induction_vars[0].type)):
        return Declined("its step is not a positive constant, or would overflow", loop)
    end = None if counters is None else counters.start + _length(counters) // factor * factor * step
    has_rest = trips is None or trips % factor != 0
    if isinstance(loop, scf.For):
        _widen_scf(loop, step * factor, end, has_rest, build)
    elif declined := _widen_affine(loop, step * factor, end, has_rest, build):
        return declined

    def shifted(counter: Value, copy: int, inside: Builder) -> Value:
        if isinstance(loop, affine.For):
            return arith.index_value(inside, apply(inside, Dim(0) + copy * step, [counter]))
        return _value(inside, arith.AddI, counter, inside.constant(copy * step, counter.type))

    _repeat_body(loop.body.entry, factor, shifted, build)
    return None


def _length(counters: range) -> int:
    return max(0, -((counters.start - counters.stop) // counters.step))  # `len` can overflow.


def _can_dissolve(loop: scf.For | affine.For) -> bool:
    block = loop.body.entry
    return not order_at_risk(loop, block) and not leaves_stack_memory(loop)


def _counters(loop: CountingLoop) -> range | None:
    """The values of the counter, if the bounds are constants."""
    if isinstance(loop, affine.For):
        lower = _constant_bound(loop.lower_map, loop.lower_inputs, max)
        upper = _constant_bound(loop.upper_map, loop.upper_inputs, min)
        step: int | None = loop.step
    else:
        lower, upper, step = map(constant_int, loop.operands[:3])
    if lower is None or upper is None or step is None or step <= 0:
        return None
    return range(lower, upper, step)


def _constant_bound(
    map: AffineMap, inputs: Sequence[Value], pick: Callable[[list[int]], int]
) -> int | None:
    leaves = [Constant(n) for value in inputs if (n := constant_int(value)) is not None]
    if len(leaves) < len(inputs):
        return None
    results = [each.substitute(leaves[: map.dims], leaves[map.dims :]) for each in map.results]
    numbers = [each.value for each in results if isinstance(each, Constant)]
    return pick(numbers) if len(numbers) == len(results) else None


def _widen_scf(loop: scf.For, step: int, end: int | None, has_rest: bool, build: Builder) -> None:
    lower, upper, type = loop.lower_bound, loop.upper_bound, loop.step.type
    stride = build.constant(step, type)
    if has_rest:
        if end is None:
            distance = _distance(lower, upper, build)
            spare = _value(build, arith.RemUI, distance, stride)
            upper = _value(build, arith.AddI, lower, _value(build, arith.SubI, distance, spare))
        else:
            upper = build.constant(end, type)
        build.set_operand(continuation(loop, build), 0, upper)
    build.set_operands(loop, [lower, upper, stride, *loop.inits])


def _widen_affine(
    loop: affine.For, step: int, end: int | None, has_rest: bool, build: Builder
) -> Declined | None:
    if end is None:
        return Declined("its bounds are not constants", loop)
    if has_rest:
        for each, bound in ((continuation(loop, build), "lower"), (loop, "upper")):
            assert isinstance(each, affine.For)
            field = each.lower_map if bound == "lower" else each.upper_map
            constant = AffineMap(field.dims, field.symbols, [Constant(end)])
            each.set_attr(f"{bound}BoundMap", AffineMapAttr(constant))
    loop.set_attr("step", IntegerAttr(step, INDEX))
    build.modified(loop)
    return None


def _repeat_body(
    block: Block, count: int, shifted: Callable[[Value, int, Builder], Value], build: Builder
) -> None:
    *ops, end = block
    inside, yielded = build.before(end), end.operands
    carried: Sequence[Value] = yielded
    for copy in range(1, count):
        counter = shifted(block.args[0], copy, inside)
        carried = _copied(
            ops, yielded, dict(zip(block.args, [counter, *carried], strict=True)), inside
        )
    build.set_operands(end, carried)


def _iteration(block: Block, args: Sequence[Value], build: Builder) -> Sequence[Value]:
    *ops, end = block
    return _copied(ops, end.operands, dict(zip(block.args, args, strict=True)), build)


def _copied(
    ops: Sequence[Operation], yielded: Sequence[Value], values: dict[Value, Value], build: Builder
) -> Sequence[Value]:
    for op in ops:
        build.clone(op, values)
    return [values.get(value, value) for value in yielded]


def _distance(lower: Value, upper: Value, build: Builder) -> Value:
    """How far a loop counts. As an unsigned number, this is exact."""
    return _value(build, arith.SubI, _value(build, arith.MaxSI, lower, upper), lower)


def _value(build: Builder, kind: type[Operation], lhs: Value, rhs: Value) -> Value:
    return arith.index_value(build, compute(build, kind, lhs, rhs))
