"""Shardy's ops. Where a tensor lies does not change its elements.

In a manual computation, each device holds its part along the manual axes, and the whole along the
other axes of the mesh.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod

import numpy as np

from irtool.dialects import sdy
from irtool.interp.devices import Devices
from irtool.interp.dialects.stablehlo.control import fitted, identity
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.races.shadow import same_bits
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data, require_fit
from irtool.ir.attributes import IntegerAttr, OpaqueAttr
from irtool.ir.core import Value
from irtool.ir.types import TensorType

semantics(sdy.Annotation, sdy.ShardingGroup)(identity)

_MOST_DEVICES = 256
_NAME = r'"[^"\\<>{}\[\]]*"'
_MESH = rf"<\[((?:{_NAME}=\d{{1,9}},?)*)\](?:,device_ids=\[([\d,]{{0,4096}})\])?>"
_SHARDING = r"<(@[\w$.]+|mesh<[^<>]*>),\[([^<>\[\]]*)\](?:,replicated=\{[^<>{}]*\})?>,?"

_Sharding = list[list[str]]
"""For each dimension of a tensor, the manual axes that divide it, from major to minor."""


def _compact(attr: OpaqueAttr) -> str:
    return re.sub(rf"({_NAME})|\s+", r"\1", attr.text)


class _Mesh:
    def __init__(self, text: str) -> None:
        if not (match := re.fullmatch(rf"(?:#sdy\.)?mesh{_MESH}", text)):
            raise Unsupported(f"has a mesh that irtool cannot read: {text}")
        self.sizes = {name: int(size) for name, size in re.findall(rf"({_NAME})=(\d+)", match[1])}
        count = prod(self.sizes.values())
        if not 0 < count <= _MOST_DEVICES:
            raise Unsupported(f"needs a mesh of 1 to {_MOST_DEVICES} devices, but has {count}")
        ids = [*map(int, re.findall(r"\d+", match[2] or ""))] or range(count)
        if sorted(ids) != [*range(count)]:
            raise Unsupported(f"needs a mesh whose devices are numbered from 0 to {count - 1}")
        places = product(*map(range, self.sizes.values()))
        self.places = {
            id: dict(zip(self.sizes, place, strict=True))
            for id, place in zip(ids, places, strict=True)
        }

    def counts(self, sharding: _Sharding) -> list[int]:
        return [prod(self.sizes[axis] for axis in axes) for axes in sharding]

    def window(self, id: int, sharding: _Sharding, part: Sequence[int]) -> tuple[slice, ...]:
        """Where in the whole tensor a device's part lies, whose shape is `part`."""
        slices = []
        for axes, size in zip(sharding, part, strict=True):
            number = 0
            for axis in axes:
                number = number * self.sizes[axis] + self.places[id][axis]
            slices.append(slice(number * size, (number + 1) * size))
        return tuple(slices)


def _read(m: Machine, op: sdy.ManualComputation) -> tuple[_Mesh, list[_Sharding], list[_Sharding]]:
    """The mesh, and the shardings of the inputs and of the outputs."""
    manual, meshes = re.findall(_NAME, op.manual_axes.text), set[str]()

    def shardings(
        attr: OpaqueAttr, wholes: Sequence[Value], parts: Sequence[Value]
    ) -> list[_Sharding]:
        text, found = _compact(attr), []
        if not re.fullmatch(rf"#sdy\.sharding_per_value<\[(?:{_SHARDING})*\]>", text):
            raise Unsupported(f"has shardings that irtool cannot read: {attr.text}")
        for mesh, dims in re.findall(_SHARDING, text):
            meshes.add(mesh)
            lists = [re.findall(_NAME, each) for each in re.findall(r"\{[^{}]*\}", dims)]
            found.append([[axis for axis in axes if axis in manual] for axes in lists])
            used = [axis for axes in found[-1] for axis in axes]
            is_major = all(a[: len(b)] == b for a, b in zip(lists, found[-1], strict=True))
            if not is_major or len({*used}) < len(used) or any(f"{a}:" in dims for a in used):
                raise Unsupported("needs each manual axis whole, at most once, and before others")
        kinds = [
            [
                (t.rank, t.element) if isinstance(t := value.type, TensorType) else None
                for value in side
            ]
            for side in (wholes, parts)
        ]
        if kinds[0] != kinds[1] or [kind and kind[0] for kind in kinds[0]] != [*map(len, found)]:
            raise Unsupported("needs tensors, and a sharding and a part that fit each of them")
        return found

    block = op.body.entry
    inputs = shardings(op.in_shardings, op.inputs, block.args)
    outputs = shardings(op.out_shardings, op.outputs, block.terminator.operands)
    if len(meshes) != 1:
        raise Unsupported("needs its shardings to name one mesh")
    [text] = meshes
    if text[0] == "@":
        if not isinstance(symbol := m.program.lookup(op, text[1:]), sdy.Mesh):
            raise Unsupported(f"needs the mesh {text}, which is not defined")
        text = _compact(symbol.mesh)
    mesh = _Mesh(text)
    if not mesh.sizes.keys() >= {*manual}:
        raise Unsupported("has a manual axis that its mesh lacks")
    return mesh, inputs, outputs


def _part(mesh: _Mesh, id: int, whole: Data, sharding: _Sharding) -> Data:
    sizes = list(map(divmod, whole.shape, mesh.counts(sharding)))
    if any(rest for _, rest in sizes):
        raise Undefined(f"cannot split the shape {list(whole.shape)} evenly among its devices")
    return whole[mesh.window(id, sharding, [size for size, _ in sizes])]


def _whole(m: Machine, mesh: _Mesh, sharding: _Sharding, parts: list[Data]) -> list[Data]:
    shape, dtype = parts[0].shape, parts[0].array.dtype
    sizes = [size * count for size, count in zip(shape, mesh.counts(sharding), strict=True)]
    m.reserve(sizes, dtype)
    canvas, seen = Canvas(Data.blank(sizes, dtype)), dict[str, Data]()
    for id, part in zip(mesh.places, parts, strict=True):
        window = mesh.window(id, sharding, shape)
        first = canvas[window] = seen.setdefault(str(window), part)
        # A perturbed run moves the results of each device in a way of its own.
        if m.nondeterminism.perturbation is None and not np.all(same_bits(first, part)):
            raise Unsupported("gets different values from devices that should hold the same part")
    return [canvas.finish()] * len(parts)


@semantics(sdy.ManualComputation)
def _manual_computation(m: Machine, op: sdy.ManualComputation) -> list[Data]:
    if Devices in m.state:
        raise Unsupported("cannot run inside another manual computation")
    for outer in op.ancestors():
        if (
            isinstance(count := outer.attrs.get("mhlo.num_replicas"), IntegerAttr)
            and count.value > 1
        ):
            raise Unsupported("cannot run, because it needs other replicas")
    mesh, inputs, outputs = _read(m, op)
    devices, wholes = Devices(m, [*mesh.places]), m.all(op.inputs)

    def work() -> list[Data]:
        parts = [_part(mesh, devices.current, *each) for each in zip(wholes, inputs, strict=True)]
        for part, type in zip(parts, op.body.entry.arg_types, strict=True):
            require_fit(part.shape, type, "a device's part of an operand")
        pairs = zip(m.run(op.body, parts), outputs, strict=True)
        return [devices.meet(op, devices.ids, x, partial(_whole, m, mesh, s)) for x, s in pairs]

    return fitted(op, devices.run(work))
