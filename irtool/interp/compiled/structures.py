"""The loops, branches and accesses to memrefs that several dialects share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from irtool.interp.compiled.frame import Frame
from irtool.interp.compiled.scalars import QUIET_BIT, is_plain
from irtool.interp.compiled.source import UNUSUAL, Source
from irtool.interp.control import least_steps, trips_of
from irtool.interp.values.memory import Buffer, reach
from irtool.ir.core import Operation, Region, Value
from irtool.ir.traits import AllocationScope, NoEffect
from irtool.ir.types import F32, DialectType, MemRefType, ShapedType, Type

_CLOSED = (None,) * 4


@contextmanager
def unless_unusual(source: Source, op: Operation, lines: Sequence[str]) -> Iterator[None]:
    """What is written within runs if `lines` do not raise. Else the machine runs `op`."""
    source.add("try:", *[f" {line}" for line in lines])
    with source.under("except Exception:"):
        source.leave_to_machine(op)
    with source.under("else:"):
        yield


def yield_into(source: Source, region: Region, targets: Sequence[Value]) -> None:
    if not region.blocks:
        return
    height = source.fresh()
    is_scope = isinstance(region.parent, AllocationScope) and any(map(_may_allocate, region.walk()))
    if is_scope:
        source.add(f"{height} = m.stack_height")
    source.block(region.entry)
    source.assign(targets, source.all(region.entry.terminator.operands))
    if is_scope:
        source.add(f"frame.unwind({height})")


def _may_allocate(op: Operation) -> bool:
    is_memory = (isinstance(type, ShapedType | DialectType) for type in op.result_types)
    return not isinstance(op, NoEffect) and any(is_memory)


def counting_loop(
    source: Source, op: Operation, bounds: Sequence[Value], inits: Sequence[Value], lines: list[str]
) -> bool:
    """`lines` set `trips` to the range of the counter."""
    with unless_unusual(source, op, [*lines, "count = len(trips)"]):
        source.watch(op, bounds)
        least = f"count * {least_steps(op)}"
        source.add(f"if {least} > fuel: fuel = frame.refuel(fuel, {source.refer(op)}, {least})")
        source.assign(op.regions[0].entry.args[1:], source.all(inits))
        _trips(source, op, "trips")
    return True


def counting_loop_alone(source: Source, op: Operation) -> None:
    source.take(op.regions[0].entry.args[1:], "args")
    source.add(f"count = {source.refer(trips_of)}(start)")
    _trips(source, op, "start")


def _trips(source: Source, op: Operation, trips: str) -> None:
    counter, *carried = op.regions[0].entry.args
    source.add(f"if observer and count > 1: observer.repeats({source.refer(op)})")
    with source.under(f"for {source.name(counter)} in {trips}:"):
        yield_into(source, op.regions[0], carried)
    source.assign(op.results, source.all(carried))


def two_ways(source: Source, op: Operation) -> None:
    """Run the first region if `taken`, and else the second."""
    for head, region in zip(("if taken:", "else:"), op.regions, strict=True):
        with source.under(head):
            yield_into(source, region, op.results)


def read(type: Type, view: Sequence[str], result: str) -> list[str]:
    """The element `at` of a `Window` whose fields are in the variables `view`."""
    numbers, marks, words = view
    lines = [f"if {marks}[at]: {UNUSUAL}", f"{result} = {numbers}[at]"]
    if type is F32:
        lines.append(f"if {result} != {result} and not {words}[at] & {QUIET_BIT}: {UNUSUAL}")
    return lines


def write(view: Sequence[str], value: str) -> list[str]:
    # A view of bools would take any object, even an undefined value.
    return [f"{view[0]}[at] = +{value}", f"{view[1]}[at] = 0"]


def element_access(
    source: Source, memref: Value, indices: Sequence[str], name: str, *, writes: bool
) -> list[str] | None:
    """Load the element at `indices` into `name`, or store `name` there."""
    type = memref.type
    if not isinstance(type, MemRefType) or not is_plain(type.element):
        return None
    numbers, marks, words, offset = source.window_on(memref), *(source.fresh() for _ in range(3))
    sizes, strides = ([source.fresh() for _ in indices] for _ in range(2))
    fields = ", ".join([numbers, marks, words, offset, *sizes, *strides])
    source.reopen = [f"{fields} = {source.refer(_open)}(frame, {source.name(memref)})"]
    inside = " and ".join(f"0 <= {i} < {size}" for i, size in zip(indices, sizes, strict=True))
    terms = [f"{i} * {stride}" for i, stride in zip(indices, strides, strict=True)]
    lines = [f"if not ({inside or True}): {UNUSUAL}", f"at = {' + '.join([offset, *terms])}"]
    view = numbers, marks, words
    return lines + (write(view, name) if writes else read(type.element, view, name))


def _open(frame: Frame, buffer: Buffer) -> tuple[Any, ...]:
    window = None if buffer.width else frame.window(buffer.allocation, buffer.dtype, buffer.base)
    # Python would count a negative position from the end.
    is_usable = window and reach(buffer.shape, buffer.strides, buffer.offset)[0] >= 0
    head = (*window, int(buffer.offset)) if window and is_usable else _CLOSED
    return *head, *map(int, buffer.shape), *map(int, buffer.strides)
