"""Structured ops that do nothing, move known elements, or can see sharper operands."""

from __future__ import annotations

from irtool.dialects import linalg
from irtool.dialects.linalg.indexing import shape_of
from irtool.ir.affine import Dim
from irtool.ir.core import Operation, Region, Value
from irtool.ir.types import INDEX, TensorType
from irtool.passes.canonicalize.constants import number
from irtool.passes.canonicalize.tensor.contents import dense, uniform
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import (
    cast_to,
    checked,
    only_user,
    stand_in,
    strip_cast,
)

_Movement = linalg.Transpose | linalg.Broadcast


def _has_loop_of_size(op: linalg.Structured, size: int, loop: int | None = None) -> bool:
    """Whether a type gives that loop, or any, this size."""
    return any(
        extent == size and isinstance(index, Dim) and loop in (None, index.position)
        for operand, indexing in zip(op.operands, op.indexing_maps, strict=True)
        for extent, index in zip(shape_of(operand.type), indexing.results, strict=True)
    )


@canonical
def drop_empty_loop_nest(op: linalg.Structured, build: Builder) -> Outcome:
    """A structured op with a loop of static size 0 is removed, and its results are its inits.

    Before: linalg.add ins(%a, %b) outs(%d : tensor<0xf32>)
    After:  %d
    """
    for operand in op.operands:
        if 0 in shape_of(operand.type) and _has_loop_of_size(op, 0):
            return op.inits if op.results else ()
    return None


@canonical
def drop_identity_loop_nest(op: linalg.Structured, build: Builder) -> Outcome:
    """A structured op that only yields its operands' elements, in the same places, is removed.

    On memrefs, it must copy a memref to itself. A `linalg.copy` between two tensors stays, because
    it asks for other memory.

    Before: linalg.generic ins(%a) outs(%d) { ^bb0(%x, %y): yield %x }  // equal maps
    After:  %a
    """
    block = op.regions[0].entry
    end = block.terminator
    if block.first is not end:
        return None
    maps, first_init, values = op.indexing_maps, len(op.inputs), []
    for target, element in enumerate(end.operands, first_init):
        if element.block is not block:
            return None
        source, init = op.operands[element.index], op.operands[target]
        if element.index != target:
            is_aligned = maps[element.index] is maps[target] and maps[target].is_permutation
            # A copy of a tensor asks for other memory.
            is_free = bool(op.results) and not isinstance(op, linalg.Copy)
            if element.index >= first_init or not is_aligned or not (is_free or source is init):
                return None
            if not op.results and len(end.operands) > 1:
                return None
        if (value := cast_to(build, source, init.type)) is None:
            return None
        values.append(value)
    return values if op.results else ()


@canonical
def loop_before_casts(op: linalg.Structured | linalg.Softmax, build: Builder) -> Outcome:
    """A structured op or a `softmax` skips the casts that only hide sizes of its operands.

    Before: linalg.exp ins(tensor.cast(%a)) outs(tensor.cast(%d))
    After:  tensor.cast(linalg.exp ins(%a) outs(%d))
    """
    operands = tuple(map(strip_cast, op.operands))
    if operands == op.operands:
        return None
    first_init = len(operands) - len(op.inits)
    types = [init.type for init in operands[first_init:] if isinstance(init.type, TensorType)]
    return stand_in(build, op, op.remake(operands, types, [Region() for _ in op.regions]))


@canonical
def fold_index_of_unit_loop(op: linalg.Index, build: Builder) -> Outcome:
    """The index of a loop of static size 1 is 0.

    Before: linalg.generic outs(%d : tensor<1x8xindex>) { yield linalg.index 0 }
    After:  linalg.generic outs(%d : tensor<1x8xindex>) { yield 0 }
    """
    nest = op.parent_op
    if isinstance(nest, linalg.Structured) and _has_loop_of_size(nest, 1, op.dim):
        return number(build, 0, INDEX)
    return None


@canonical
def skip_overwritten_init(op: linalg.Structured | linalg.Relayout, build: Builder) -> Outcome:
    """An op that overwrites all of an init without reading it skips the op that filled it.

    That earlier op must be a structured op whose result has no other use.

    Before: linalg.copy ins(%a) outs(linalg.fill ins(%v) outs(%d))
    After:  linalg.copy ins(%a) outs(%d)
    """
    inits = op.inits
    for position, init in enumerate(inits, len(op.operands) - len(inits)):
        earlier = init.producer
        if not isinstance(earlier, linalg.Structured) or not only_user(init):
            continue
        if isinstance(op, linalg.Relayout):
            position = 1
        elif op.reads_elements(position) or not op.indexing_maps[position].is_permutation:
            continue
        if op.operands.count(init) == 1:
            build.set_operand(op, position, earlier.inits[init.index])
            return True
    return None


def spread_uniform(source: Value, init: Value) -> Operation | None:
    """An op that gives the shape of `init` the one element that `source` holds."""
    maker = source.producer
    if isinstance(maker, linalg.Fill):
        if maker.value.type is not getattr(init.type, "element", None):
            return None
        return linalg.Fill.build(inputs=[maker.value], inits=[init])
    return dense(init.type, [uniform(source)])


@canonical
def move_uniform(op: _Movement | linalg.Copy, build: Builder) -> Outcome:
    """A transpose, broadcast or copy of a filled tensor is a fill.

    A transpose or broadcast of a splat constant is a splat constant.

    Before: linalg.transpose ins(linalg.fill(%v)) outs(%d)
    After:  linalg.fill ins(%v) outs(%d)
    """
    source, init = op.operands
    if not op.results or (isinstance(op, linalg.Copy) and not _is_fill(source)):
        return None
    return spread_uniform(source, init)


def _is_fill(value: Value) -> bool:
    return isinstance(value.producer, linalg.Fill)


@canonical
def merge_movements(op: _Movement, build: Builder) -> Outcome:
    """Two transposes or broadcasts in a row become one.

    Together they must only add dimensions, or only reorder them.

    Before: linalg.broadcast(linalg.broadcast(%a, dimensions = [0]), dimensions = [2])
    After:  linalg.broadcast(%a, dimensions = [0, 2])
    """
    inner = op.input.producer
    if not isinstance(inner, _Movement):
        return None
    outer, dims = op.placement, range(op.init.type.rank)
    placement = [outer[dim] for dim in inner.placement]
    operands = {"input": inner.input, "init": op.init}
    if placement == sorted(placement):
        added = [dim for dim in dims if dim not in placement]
        return checked(build, linalg.Broadcast.build(dimensions=added, **operands))
    if len(placement) == len(dims):
        permutation = [placement.index(dim) for dim in dims]
        return checked(build, linalg.Transpose.build(permutation=permutation, **operands))
    return None
