"""Triton's tt dialect. Layouts say where an element lives, not what it is, so they play no part."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np

from irtool.dialects import tt
from irtool.interp.arrays.elementwise import elementwise, result_width
from irtool.interp.control import accumulating_ops, points
from irtool.interp.dialects.arith import reinterpret
from irtool.interp.dialects.func import function_named
from irtool.interp.faults import Divergent, Undefined, Unsupported
from irtool.interp.kernels import launch_of
from irtool.interp.machine import Machine
from irtool.interp.nondeterminism import finite_size
from irtool.interp.pointers import gather, scatter
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data, joined
from irtool.interp.values.numerics import (
    Array,
    as_double,
    dtype_of,
    is_integer,
    round_to,
    signed,
    wrap,
)
from irtool.ir.core import Operation, Value
from irtool.ir.types import Type, bit_width, element_of

_TF32_ROUNDINGS = 1 << 11


@semantics(tt.Call, lanewise=True)
def _call(m: Machine, op: tt.Call) -> list[Any]:
    return m.call(function_named(m, op, op.callee), m.all(op.operands))


@semantics(tt.GetProgramId)
def _program_id(m: Machine, op: tt.GetProgramId) -> Data:
    return Data(np.int32(launch_of(m).program[op.dimension]))


@semantics(tt.GetNumPrograms)
def _program_count(m: Machine, op: tt.GetNumPrograms) -> Data:
    return Data(np.int32(launch_of(m).grid[op.dimension]))


@semantics("llvm.intr.assume")
def _assume(m: Machine, op: Operation) -> None:
    if len(op.operands) != 1 or op.results:
        raise Unsupported("has a form that the interpreter does not know")
    if not np.all(m[op.operands[0]].defined("its condition")):
        raise Undefined("assumes something that is false")


def _result_shape(m: Machine, op: Operation) -> list[int]:
    type = op.results[0].type
    shape = list(getattr(type, "shape", ()))
    if None in shape:
        raise Unsupported("needs a tile of static shape")
    m.reserve(shape, dtype_of(element_of(type)))
    return shape


@semantics(tt.MakeRange)
def _make_range(m: Machine, op: tt.MakeRange) -> Data:
    _result_shape(m, op)
    return Data(np.arange(op.start, op.end, dtype=np.int32))


@semantics(tt.Splat, tt.Broadcast)
def _repeat(m: Machine, op: Operation) -> Data:
    (source,) = op.operands
    allowed = launch_of(m).assumed.get(source)
    if allowed is not None and (found := m.number(source)) not in allowed:
        raise Undefined(f"is given {found}, but the pass was promised at most {allowed[-1]}")
    repeated: Data = m[source].broadcast(_result_shape(m, op))
    return repeated


@semantics(tt.ExpandDims, tt.Reshape)
def _reshape(m: Machine, op: Operation) -> Data:
    reshaped: Data = m[op.operands[0]].reshaped(_result_shape(m, op))
    return reshaped


@semantics(tt.Trans)
def _transpose(m: Machine, op: tt.Trans) -> Data:
    transposed: Data = m[op.source].transposed(op.order)
    return transposed


@elementwise(tt.Bitcast)
def _bitcast(m: Machine, op: tt.Bitcast, a: Array) -> Data:
    source, target = element_of(op.source.type), element_of(op.result.type)
    if tt.is_pointer(source) and tt.is_pointer(target):
        return Data(a)
    if tt.is_pointer(source) or tt.is_pointer(target) or bit_width(source) != bit_width(target):
        raise Unsupported(f"reads {source} as {target}")
    return reinterpret(m, a, source, target)


@elementwise(tt.PreciseSqrt)
def _square_root(m: Machine, op: Operation, x: Array) -> Array:
    return round_to(np.sqrt(as_double(x)), x.dtype)


@elementwise(tt.PreciseDivF)
def _divide(m: Machine, op: Operation, a: Array, b: Array) -> Array:
    return round_to(as_double(a) / as_double(b), a.dtype)


def _pointee(pointers: Value) -> Type:
    pointee = tt.pointee_of(pointers.type)
    if pointee is None or dtype_of(pointee).hasobject:
        raise Unsupported(f"needs values of type {pointers.type}")
    return pointee


@elementwise(tt.AddPtr)
def _add_pointer(m: Machine, op: tt.AddPtr, pointers: Array, offsets: Array) -> Array:
    elements = wrap(signed(offsets, bit_width(element_of(op.offset.type))), 64)
    return pointers + elements * dtype_of(_pointee(op.ptr)).itemsize


def _active(m: Machine, op: tt.Load | tt.Store) -> Array:
    shape = m[op.ptr].shape
    m.reserve(shape, np.dtype(np.int64))
    return np.broadcast_to(True if op.mask is None else m[op.mask].defined("its mask"), shape)


@semantics(tt.Load)
def _load(m: Machine, op: tt.Load) -> Data:
    dtype, pointers = dtype_of(_pointee(op.ptr)), m[op.ptr]
    other = Data.blank(pointers.shape, dtype) if op.other is None else m[op.other]
    return gather(m, pointers, _active(m, op), other)


@semantics(tt.Store)
def _store(m: Machine, op: tt.Store) -> None:
    _pointee(op.ptr)
    scatter(m, m[op.ptr], _active(m, op), m[op.value])


def _free_order(op: tt.Reduce) -> frozenset[Operation]:
    return accumulating_ops(op.body, op.body.entry.args)


@semantics(tt.Reduce)
def _reduce(m: Machine, op: tt.Reduce) -> list[Data]:
    """Pairs up neighbours, so that the operands of the body keep their order."""
    rows = [m[source].moved(lambda a: np.moveaxis(a, op.axis, 0)) for source in op.sources]
    if not rows[0].shape[0]:
        raise Undefined("has nothing to reduce")
    with m.mode(free_order=m.program.once(_free_order, op)):
        while paired := rows[0].shape[0] // 2 * 2:
            halves = [each[start:paired:2] for start in (0, 1) for each in rows]
            pairs = zip(_combine(m, op, halves), rows, strict=True)
            rows = [joined(np.concatenate, [new, old[paired:]]) for new, old in pairs]
    return [each[0] for each in rows]


def _combine(m: Machine, op: tt.Reduce, args: Sequence[Data]) -> list[Data]:
    shape = args[0].shape
    try:
        with m.mode(lanes=True):
            return [result.broadcast(shape) for result in m.run(op.body, args)]
    except Divergent:
        results = [Canvas(arg) for arg in args[: len(op.results)]]
    for point in points(m, [range(size) for size in shape]):
        elements = m.run(op.body, [arg[point] for arg in args])
        for result, element in zip(results, elements, strict=True):
            result[point] = element
    return [result.finish() for result in results]


@semantics(tt.Dot)
def _dot(m: Machine, op: tt.Dot) -> Data:
    a, b, c = m.all(op.operands)
    kinds = {is_integer(element_of(type)) for type in op.operand_types}
    if len(kinds) > 1 or any(tt.is_pointer(element_of(type)) for type in op.operand_types):
        raise Unsupported("mixes integers and floats")
    depth = a.shape[-1]
    m.reserve([*c.shape, 1 + depth // 16], np.dtype(np.float64))
    marks = a.mask.any(-1, keepdims=True), b.mask.any(-2, keepdims=True), c.undefined
    if kinds.pop():
        x, y, z = (each.array.astype(np.int64) for each in (a, b, c))
        return Data.marked(wrap(x @ y + z, result_width(op)), *marks)
    x, y, z = (as_double(each.array) for each in (a, b, c))
    scale = (finite_size(x) @ finite_size(y) + finite_size(z)) * max(1, sqrt(depth) / 8)
    if op.precision == "tf32" and a.array.dtype == np.float32:
        scale *= _TF32_ROUNDINGS
    return Data.marked(m.nondeterminism.rounded(round_to(x @ y + z, c.array.dtype), scale), *marks)
