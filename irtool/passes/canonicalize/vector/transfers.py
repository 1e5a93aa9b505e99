"""Transfers that stay in bounds, and reads and writes of a tensor that cancel."""

from __future__ import annotations

from irtool.dialects import vector
from irtool.dialects.vector.rules import UNIT, Extent, extents, vector_of
from irtool.ir.core import Value
from irtool.ir.traits import constant_int
from irtool.ir.types import TensorType
from irtool.passes.canonicalize.vector.masks import uniform_bit
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import only_user, variant

_MAX_WRITES_PASSED = 64


def _reach(op: vector.Transfer) -> list[Extent]:
    """How far `op` goes along each dimension of its base."""
    along = dict(zip(op.dims, extents(op.vector_type), strict=False))
    return [along.get(dim, UNIT) for dim in range(op.base.type.rank)]


@canonical
def drop_needless_guards(op: vector.Transfer, build: Builder) -> Outcome:
    """A transfer is marked `in_bounds` where constant indices and static sizes show that it is.

    It also drops a mask that is all true.

    Before: transfer_read %m[%c0], %pad : memref<8xf32>, vector<4xf32>
    After:  transfer_read %m[%c0], %pad {in_bounds = [true]}
    """

    def fits(dim: int) -> bool:
        start, end, reach = constant_int(op.indices[dim]), op.base.type.shape[dim], _reach(op)[dim]
        return start is not None and not reach.is_scalable and 0 <= start <= (end or 0) - reach.size

    pairs = list(zip(op.dims, op.in_bounds, strict=True))
    flags = [flag or (dim is not None and op.keeps_elements and fits(dim)) for dim, flag in pairs]
    if all(flag for dim, flag in zip(op.dims, flags, strict=True) if dim is not None):
        flags = [True] * len(flags)
    mask = None if uniform_bit(op.mask) else op.mask
    if mask is op.mask and flags == list(op.in_bounds):
        return None
    return variant(op, mask=mask, in_bounds=flags)


def _same_box(a: vector.Transfer, b: vector.Transfer) -> bool:
    return (a.indices, a.dims, a.vector_type) == (b.indices, b.dims, b.vector_type)


def _are_apart(a: vector.Transfer, b: vector.Transfer) -> bool:
    def ends_before(start: Value, reach: Extent, other: Value) -> bool:
        low, high = constant_int(start), constant_int(other)
        return (
            low is not None
            and high is not None
            and not reach.is_scalable
            and low + reach.size <= high
        )

    sides = zip(a.indices, _reach(a), b.indices, _reach(b), strict=True)
    return (a.keeps_elements and b.keeps_elements) and any(
        ends_before(i, m, j) or ends_before(j, n, i) for i, m, j, n in sides
    )


def _writes_before(op: vector.Transfer) -> list[vector.TransferWrite]:
    """The writes that made the tensor of `op`, last first, up to one that may touch its box."""
    writes: list[vector.TransferWrite] = []
    write = op.base.producer
    while isinstance(write, vector.TransferWrite) and len(writes) < _MAX_WRITES_PASSED:
        writes.append(write)
        write = write.base.producer if _are_apart(op, write) else None
    return writes


@canonical
def forward_written_vector(op: vector.TransferRead, build: Builder) -> Outcome:
    """A read of the part of a tensor that was just written gives the written vector.

    It is broadcast and transposed if the two maps differ. Neither op may have a mask, and one of
    them must be in bounds. Writes to other parts may come in between.

    Before: transfer_read (transfer_write %v, %t[%i] {in_bounds = [true]})[%i]
    After:  %v
    """
    if not (writes := _writes_before(op)):
        return None
    write = writes[-1]
    if write.indices != op.indices or _reach(write) != _reach(op):
        return None
    if op.mask or write.mask or not (all(write.in_bounds) or all(op.in_bounds)):
        return Declined("some of what it reads may be padding, or may not have been written", write)
    if _same_box(op, write):
        return write.value
    if len(op.dims) != op.vector_type.rank or not (op.keeps_elements and write.keeps_elements):
        return None
    if not set(write.dims) <= set(op.dims):
        return None
    # The axes that the write lacks come first, and then all go to their places.
    axes = [axis for axis, dim in enumerate(op.dims) if dim not in write.dims]
    axes += [op.dims.index(dim) for dim in write.dims]
    dims, value = extents(op.result.type), write.value
    type = vector_of([dims[axis] for axis in axes], op.result.type.element)
    value = build.insert(vector.Broadcast.build(source=value, result=type)).result
    order = [axes.index(axis) for axis in range(len(axes))]
    return vector.Transpose.build(source=value, permutation=order, result=op.result.type)


@canonical
def drop_write_of_read(op: vector.TransferWrite, build: Builder) -> Outcome:
    """Writing back to a tensor what was read from the same place is removed.

    A read and a write that copy a whole tensor into another of the same type give the first tensor.

    Before: transfer_write (transfer_read %t[%i]), %t[%i]
    After:  %t
    """
    read = op.value.producer
    if not isinstance(read, vector.TransferRead) or not isinstance(op.base.type, TensorType):
        return None
    if read.base is op.base and _same_box(read, op) and read.mask in (None, op.mask):
        return op.base
    is_copy = read.base.type is op.base.type and read.dims == op.dims
    return read.base if is_copy and read.moves_all_of_base and op.moves_all_of_base else None


@canonical
def skip_overwritten_write(op: vector.TransferWrite, build: Builder) -> Outcome:
    """A write to a tensor skips an earlier write to the same place.

    The later one must have no mask, or the same mask. Writes to other parts may come in between, if
    nothing else uses their results.

    Before: transfer_write %b, (transfer_write %a, %t[%i])[%i]
    After:  transfer_write %b, %t[%i]
    """
    if not (writes := _writes_before(op)):
        return None
    *between, earlier = writes
    if not _same_box(op, earlier) or op.mask not in (None, earlier.mask):
        return None
    if not all(only_user(write.results[0]) for write in between):
        return None
    build.set_operand([op, *between][-1], 1, earlier.base)
    return True
