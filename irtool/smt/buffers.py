"""What ops do to memory, and when that is undefined."""

from __future__ import annotations

from irtool.ir.types import MemRefType, Type
from irtool.smt import memory
from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import FALSE, TRUE, NoProof, all_equal, all_of, equal, implies, integer
from irtool.smt.memory import HEAP, Alive, Buffer, Layout, Memref, Owner
from irtool.smt.values import Point, Scalar, Tensor, inside

BORROWED = "a tensor was made of memory"


def allocate(e: Encoder, type: Type, contents: Tensor, owner: Owner) -> Memref:
    if not isinstance(type, MemRefType):
        raise NoProof(f"the type {type} has no encoding")
    buffer = Buffer(e.proof.fresh(), type, contents.shape, owner)
    memref = memory.whole(buffer)
    e.state = e.state | {buffer: contents, Alive(buffer): Scalar(TRUE)}
    if owner == "heap":
        _count(e, 1)
    return memref


def _count(e: Encoder, allocations: int) -> None:
    e.state = e.state | {HEAP: Scalar(e.state[HEAP].term + allocations)}


def free(e: Encoder, memref: Memref) -> None:
    buffer = memref.buffer
    if memref.is_view or buffer.owner not in ("heap", "caller"):
        raise NoProof("it frees memory that it did not get from the heap as a whole")
    e.require(memory.is_alive(e.state, buffer))
    e.state = memory.freed(e.state, buffer)
    _count(e, -1)


def read(e: Encoder, memref: Memref) -> Tensor:
    e.require(memory.is_alive(e.state, memref.buffer))
    return memory.contents(e.state, memref)


def load(e: Encoder, memref: Memref, point: Point) -> Scalar:
    e.require(inside(point, memref.shape))
    return read(e, memref).at(point)


def store(e: Encoder, memref: Memref, point: Point, element: Scalar) -> None:
    _prepare_write(e, memref)
    e.require(inside(point, memref.shape))
    e.state = memory.stored(e.state, memref, point, element)


def write(e: Encoder, memref: Memref, value: Tensor) -> None:
    if memory.overlaps_itself(memref.buffer.type):
        raise NoProof(f"the elements of a {memref.buffer.type} may overlap")
    _prepare_write(e, memref)
    e.state = memory.written(e.state, memref, value)


def _prepare_write(e: Encoder, memref: Memref) -> None:
    owner, side = memref.buffer.owner, e.is_original
    if owner == "tensor" or {(BORROWED, side), ("tensor", side)} <= e.proof.promises:
        raise NoProof("it writes to memory that a tensor may live in")
    e.require(FALSE if owner == "constant" else memory.is_alive(e.state, memref.buffer))


def require_apart(e: Encoder, target: Memref, other: Memref, *, is_in_step: bool) -> None:
    """An op writes all of `target` while it reads `other`, and is encoded as if it read first.

    If it `is_in_step`, it reads each point of `other` only to write the same point of `target`.
    """
    if is_in_step and target == other:
        return
    here, there = e.proof.any_point(target.shape), e.proof.any_point(other.shape, "other")
    meet = memory.same_memory(target, here, other, there)
    meet &= inside(here, target.shape) & inside(there, other.shape)
    is_apart = implies(meet, all_equal(here, there) if is_in_step else FALSE)
    if target.buffer is not other.buffer:
        e.require(is_apart)
    elif not e.holds(is_apart):
        raise NoProof("an op may overwrite what it has yet to read")


def conformed(e: Encoder, memref: Memref, type: Type) -> Memref:
    """`memref`, which must be as `type` says. Strides that no access uses are the type's."""
    memref = memref._replace(shape=e.shape(memref.shape, type))
    if not isinstance(type, MemRefType):
        return memref
    stated = type.strides_and_offset()
    if stated is None or type.rank != len(memref.shape):
        raise NoProof(f"the layout of {type} has no encoding")
    found = [memref.layout.offset, *memref.layout.strides]
    wanted = [
        a if b is None else integer(b) for a, b in zip(found, [stated[1], *stated[0]], strict=True)
    ]
    matters = [TRUE, *[size > 1 for size in memref.shape]]
    agree = all_of(map(implies, matters, map(equal, found, wanted)))
    e.require(implies(all_of(size > 0 for size in memref.shape), agree))
    return memref._replace(layout=Layout(tuple(wanted[1:]), wanted[0]))
