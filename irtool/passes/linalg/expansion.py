"""Moves a reshape from between two ops that could fuse, by splitting the loops of one of them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeGuard

from irtool.dialects import linalg, tensor
from irtool.dialects.linalg.indexing import projection, shape_of
from irtool.ir.affine import AffineExpr, AffineMap, Dim
from irtool.ir.core import Operation
from irtool.passes.linalg.operands import is_contraction, is_elementwise, is_on_tensors
from irtool.rewrite import Builder, Declined, Outcome, pattern
from irtool.transforms.editing import only_user
from irtool.transforms.generics import Access, accesses, rebuilt
from irtool.transforms.index import Entry, size_along
from irtool.transforms.reshapes import Groups, collapse, expand

# Each split adds a loop, so this also ends any back and forth over dimensions of size 1.
_MAX_LOOPS = 8

_Reshape = tensor.CollapseShape | tensor.ExpandShape


def _can_absorb(op: Operation) -> TypeGuard[linalg.Generic]:
    return is_on_tensors(op) and not is_contraction(op)


def _separates(reshape: _Reshape) -> bool:
    """Whether it alone uses an elementwise op, and alone stands between that and a consumer."""
    producer, users = reshape.source.producer, reshape.result.users
    return (
        only_user(reshape.source)
        and is_elementwise(producer)
        and any(_can_absorb(user) and reshape.result in user.inputs for user in users)
        and all(op.parent is producer.parent for op in (reshape, *users))
    )


@pattern
def expand_producer(op: tensor.ExpandShape, build: Builder) -> Outcome:
    producer: Any = op.source.producer
    if not _separates(op):
        return None
    map = producer.indexing_maps[len(producer.inputs) + op.source.index]
    return _split(producer, map, op, build.on_behalf_of(producer))


@pattern
def expand_consumer(op: linalg.Generic, build: Builder) -> Outcome:
    if not _can_absorb(op):
        return None
    for value, map in accesses(op)[: len(op.inputs)]:
        reshape = value.producer
        if isinstance(reshape, tensor.CollapseShape) and map.is_permutation and _separates(reshape):
            return _split(op, map, reshape, build)
    return None


def _split(op: linalg.Generic, map: AffineMap, reshape: _Reshape, build: Builder) -> Outcome:
    """Give `op` a loop for each expanded dimension. `map` indexes the collapsed tensor."""
    shape = reshape.expanded_type.shape
    if not reshape.reassociation:
        return None
    parts: dict[AffineExpr, list[Any]] = {
        index: [shape[dim] for dim in group]
        for index, group in zip(map.results, reshape.reassociation, strict=True)
    }
    factors = [parts[Dim(loop)] for loop in range(map.dims)]
    split = {index: sizes for index, sizes in parts.items() if len(sizes) > 1}
    count = sum(len(sizes) for sizes in factors)
    if not split or count > _MAX_LOOPS:
        return None
    if not all(each.is_projected_permutation for each in op.indexing_maps):
        return Declined("a reshape blocks fusion, and an index is more than one loop", reshape)
    if any(None in sizes for sizes in split.values()) or any(
        size is None and index in split
        for value, each in accesses(op)
        for size, index in zip(shape_of(value.type), each.results, strict=True)
    ):
        return Declined("a reshape of dynamic sizes blocks fusion", reshape)
    new_loops = dict(zip(AffineMap.identity(map.dims).results, _runs(factors), strict=True))

    def groups(access: Access) -> Groups:
        return _runs([parts[index] for index in access.map.results])

    def expanded(access: Access) -> Access:
        value, indices = access.value, access.map.results
        if any(index in split for index in indices):
            sizes: list[Entry] = []
            for dim, index in enumerate(indices):
                sizes += split.get(index) or [size_along(build, value, dim)]
            value = expand(build, value, groups(access), sizes)
        return Access(value, projection(count, [n for index in indices for n in new_loops[index]]))

    first_init, operands = len(op.inputs), [expanded(each) for each in accesses(op)]
    iterators = [
        kind for kind, sizes in zip(op.iterator_types, factors, strict=True) for _ in sizes
    ]
    loops = [_linear(run, parts[index]) for index, run in new_loops.items()]
    new = rebuilt(op, operands[:first_init], operands[first_init:], iterators, loops, build)
    inits = zip(new.results, accesses(op)[first_init:], strict=True)
    build.replace(op, [collapse(build, value, groups(init)) for value, init in inits])
    return True


def _runs(groups: Sequence[Sequence[object]]) -> list[range]:
    """The positions of the members of each group, if all stand in one row."""
    return [range(*ends) for ends in pairwise(accumulate(map(len, groups), initial=0))]


def _linear(loops: range, sizes: Sequence[int]) -> AffineExpr:
    index: AffineExpr = Dim(loops[0])
    for loop, size in zip(loops[1:], sizes[1:], strict=True):
        index = index * size + Dim(loop)
    return index
