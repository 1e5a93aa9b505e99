"""Constants, and the ops that are elementwise but for their shapes."""

from __future__ import annotations

from typing import NoReturn

import numpy as np

import irtool.interp.bodies  # noqa: F401 (an elementwise select must find its scalar body)
from irtool.dialects.stablehlo.broadcasting import Broadcasting
from irtool.dialects.stablehlo.comparisons import TakesScalars
from irtool.dialects.stablehlo.constants import Constant
from irtool.dialects.stablehlo.conversions import BitcastConvert
from irtool.dialects.stablehlo.quantization import Quantization
from irtool.interp.arrays.bits import regrouped
from irtool.interp.dialects.arith import run_constant
from irtool.interp.dialects.stablehlo.shapes import placed
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_shape
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Block, Operation, Region
from irtool.ir.types import bit_width, element_of
from irtool.rewrite.decomposition import returning


@semantics(Quantization)
def _refuse_quantized(m: Machine, op: Operation) -> NoReturn:
    raise Unsupported("cannot run, because the interpreter has no quantized types")


@semantics(Constant, lanewise=True)
def _constant(m: Machine, op: Constant) -> Data:
    if op.is_quantized:
        _refuse_quantized(m, op)
    return run_constant(m, op)


@semantics(Broadcasting)
def _broadcast(m: Machine, op: Broadcasting) -> list[Data]:
    rank = max(len(data.shape) for data in m.all(op.operands))
    operands = [_aligned(op, data, rank) for data in m.all(op.operands)]
    try:
        shape = np.broadcast_shapes(*[data.shape for data in operands])
    except ValueError:
        shapes = " and ".join(str(list(data.shape)) for data in m.all(op.operands))
        raise Undefined(f"cannot broadcast {shapes} to one shape") from None
    for data in m.all(op.operands) if isinstance(op, TakesScalars) else ():
        require_shape(data.shape or shape, shape, "each operand")
    region = m.program.once(_on_equal_shapes, op)
    return m.run_for(op, region, [data.broadcast(shape) for data in operands])


def _aligned(op: Broadcasting, data: Data, rank: int) -> Data:
    dims = op.dimensions_for(len(data.shape), rank)
    if len(set(dims) & set(range(rank))) != len(data.shape) or len(dims) != len(data.shape):
        raise Undefined(f"cannot put the dimensions of {list(data.shape)} at {list(dims)}")
    return placed(data, dims, rank)


def _on_equal_shapes(op: Broadcasting) -> Region:
    block = Block(op.result.type.with_element(element_of(type)) for type in op.operand_types)
    return returning(block, block.insert(op.on_equal_shapes(block.args)).results)


@semantics(BitcastConvert)
def _bitcast(m: Machine, op: BitcastConvert) -> Data:
    data, source, target = m[op.operand], op.operand.type.element, op.result.type.element
    dtype_of(source), dtype_of(target)
    shape, (before, after) = data.shape, map(bit_width, (source, target))
    if before > after:
        shape = (*shape, before // after)
    elif before < after:
        require_shape(shape[-1:], [after // before], "the last dimension of its operand")
        shape = shape[:-1]
    require_fit(shape, op.result.type)
    return regrouped(m, data, source, shape, target)
