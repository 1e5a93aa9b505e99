"""TMA copies. They move the same blocks as the descriptor ops of `tt`."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from irtool.dialects import tt, ttng
from irtool.interp.dialects.tt.descriptors import Block
from irtool.interp.dialects.ttg.memory import buffer_of, fill, holds, shape_and_element, tile_of
from irtool.interp.dialects.ttg.state import program_of
from irtool.interp.dialects.ttng.barriers import barrier_of
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.ir.core import Value

_Load = ttng.TmaLoad | ttng.TmaGather
_Store = ttng.TmaStore | ttng.TmaReduce | ttng.TmaScatter


@semantics(ttng.ReinterpretTensorDescriptor, ttng.TensorDescToTmaPtr)
def _cast(m: Machine, op: ttng.TensorDescToTmaPtr) -> Any:
    """A pointer stays one, since the tensor map may be written later."""
    return m[op.source]


def _block(m: Machine, op: _Load | _Store, buffer: Value) -> Block:
    """The buffer gives the shape. A tensor map may hold a smaller one, which Triton repeats."""
    shape, _ = shape_and_element(buffer)
    if isinstance(op, ttng.TmaGather | ttng.TmaScatter):
        columns = m.number(op.column) + np.arange(shape[-1])
        return Block.of(m, op.desc, [np.ravel(m[op.rows].defined("a row")), columns], shape)
    starts, type = m.numbers(op.coords), op.desc.type
    sizes = tt.shape_of(type.block) if isinstance(type, tt.TensorDesc) else shape
    sizes = [*[1] * (len(starts) - len(sizes)), *sizes]
    if len(sizes) != len(starts):
        raise Undefined(f"needs {len(sizes)} indices, but has {len(starts)}")
    indices = [start + np.arange(size) for start, size in zip(starts, sizes, strict=True)]
    return Block.of(m, op.desc, indices, shape)


@semantics(ttng.TmaLoad, ttng.TmaGather)
def _load(m: Machine, op: _Load) -> None:
    if op.multicast or op.given("offsets"):
        raise Unsupported("copies to several programs, or unfolds an image")
    if not holds(m, op.pred):
        return
    dest, block = buffer_of(m, op.dest), _block(m, op, op.dest)
    with m.tasks.asynchronously("TMA copy") as task:
        fill(dest, block.read(m, shape_and_element(op.dest)[1]))
    program_of(m).track(task)
    barrier_of(m, op.barrier).signal(bytes=-prod(dest.shape) * dest.dtype.itemsize, after=[task])


@semantics(ttng.TmaStore, ttng.TmaReduce, ttng.TmaScatter)
def _store(m: Machine, op: _Store) -> Any:
    program, block, type = program_of(m), _block(m, op, op.source), op.desc.type
    with program.start("store") as task:
        data = tile_of(m, op.source)
        if not isinstance(op, ttng.TmaReduce):
            block.write(m, data)
        elif isinstance(type, tt.TensorDesc):
            block.reduce(m, op.kind, type.block.element, data)
        else:
            raise Unsupported(f"needs values of type {type}")
    program.queue("store").commit()
    return task
