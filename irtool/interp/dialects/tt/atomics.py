"""Atomic accesses. Lanes that share an address take their turns in row-major order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

import numpy as np

from irtool.dialects import tt
from irtool.interp.arrays.atomic_kinds import combine
from irtool.interp.dialects.tt.memory import active_lanes, pointee
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.pointers import gather, scatter
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data, choose
from irtool.interp.values.numerics import Array, dtype_of, is_integer, to_bits
from irtool.ir.core import Operation
from irtool.ir.types import Type, element_of

_KINDS = {
    "and": "andi",
    "or": "ori",
    "xor": "xori",
    "add": "addi",
    "exch": "assign",
    "max": "maxs",
    "min": "mins",
    "umax": "maxu",
    "umin": "minu",
}
_FLOAT_KINDS = {"fadd": "addf", "add": "addf", "max": "maxnumf", "min": "minnumf", "exch": "assign"}

Update = Callable[[Data, Array], tuple[Data, Array]]
"""From the old values and the numbers of their lanes to the new ones, and where to write those."""


def _turns(addresses: Array, active: Array) -> Iterator[Array]:
    """The numbers of the active lanes, in groups in which no address comes twice."""
    lanes = np.flatnonzero(active)
    lanes = lanes[np.argsort(addresses[lanes], kind="stable")]
    ordered = addresses[lanes]
    turns = np.arange(lanes.size) - np.searchsorted(ordered, ordered)
    return iter(
        np.split(lanes[np.argsort(turns, kind="stable")], np.cumsum(np.bincount(turns))[:-1])
    )


def _updated(m: Machine, pointers: Data, active: Array, element: Type, update: Update) -> Data:
    """Returns the old values."""
    flat = pointers.reshaped([-1])
    found = Canvas(Data.blank(flat.shape, dtype_of(element)))
    for lanes in _turns(flat.array, np.ravel(active)):
        found[lanes] = old = gather(m, flat[lanes], np.ones(lanes.shape, bool), found[lanes])
        new, writes = update(old, lanes)
        scatter(m, flat[lanes], writes, new)
    return found.finish().reshaped(pointers.shape)


def read_modify_write(
    m: Machine, kind: str, element: Type, pointers: Data, active: Array, values: Data
) -> Data:
    """An update of a `kind` that `tt.atomic_rmw` names, for use within `m.tasks.atomically`."""
    known = (_KINDS if is_integer(element) else _FLOAT_KINDS).get(kind)
    if known is None or tt.is_pointer(element):
        raise Unsupported(f"cannot apply '{kind}' to {element}")
    flat = values.reshaped([-1])

    def update(old: Data, lanes: Array) -> tuple[Data, Array]:
        return combine(m, known, element, old, flat[lanes]), np.ones(lanes.shape, bool)

    return _updated(m, pointers, active, element, update)


def _atomically(m: Machine, op: tt.Atomic) -> AbstractContextManager[None]:
    pointee(op.ptr)
    return m.tasks.atomically(
        acquires=op.ordering in ("acquire", "acq_rel"),
        releases=op.ordering in ("release", "acq_rel"),
    )


@semantics(tt.AtomicRMW)
def _modify(m: Machine, op: tt.AtomicRMW) -> Data:
    with _atomically(m, op):
        active, element = active_lanes(m, op.ptr, op.mask), element_of(op.value.type)
        return read_modify_write(m, op.kind, element, m[op.ptr], active, m[op.value])


@semantics(tt.AtomicCAS)
def _compare_and_swap(m: Machine, op: tt.AtomicCAS) -> Data:
    element = element_of(op.value.type)
    expected, values = (m[each].reshaped([-1]) for each in (op.expected, op.value))

    def update(old: Data, lanes: Array) -> tuple[Data, Array]:
        wanted = expected[lanes]
        is_open = old.mask | wanted.mask
        new = choose(is_open, Data.blank(lanes.shape, old.array.dtype), values[lanes])
        return new, is_open | (to_bits(old.array, element) == to_bits(wanted.array, element))

    with _atomically(m, op):
        return _updated(m, m[op.ptr], active_lanes(m, op.ptr, None), element, update)


@semantics(tt.AtomicLoad)
def _load(m: Machine, op: tt.AtomicLoad) -> Data:
    with _atomically(m, op):
        blank = Data.blank(m[op.ptr].shape, dtype_of(element_of(op.result.type)))
        return gather(m, m[op.ptr], active_lanes(m, op.ptr, op.mask), blank)


@semantics(tt.AtomicStore)
def _store(m: Machine, op: tt.AtomicStore) -> None:
    with _atomically(m, op):
        scatter(m, m[op.ptr], active_lanes(m, op.ptr, op.mask), m[op.value])


@semantics(tt.AtomicPoll)
def _poll(m: Machine, op: tt.AtomicPoll) -> Data:
    expected = m[op.expected]
    with _atomically(m, op):
        found = gather(m, m[op.ptr], active_lanes(m, op.ptr, None), expected)
    has_come = found.defined("what it polls") == expected.defined("what it expects")
    if op.timeout is None and not np.all(has_come):
        raise Unsupported("waits for a value that no earlier program has written")
    return Data(has_come)


@semantics(tt.GridDependencyWait, tt.GridDependencyLaunch)
def _order_kernels(m: Machine, op: Operation) -> None:
    """One kernel runs at a time."""
