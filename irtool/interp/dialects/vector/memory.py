"""Ops that move vectors to and from memrefs and tensors."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.dialects import vector
from irtool.dialects.vector.memory import Packed, Scattered
from irtool.interp.dialects.vector.masks import outer_mask
from irtool.interp.dialects.vector.values import reserved
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data, require_inside
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array, signed
from irtool.interp.values.vector_memory import VectorBuffer
from irtool.ir.types import VectorType, bit_width

Base = Buffer | Data


def _read(base: Base, indices: Sequence[Array], active: Array, default: Data) -> Data:
    """The elements at `indices` where `active` is set, and those of `default` elsewhere."""
    if not active.any():
        return default
    at = [np.broadcast_to(index, active.shape)[active] for index in indices]
    if isinstance(base, Buffer):
        return default.updated(active, base.load(at))
    require_inside(at, base.shape)
    return default.updated(active, base[tuple(at)])


def _write(base: Base, indices: Sequence[Array], active: Array, value: Data) -> Base:
    if not active.any():
        return base
    at, part = [np.broadcast_to(index, active.shape)[active] for index in indices], value[active]
    if not at:
        part = part[-1]
    if isinstance(base, Buffer):
        base.store(at, part)
        return base
    require_inside(at, base.shape)
    return base.updated(tuple(at), part)


def _written(m: Machine, base: Base, *place: Array) -> list[Base]:
    """Write, and give the results of the op."""
    if isinstance(base, Data):
        m.reserve(base.shape, base.array.dtype)
    result = _write(base, *place)
    return [result] if isinstance(result, Data) else []


def _transferred(m: Machine, op: vector.Transfer) -> tuple[list[Array], Array]:
    """For each element of the base in the vector, its indices and whether it is moved."""
    if not op.keeps_elements:
        raise Unsupported(
            "cannot run, because its vector and its base have different element types"
        )
    dims, sizes = op.dims, m[op.base].shape
    shape = reserved(m, op.vector_type)[: len(dims)]
    indices: list[Array] = list(m.numbers(op.indices))
    active = np.ones(shape, bool)
    for dim, steps, is_inside in zip(
        dims, np.indices(shape, sparse=True), op.in_bounds, strict=True
    ):
        if dim is not None:
            if not is_inside:
                active &= steps < max(min(sizes[dim] - indices[dim], steps.size), 0)
            indices[dim] = indices[dim] + steps
    axes = op.mask_axes
    spread = [size if axis in axes else 1 for axis, size in enumerate(shape)]
    for mask in (outer_mask(m, op), m[op.mask].defined("its mask") if op.mask else None):
        if mask is not None:
            active &= (np.transpose(mask, np.argsort(axes)) if axes else mask).reshape(spread)
    return indices, active


@semantics(vector.TransferRead)
def _transfer_read(m: Machine, op: vector.TransferRead) -> Data:
    indices, active = _transferred(m, op)
    return _read(m[op.base], indices, active, m[op.padding].broadcast(static_shape(op.result.type)))


@semantics(vector.TransferWrite)
def _transfer_write(m: Machine, op: vector.TransferWrite) -> list[Base]:
    return _written(m, m[op.base], *_transferred(m, op), m[op.value])


def _scattered(m: Machine, op: Scattered, indices: list[Array]) -> list[Array]:
    sizes = m[op.base].shape
    carry = signed(m[op.offsets].array, bit_width(op.offsets.type.element)).astype(np.int64)
    for dim in reversed(range(len(indices))):
        indices[dim] = indices[dim] + carry
        if dim:
            carry, indices[dim] = np.divmod(indices[dim], max(sizes[dim], 1))
    return indices


@semantics(vector.LaneAccess, vector.Gather)
def _access(m: Machine, op: vector.LaneAccess) -> Data | list[Base]:
    base, shape = m[op.base], reserved(m, op.vector_type)
    indices: list[Array] = list(m.numbers(op.indices))
    mask, value = op.field_value("mask"), op.field_value("value")
    if isinstance(base, VectorBuffer):
        if value is None:
            return base.load(indices)
        base.store(indices, m[value])
        return []
    active = np.ones(shape, bool) if mask is None else m[mask].defined("its mask")
    if isinstance(op, vector.Maskable) and (outer := outer_mask(m, op)) is not None:
        active = active & outer
    if isinstance(op, Scattered):
        m[op.offsets][active].defined("an offset")
        indices = _scattered(m, op, indices)
    else:
        steps = (
            [np.cumsum(active).reshape(shape) - 1]
            if isinstance(op, Packed)
            else np.indices(shape, sparse=True)
        )
        extra = len(steps) - len(indices)
        if any(np.any((step > 0) & active) for step in steps[: max(extra, 0)]):
            raise Undefined("is out of bounds: its vector has more dimensions than its memref")
        for dim in range(1, min(len(steps), len(indices)) + 1):
            indices[-dim] = indices[-dim] + steps[-dim]
    if value is not None:
        return _written(m, base, indices, active, m[value])
    default = op.field_value("pass_thru")
    return _read(base, indices, active, m[default] if default else Data.blank(shape, base.dtype))


@semantics(vector.TypeCast)
def _type_cast(m: Machine, op: vector.TypeCast) -> Buffer:
    source, type = m[op.source], op.result.type
    for element in (op.source.type.element, type.element):
        if isinstance(element, VectorType):
            row = prod(static_shape(element)[-1:])
            if row.bit_count() != 1 or bit_width(element.element) != 8 * source.dtype.itemsize:
                raise Unsupported(f"needs the bytes of a {element}, which LLVM pads or packs")
    view = Buffer(source.allocation, source.dtype, static_shape(type), base=source.first_byte)
    view.is_view = True
    is_of_vectors = isinstance(type.element, VectorType)
    return VectorBuffer(view, static_shape(type.element)) if is_of_vectors else view
