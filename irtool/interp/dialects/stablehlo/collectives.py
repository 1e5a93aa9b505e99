"""Ops that exchange values among the partitions of one replica."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from irtool.dialects.stablehlo import devices
from irtool.interp.devices import devices_of
from irtool.interp.dialects.stablehlo.control import fitted
from irtool.interp.dialects.stablehlo.elements import run_body
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined
from irtool.interp.values.numerics import dtype_of
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import element_of

_Reduces = devices.AllReduce | devices.ReduceScatter
_Rule = Callable[[Machine, Any, list[Data]], list[Data]]


def _rows(op: devices.Collective, table: Attribute) -> list[list[int]]:
    """The partitions in each row of a table. With one replica, a global number is a partition's."""
    channel = op.channel_handle
    has_channel = isinstance(channel, devices.ChannelHandle) and channel.handle > 0
    if not has_channel or not getattr(op, "use_global_device_ids", True):
        raise Unsupported("cannot run, because it needs other replicas")
    if not isinstance(table, DenseElementsAttr) or table.type.rank != 2:
        raise Unsupported("needs its devices listed in a table of integers")
    ids = iter([each.signed if isinstance(each, IntegerAttr) else -1 for each in table.elements()])
    rows, columns = (size or 0 for size in table.type.shape)
    return [[next(ids) for _ in range(columns)] for _ in range(rows)]


def _exchange(m: Machine, op: devices.Collective, group: list[int], rule: _Rule) -> list[Data]:
    if [*map(element_of, op.operand_types)] != [*map(element_of, op.result_types)]:
        raise Unsupported("cannot run, because it changes the type of its elements")
    meet = devices_of(m).meet
    return fitted(op, [meet(op, group, m[value], partial(rule, m, op)) for value in op.inputs])


def _in_groups(kind: type[devices.InGroups]) -> Callable[[_Rule], _Rule]:
    """Registers a rule that takes the operand of each device of a group, and gives its result."""

    def register(rule: _Rule) -> _Rule:
        @semantics(kind)
        def run(m: Machine, op: devices.InGroups) -> list[Data]:
            mesh, groups = devices_of(m), _rows(op, op.replica_groups)
            if sorted(id for group in groups for id in group) != sorted(mesh.ids):
                raise Unsupported("needs each device of the mesh to be in exactly one group")
            return _exchange(m, op, next(g for g in groups if mesh.current in g), rule)

        return rule

    return register


def _concatenated(m: Machine, parts: list[Data], axis: int) -> Data:
    m.reserve([len(parts), *parts[0].shape], parts[0].array.dtype)
    return joined(partial(np.concatenate, axis=axis), parts)


def _split(whole: Data, count: int, axis: int) -> list[Data]:
    size, rest = divmod(whole.shape[axis], count)
    if rest:
        raise Undefined(f"cannot split {whole.shape[axis]} elements among {count} devices")
    return [whole[(*[slice(None)] * axis, slice(n * size, (n + 1) * size))] for n in range(count)]


def _reduced(m: Machine, op: _Reduces, values: list[Data]) -> Data:
    total, *terms = values
    types = [*op.computation.entry.arg_types, *op.computation.entry.terminator.operand_types]
    if len(types) != 3 or any(dtype_of(element_of(type)) != total.array.dtype for type in types):
        raise Unsupported("needs a body that combines two elements of its operand's type")
    for term in terms:
        [total] = run_body(m, op.computation, [total, term], any_order=len(terms) > 1)
    return total


@_in_groups(devices.AllReduce)
def _all_reduce(m: Machine, op: devices.AllReduce, values: list[Data]) -> list[Data]:
    return [_reduced(m, op, values)] * len(values)


@_in_groups(devices.ReduceScatter)
def _reduce_scatter(m: Machine, op: devices.ReduceScatter, values: list[Data]) -> list[Data]:
    return _split(_reduced(m, op, values), len(values), op.scatter_dimension)


@_in_groups(devices.AllGather)
def _all_gather(m: Machine, op: devices.AllGather, values: list[Data]) -> list[Data]:
    return [_concatenated(m, values, op.all_gather_dim)] * len(values)


@_in_groups(devices.AllToAll)
def _all_to_all(m: Machine, op: devices.AllToAll, values: list[Data]) -> list[Data]:
    if op.split_count != len(values):
        raise Undefined(f"has {op.split_count} parts for a group of {len(values)} devices")
    sent = [_split(value, len(values), op.split_dimension) for value in values]
    return [_concatenated(m, [*parts], op.concat_dimension) for parts in zip(*sent, strict=True)]


@_in_groups(devices.CollectiveBroadcast)
def _broadcast(m: Machine, op: devices.CollectiveBroadcast, values: list[Data]) -> list[Data]:
    return values[:1] * len(values)


@semantics(devices.CollectivePermute)
def _permute(m: Machine, op: devices.CollectivePermute) -> list[Data]:
    ids, pairs = list(devices_of(m).ids), _rows(op, op.source_target_pairs)
    source_of = {pair[1]: pair[0] for pair in pairs if len(pair) == 2 and {*pair} <= {*ids}}
    if len({*source_of.values()}) != len(pairs):
        raise Unsupported("needs pairs of the mesh's devices, with no source or target twice")

    def deliver(m: Machine, op: devices.CollectivePermute, values: list[Data]) -> list[Data]:
        zeros = Data(np.broadcast_to(np.zeros((), values[0].array.dtype), values[0].shape))
        return [values[ids.index(source_of[id])] if id in source_of else zeros for id in ids]

    return _exchange(m, op, ids, deliver)


@semantics(devices.PartitionId)
def _partition_id(m: Machine, op: devices.PartitionId) -> list[Data]:
    dtype = dtype_of(element_of(op.result.type))
    return fitted(op, [Data(np.asarray(devices_of(m).current).astype(dtype))])
