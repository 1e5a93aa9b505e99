"""Patterns that let a `linalg.generic` read its elements nearer to where they come from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, TypeGuard

from irtool.analysis.aliases import origin
from irtool.analysis.constants.evaluation import MAX_ELEMENTS
from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects import arith, linalg
from irtool.dialects.linalg.indexing import check_maps, loop_sources, scalar_types
from irtool.ir.affine import AffineMap, Dim
from irtool.ir.core import Block, Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.effects import is_effect_free
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_of
from irtool.ir.types import Shape, TensorType
from irtool.rewrite import Builder, Outcome, pattern
from irtool.transforms.editing import only_user
from irtool.transforms.generics import Access, accesses, copy_body, generic
from irtool.transforms.indexing_maps import (
    claims_a_size,
)
from irtool.transforms.reshapes import empty_like, is_plain

# Moving the elements of a larger constant would take longer than the rest of the pass.
_MAX_TRANSPOSED = 16 * MAX_ELEMENTS


def is_on_tensors(op: Operation | None) -> TypeGuard[linalg.Generic]:
    if not isinstance(op, linalg.Generic) or not op.results:
        return False
    return all(map(is_plain, op.operand_types))


def is_elementwise(op: Operation | None) -> TypeGuard[linalg.Generic]:
    """Whether each run of its body gives one element of each result, and does nothing else."""
    if not is_on_tensors(op) or op.has_reduction:
        return False
    maps = op.indexing_maps[len(op.inputs) :]
    return all(map.is_permutation for map in maps) and is_effect_free(op)


def is_contraction(op: linalg.Structured) -> bool:
    """Whether it reduces over two tensors or more, and reuses the elements of one."""
    reduced = {Dim(loop) for loop, kind in enumerate(op.iterator_types) if kind == "reduction"}
    maps = [
        map
        for map in op.indexing_maps[: len(op.inputs)]
        if any(reduced.intersection(index.walk()) for index in map.results)
    ]
    return len(maps) > 1 and not all(map.is_permutation for map in maps)


def producer_loops(read: Access) -> AffineMap:
    """The point at which an elementwise op computes the element that `read` picks."""
    op: Any = read.value.producer
    written = op.indexing_maps[len(op.inputs) + read.value.index].results
    at = dict(zip(written, read.map.results, strict=True))
    return AffineMap(read.map.dims, 0, [at[Dim(loop)] for loop in range(len(written))])


def maps_fit(op: Operation, operands: Sequence[Access]) -> bool:
    """Whether `op` could have these operands: they give each loop a size, and agree on it."""
    maps = [each.map for each in operands]
    try:
        check_maps(op, maps, maps[-1].dims, [each.value.type for each in operands])
    except IRError:
        return False
    return True


def _copied(read: Access, loop_sizes: Shape) -> Access | None:
    """The element that a transpose or a broadcast hands on."""
    op = read.value.producer
    if not is_elementwise(op) or op.body.entry.first is not op.body.entry.last:
        return None
    element = op.body.entry.terminator.operands[read.value.index]
    if element.block is not op.body.entry:
        return None
    value, map = accesses(op)[element.index]
    composed = map.compose(producer_loops(read))
    is_tied = claims_a_size(value.type, map.results, composed.results, loop_sizes)
    return None if is_tied else Access(value, composed)


def _scalar(value: Value, build: Builder) -> Value | None:
    element = uniform_element(value)
    if element is value and constant_of(value) is None:
        return None
    if element is None or isinstance(element, Value):
        return element
    has_sign = getattr(element.type, "sign", None)
    return None if has_sign else build.insert(arith.Constant.of(element)).result


@pattern
def read_from_source(op: linalg.Generic, build: Builder) -> Outcome:
    """Use a scalar for a uniform input and the source of a copy. Drop inputs that add nothing."""
    if not is_on_tensors(op):
        return None
    count, operands = len(op.inputs), accesses(op)
    inits = operands[count:]
    sources: list[Access | Value | None] = []
    keeps_copies, sizes = is_contraction(op), op.loop_sizes
    for number, read in enumerate(operands[:count]):
        source: Access | Value | None = None
        if op.reads_elements(number):
            source = _scalar(read.value, build)
            source = source or (None if keeps_copies else _copied(read, sizes)) or read
        sources.append(source)
    inputs = _distinct(sources)
    if inputs == operands[:count]:
        return None
    if not maps_fit(op, [*inputs, *inits]):
        # Some loop has its size only from an input that would go.
        sized = loop_sources([each.map for each in (*inputs, *inits)])
        for number, read in enumerate(operands[:count]):
            if loop_sources([read.map]).keys() - sized.keys():
                sources[number] = read
                sized |= loop_sources([read.map])
        inputs = _distinct(sources)
        if inputs == operands[:count] or not maps_fit(op, [*inputs, *inits]):
            return None
    body = Block(scalar_types(each.value.type for each in (*inputs, *inits)))
    new = build.insert(generic(inputs, inits, op.iterator_types, body))
    args = dict(zip(inputs, body.args, strict=False))
    elements = [args[each] if isinstance(each, Access) else each for each in sources]
    loops, inside = AffineMap.identity(len(op.iterator_types)).results, build.at_end(body)
    inside.insert(
        linalg.Yield(copy_body(op, [*elements, *body.args[len(inputs) :]], loops, inside))
    )
    return new


def _distinct(sources: Sequence[Access | Value | None]) -> list[Access]:
    return list(dict.fromkeys(each for each in sources if isinstance(each, Access)))


@pattern
def release_overwritten_init(op: linalg.Generic, build: Builder) -> Outcome:
    """Replace an init that is only overwritten with an empty one. A slice stays, to be filled."""
    if not is_on_tensors(op):
        return None
    for number, (init, map) in enumerate(accesses(op)[len(op.inputs) :], len(op.inputs)):
        is_overwritten = map.is_permutation and not op.reads_elements(number)
        is_input = init in op.inputs or origin(init) == "argument"
        if is_overwritten and (is_input or isinstance(init.producer, linalg.Structured)):
            build.set_operand(op, number, empty_like(build, init))
            return True
    return None


@pattern
def transpose_constant(op: linalg.Generic | linalg.Transpose, build: Builder) -> Outcome:
    block = op.body.entry
    if len(op.operands) != 2 or len(op.results) != 1 or block.first is not block.last:
        return None
    (source, read), (_, written) = accesses(op)
    attr, type = constant_of(source), op.results[0].type
    if not isinstance(attr, DenseElementsAttr) or attr.is_splat or not isinstance(type, TensorType):
        return None
    if block.terminator.operands[0] is not block.args[0] or not is_plain(type):
        return None
    if not (read.is_permutation and written.is_permutation and type.size):
        return None
    if type.size > (_MAX_TRANSPOSED if only_user(source) else MAX_ELEMENTS):
        return None
    shape, width = source.type.shape, len(attr.data) // type.size
    steps = {index: width * prod(shape[dim + 1 :]) for dim, index in enumerate(read.results)}
    axes = [
        range(0, (size or 0) * steps[index], steps[index])
        for index, size in zip(written.results, type.shape, strict=True)
    ]
    data = b"".join(attr.data[at : at + width] for at in map(sum, product(*axes)))
    return arith.Constant.of(DenseElementsAttr(type, data))
