"""Tensor descriptors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irtool.dialects import tt
from irtool.dialects.scalar_ops import signless
from irtool.interp.dialects.tt.atomics import read_modify_write
from irtool.interp.dialects.tt.memory import padding, pointee
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.pointers import StridedTensor, gather, scatter
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, dtype_of, is_unsigned
from irtool.ir.core import Operation, Value
from irtool.ir.types import Type


class Block(NamedTuple):
    """Some elements of a tensor."""

    pointers: Data
    inside: Array
    padding: str | None

    @classmethod
    def of(
        cls, m: Machine, descriptor: Value, starts: Sequence[Array], shape: Sequence[int]
    ) -> Block:
        """The block at `starts`, in any `shape` of its size. For a gather, rows are an array."""
        tensor = described(m, descriptor)
        if len(starts) != len(tensor.block):
            raise Undefined(f"needs {len(tensor.block)} indices, but has {len(starts)}")
        pairs = zip(starts, tensor.block, strict=True)
        indices = [start if np.ndim(start) else start + np.arange(size) for start, size in pairs]
        pointers, inside = tensor.lanes(m, indices, range(len(indices)))
        if inside.size != np.prod(shape):
            raise Undefined("moves a tile that has another size than the block of its descriptor")
        return cls(pointers.reshaped(shape), inside.reshape(shape), tensor.padding)

    def read(self, m: Machine, element: Type) -> Data:
        return gather(
            m, self.pointers, self.inside, padding(self.padding, self.inside.shape, element)
        )

    def write(self, m: Machine, values: Data) -> None:
        scatter(m, self.pointers, self.inside, values)

    def reduce(self, m: Machine, kind: str, element: Type, values: Data) -> None:
        """`element` has the sign that the descriptor's type gives it."""
        kind = f"u{kind}" if kind in ("min", "max") and is_unsigned(element) else kind
        with m.tasks.atomically(acquires=False, releases=False):
            read_modify_write(m, kind, signless(element), self.pointers, self.inside, values)


def tensor_maps(m: Machine) -> dict[int, StridedTensor]:
    """The descriptors that the kernel has written to memory, by address."""
    return m.kept(tensor_maps, dict)


def described(m: Machine, descriptor: Value) -> StridedTensor:
    """What a descriptor, or a pointer to a tensor map, describes."""
    if isinstance(found := m[descriptor], StridedTensor):
        return found
    if (tensor := tensor_maps(m).get(m.number(descriptor, "its descriptor"))) is None:
        raise Unsupported("needs a tensor map that the host has filled, in a format of the GPU's")
    return tensor


@semantics(tt.MakeTensorDescriptor)
def _describe(m: Machine, op: tt.MakeTensorDescriptor) -> StridedTensor:
    type = op.result.type
    if not isinstance(type, tt.TensorDesc) or type.block.rank != len(op.shape):
        raise Unsupported(f"cannot make a {type} of rank {len(op.shape)}")
    size = dtype_of(type.block.element).itemsize
    strides = [stride * size for stride in m.numbers(op.strides)]
    block = tt.shape_of(type.block)
    return StridedTensor(m[op.base], m.numbers(op.shape), strides, block, op.padding or "zero")


@semantics(tt.TensorMapCreate)
def _create_map(m: Machine, op: tt.TensorMapCreate) -> None:
    shape, block, strides = (
        m.numbers(each)[::-1] for each in (op.shape, op.block_shape, op.strides)
    )
    strides = [*strides[len(strides) + 1 - len(shape) :], dtype_of(pointee(op.base)).itemsize]
    is_plain = not op.interleave_layout and set(m.numbers(op.element_strides)) <= {1}
    if not (is_plain and len(shape) == len(block) == len(strides)):
        raise Unsupported("describes a tensor that is not plainly strided")
    tensor = StridedTensor(m[op.base], shape, strides, block, "nan" if op.fill_mode else "zero")
    tensor_maps(m)[m.number(op.storage, "its storage")] = tensor


@semantics(tt.TensorMapFence)
def _fence(m: Machine, op: Operation) -> None:
    """A tensor map is visible at once."""


@semantics(tt.ReinterpretTensorDescriptor)
def _reinterpret(m: Machine, op: tt.ReinterpretTensorDescriptor) -> StridedTensor:
    return described(m, op.source)


def _block(m: Machine, op: tt.DescriptorAccess, tile: Value) -> Block:
    starts: list[Array]
    if isinstance(op, tt.DescriptorGather | tt.DescriptorScatter):
        starts = [np.ravel(m[op.rows].defined("a row")), m.number(op.column)]
    else:
        starts = m.numbers(each for each in op.operands[1:] if each is not tile)
    return Block.of(m, op.desc, starts, tt.shape_of(tile.type))


@semantics(tt.DescriptorLoad, tt.DescriptorGather)
def _load(m: Machine, op: tt.DescriptorLoad | tt.DescriptorGather) -> Data:
    return _block(m, op, op.result).read(m, op.result.type.element)


@semantics(tt.DescriptorScatter)
def _scatter(m: Machine, op: tt.DescriptorScatter) -> None:
    _block(m, op, op.source).write(m, m[op.source])


@semantics(tt.DescriptorStore, tt.DescriptorReduce)
def _store(m: Machine, op: tt.DescriptorStore | tt.DescriptorReduce) -> None:
    block, kind = (
        _block(m, op, op.source),
        op.reduce_kind if isinstance(op, tt.DescriptorStore) else op.kind,
    )
    if kind is None or kind == "none":
        block.write(m, m[op.source])
    else:
        tile = op.desc.type.block if isinstance(op.desc.type, tt.TensorDesc) else op.source.type
        block.reduce(m, kind, tile.element, m[op.source])
