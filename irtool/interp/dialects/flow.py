"""IREE's `flow` dialect. One workgroup does all the work of a dispatch."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from irtool.dialects import flow
from irtool.dialects.iree_syntax import UNTIED, DispatchTensor, split_dims
from irtool.dialects.iree_tensor_ext import WorkgroupCount
from irtool.interp.arrays.bits import regrouped, sized
from irtool.interp.arrays.slices import Window, require_window_inside
from irtool.interp.dialects.iree_tensor_ext import Binding
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of
from irtool.interp.values.data import Data, require_fit, require_inside, require_shape
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Region, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import constant_int
from irtool.ir.types import TensorType, Type, element_of


@semantics(flow.Constant)
def _constant(m: Machine, op: flow.Constant) -> Data:
    data = data_of(op.value)
    require_fit(data.shape, op.results[0].type)
    return data


@semantics(flow.Blank, flow.Splat)
def _create(m: Machine, op: flow.Blank | flow.Splat) -> Any:
    shape = m.shape(op.result.type, op.result_dims)
    reserve_result(m, op, shape)
    if isinstance(op, flow.Splat):
        return m[op.value].broadcast(shape)
    return Data.blank(shape, dtype_of(op.result.type.element))


@semantics(flow.Load, flow.Store)
def _element(m: Machine, op: flow.Load | flow.Store) -> Data:
    source, indices = sized(m, op.source, op.source_dims), m.numbers(op.indices)
    require_inside(indices, source.shape)
    if isinstance(op, flow.Load):
        return source[tuple(indices)]
    reserve_result(m, op, source.shape)
    return source.updated(tuple(indices), m[op.value])


def _span(m: Machine, whole: Data, starts: Sequence[Value], sizes: Sequence[int]) -> slice:
    """IREE copies one run of memory, even where the box is not contiguous."""
    rank = len(whole.shape)
    if len(sizes) > rank:
        raise Unsupported("has a part of a higher rank than the whole")
    window = Window(m.numbers(starts), [1] * (rank - len(sizes)) + list(sizes), [1] * rank, ())
    require_window_inside(window, whole.shape)
    first = int(np.ravel_multi_index(window.offsets, whole.shape)) if rank and all(sizes) else 0
    return slice(first, first + prod(sizes))


@semantics(flow.Slice)
def _slice(m: Machine, op: flow.Slice) -> Data:
    source, type = sized(m, op.source, op.source_dims), op.result.type
    part = source.reshaped([-1])[_span(m, source, op.starts, m.numbers(op.lengths))]
    return regrouped(m, part, type.element, m.shape(type, op.result_dims), type.element)


@semantics(flow.Update)
def _update(m: Machine, op: flow.Update) -> Data:
    target, part = sized(m, op.target, op.target_dims), sized(m, op.source, op.source_dims)
    reserve_result(m, op, target.shape)
    span = _span(m, target, op.starts, part.shape)
    return target.reshaped([-1]).updated(span, part.reshaped([-1])).reshaped(target.shape)


@semantics(flow.TieShape)
def _tie_shape(m: Machine, op: flow.TieShape) -> Any:
    return m[op.source]


def _require_one_workgroup(count: Region) -> None:
    counts = [value for block in count.blocks if block.last for value in block.last.operands]
    if not all(isinstance(v.producer, WorkgroupCount) or constant_int(v) == 1 for v in counts):
        raise Unsupported("counts its own workgroups")


@semantics(flow.DispatchRegion)
def _region(m: Machine, op: flow.DispatchRegion) -> list[Any]:
    _require_one_workgroup(op.count)
    shapes = _result_shapes(m, op)
    results = m.run(op.body) if op.body.blocks else []
    for result, shape in zip(results, shapes, strict=True):
        require_shape(result.shape, shape, "its result")
    return results


def _result_shapes(m: Machine, op: flow.DispatchRegion | flow.Launch) -> list[list[int]]:
    pairs = zip(op.result_types, split_dims(op.result_types, op.result_dims), strict=True)
    return [m.shape(type, dims) if isinstance(type, TensorType) else [] for type, dims in pairs]


@semantics(flow.Workgroups)
def _workgroups(m: Machine, op: flow.Workgroups) -> list[Data]:
    _require_one_workgroup(op.count)
    return _launch(m, op, op.body)


@semantics(flow.Dispatch)
def _dispatch(m: Machine, op: flow.Dispatch) -> list[Data]:
    export = m.program.lookup(op, op.entry_points[0]) if len(op.entry_points) == 1 else None
    if not isinstance(export, flow.Export):
        raise Unsupported("needs one export of a 'flow.executable' to run")
    _require_one_workgroup(export.count)
    for module in export.code:
        function = m.program.symbols.table(module).get(export.function_ref)
        if isinstance(function, FunctionLike) and function.body.blocks:
            return _launch(m, op, function.body)
    raise Unsupported(f"needs @{export.function_ref}, which has no body")


def _launch(m: Machine, op: flow.Launch, body: Region) -> list[Data]:
    types: list[Type] = [value.type for value in op.arguments]
    args: list[Any] = [
        Binding(sized(m, value, dims), type.element) if isinstance(type, TensorType) else m[value]
        for value, type, dims in zip(
            op.arguments, types, split_dims(types, op.argument_dims), strict=True
        )
    ]
    shapes, places, inner = _result_shapes(m, op), list[int](), body.entry.arg_types
    for tie, type, shape in zip(op.ties(len(shapes)), op.result_types, shapes, strict=True):
        if not isinstance(type, TensorType) or (
            tie != UNTIED and not isinstance(args[tie], Binding)
        ):
            raise Unsupported("has a result that is not a tensor")
        places.append(len(args) if tie == UNTIED else _written_twin(op, tie, inner, places))
        if tie == UNTIED:
            m.reserve(shape, dtype := dtype_of(type.element))
            args.append(Binding(Data.blank(shape, dtype), type.element))
            types.append(type)
    if len(types) != len(inner) or not all(map(_stands_for, inner, types)):
        raise Unsupported("does not have the arguments that its code takes")
    with m.set_aside({}):
        m.run(body, args)
    return [
        regrouped(m, args[place].data, args[place].element, shape, element_of(type))
        for place, type, shape in zip(places, op.result_types, shapes, strict=True)
    ]


def _stands_for(inner: Type, outer: Type) -> bool:
    return isinstance(inner, DispatchTensor) if isinstance(outer, TensorType) else inner is outer


def _written_twin(op: flow.Launch, tie: int, inner: Sequence[Type], taken: Sequence[int]) -> int:
    """The syntax ties a result to a value. Of the arguments that have it, take a writable one."""
    twins = (
        place
        for place, (value, type) in enumerate(zip(op.arguments, inner, strict=False))
        if place >= tie and value is op.arguments[tie] and place not in taken
        if isinstance(type, DispatchTensor) and type.access != "readonly"
    )
    return next(twins, tie)
