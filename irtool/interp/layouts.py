"""Memrefs that have the layout which their type states."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data, require_fit
from irtool.interp.values.memory import Buffer, Owner, reach, row_major
from irtool.interp.values.vector_memory import VectorBuffer, as_numbers
from irtool.ir.types import MemRefType, ShapedType, Type, VectorType


def allocate_as(
    m: Machine,
    type: ShapedType,
    shape: Sequence[int],
    owner: Owner,
    symbols: Iterable[int] = (),
    gap: int = 0,
) -> Buffer:
    """New memory. A dynamic offset or stride comes from `symbols`, or else leaves a `gap`."""
    layout = type.strides_and_offset() if isinstance(type, MemRefType) and type.layout else None
    if layout is None:
        return _allocate(m, shape, type.element, owner, None, 0)
    given = iter(symbols)
    offset = next(given, gap) if layout[1] is None else layout[1]
    strides = [next(given, None) if stride is None else stride for stride in layout[0]]
    for axis in reversed(range(len(shape))):
        if strides[axis] is None:
            low, high = reach([size or 1 for size in shape], [each or 0 for each in strides], 0)
            strides[axis] = high - low + 1 + gap
    return _allocate(m, shape, type.element, owner, [each or 0 for each in strides], offset)


def _allocate(
    m: Machine,
    shape: Sequence[int],
    element: Type,
    owner: Owner,
    strides: Sequence[int] | None,
    offset: int,
) -> Buffer:
    if not isinstance(element, VectorType):
        return m.allocate(shape, element, owner, strides, offset)
    lanes, steps = static_shape(element), row_major(shape) if strides is None else strides
    count = prod(lanes)
    spread = [*(step * count for step in steps), 1]
    numbers = m.allocate([*shape, count], element.element, owner, spread, offset * count)
    return VectorBuffer(numbers.view(shape, steps, offset, is_view=False), lanes)


def holding(m: Machine, type: ShapedType, data: Data, owner: Owner, gap: int = 0) -> Buffer:
    """New memory with these contents."""
    require_fit(data.shape, as_numbers(type), "the contents")
    shape = data.shape[: type.rank] if isinstance(type, MemRefType) else data.shape
    buffer = allocate_as(m, type, shape, owner, gap=gap)
    buffer.write(data)
    return buffer


def conformed(buffer: Buffer, type: Type) -> Buffer:
    """Check `buffer` against `type`. It takes from the type any stride that no access uses."""
    require_fit(buffer.shape, type)
    layout = type.strides_and_offset() if isinstance(type, MemRefType) else None
    if layout is None:
        return buffer
    is_empty = 0 in buffer.shape
    strides = []
    for axis, (size, found, wanted) in enumerate(
        zip(buffer.shape, buffer.strides, layout[0], strict=True)
    ):
        if wanted not in (None, found) and size > 1 and not is_empty:
            raise Undefined(f"needs a stride of {wanted} in dimension {axis}, but it is {found}")
        strides.append(found if wanted is None else wanted)
    if layout[1] not in (None, buffer.offset) and not is_empty:
        raise Undefined(f"needs an offset of {layout[1]}, but it is {buffer.offset}")
    offset = buffer.offset if layout[1] is None else layout[1]
    return buffer.view(buffer.shape, strides, offset, buffer.is_view)
