"""`--linalg-fold-unit-extent-dims`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects import linalg, memref, tensor
from irtool.dialects.linalg.indexing import shape_of
from irtool.dialects.memref import layouts
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.sizes import Extent
from irtool.ir.traits import constant_int
from irtool.ir.types import Shape, TensorType
from irtool.passes.linalg.clean_up import reshape_empty, reshape_fill, rewrite_and_tidy
from irtool.rewrite import Builder, Declined, Outcome, Pass, Pattern, Remarks, option, pattern
from irtool.transforms.generics import Access, accesses, rebuilt
from irtool.transforms.index import Entries, sizes_of, with_constants
from irtool.transforms.indexing_maps import (
    claims_a_size,
)
from irtool.transforms.reshapes import (
    Groups,
    collapse,
    empty,
    empty_like,
    expand,
    is_plain,
    padded,
    typed_size,
)
from irtool.transforms.slices import Box


class FoldUnitExtentDims(Pass, name="linalg-fold-unit-extent-dims"):
    """Remove loops and dimensions of size 1 from `linalg.generic`, pads and slices."""

    use_rank_reducing_slices: bool = option(
        False, "Drop dimensions with slices, and not with reshapes."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        patterns: list[Pattern[Any]] = [Pattern(self.drop_unit_loops), Pattern(self.drop_from_pad)]
        if not self.use_rank_reducing_slices:
            patterns += [drop_from_extraction, drop_from_insertion]
        rewrite_and_tidy(root, [*patterns, reshape_empty, reshape_fill], remarks)

    def drop_unit_loops(self, op: linalg.Generic, build: Builder) -> Outcome:
        kept = [loop for loop, size in enumerate(op.loop_sizes) if size != 1]
        loops: list[AffineExpr] = [
            Dim(kept.index(loop)) if loop in kept else Constant(0)
            for loop in range(len(op.iterator_types))
        ]
        indices = [[expr.substitute(loops) for expr in each.results] for each in op.indexing_maps]
        dropped = [
            [dim for dim, size in enumerate(shape_of(type)) if size == 1 and at[dim] is Constant(0)]
            for type, at in zip(op.operand_types, indices, strict=True)
        ]
        if len(kept) == len(loops) and not any(dropped):
            return None
        if not all(map(is_plain, op.operand_types)):
            return Declined("an operand has an encoding or a layout, which a reshape may not keep")
        if any(0 in shape_of(type) for type in op.operand_types):
            return Declined("an operand is empty")
        sizes = tuple(op.loop_sizes[loop] for loop in kept)
        for old, at in zip(accesses(op), indices, strict=True):
            if claims_a_size(old.value.type, old.map.results, at, sizes):
                return Declined("an operand may be longer than the window that is read of it")
        operands = [
            Access(
                self._without(value, dims, build),
                AffineMap(len(kept), 0, _remove(at, dims)),
            )
            for value, at, dims in zip(op.operands, indices, dropped, strict=True)
        ]
        count, iterators = len(op.inputs), [op.iterator_types[loop] for loop in kept]
        inputs, inits = operands[:count], operands[count:]
        if op.has_reduction and "reduction" not in iterators and _starts_uniform(op, inits):
            # What was an accumulator is now read once, so fusion can make a scalar of it.
            inputs = operands
            inits = [Access(empty_like(build, init.value), init.map) for init in inits]
        new = rebuilt(op, inputs, inits, iterators, loops, build)
        build.remark(f"dropped the dimensions of size 1; {len(kept)} of {len(loops)} loops remain")
        return [
            self._restored(value, dims, _init_sizes(op, init, build), init.value, build)
            if dims
            else value
            for value, dims, init in zip(
                new.results, dropped[count:], accesses(op)[count:], strict=False
            )
        ]

    def drop_from_pad(self, op: tensor.Pad, build: Builder) -> Outcome:
        source, type = op.source.type, op.result.type
        dims = [
            dim
            for dim, amounts in enumerate(zip(op.low, op.high, strict=True))
            if source.shape[dim] == type.shape[dim] == 1 and set(map(constant_int, amounts)) == {0}
        ]
        if not dims or not is_plain(source) or not is_plain(type):
            return None
        fill = op.fill
        if fill is None or op.body.defines(fill) or not is_effect_free(op):
            return Declined("its padding is computed in its body")
        low, high = (_remove(with_constants(amounts), dims) for amounts in (op.low, op.high))
        smaller, shape = self._without(op.source, dims, build), tuple(_remove(type.shape, dims))
        new = padded(build, smaller, low, high, fill, shape, op.nofold)
        stated = zip(type.shape, op.result_sizes(op.result), strict=True)
        sizes = [typed_size(build, known, size) for known, size in stated]
        return self._restored(new, dims, sizes, None, build)

    def _without(self, value: Value[Any], dims: Sequence[int], build: Builder) -> Value[Any]:
        if not dims:
            return value
        if not self.use_rank_reducing_slices:
            return collapse(build, value, _groups(value.type.rank, dims))
        box = Box.whole(sizes_of(build, value))._replace(dropped_dims=dims)
        if isinstance(value.type, TensorType):
            return box.extract(value, build).result
        type = layouts.subview_type(value.type, *box)
        return build.insert(memref.Subview.build(source=value, result=type, **box.fields)).result

    def _restored(
        self,
        value: Value[Any],
        dims: Sequence[int],
        sizes: Entries,
        dest: Value | None,
        build: Builder,
    ) -> Value:
        if not self.use_rank_reducing_slices:
            return expand(build, value, _groups(len(sizes), dims), sizes)
        dest = dest or empty(build, sizes, value.type.element)
        return Box.whole(sizes).insert(value, dest, build).result


def _init_sizes(op: linalg.Structured, init: Access, build: Builder) -> Entries:
    """From the inputs where they tell, as the init may then be unused."""
    sizes = []
    for dim, (known, index) in enumerate(zip(init.value.type.shape, init.map.results, strict=True)):
        source = Extent(init.value, dim)
        if isinstance(index, Dim):
            operand, source_dim = op.loop_sources[index.position]
            source = Extent(op.operands[operand], source_dim)
        sizes.append(typed_size(build, known, source))
    return sizes


def _starts_uniform(op: linalg.Structured, inits: Sequence[Access]) -> bool:
    return all(each.map.is_permutation for each in inits) and all(
        uniform_element(init) is not None for init in op.inits
    )


def _remove(items: Sequence[Any], dims: Sequence[int]) -> list[Any]:
    return [item for dim, item in enumerate(items) if dim not in dims]


def _groups(rank: int, dims: Sequence[int]) -> Groups:
    """Each of `dims` joins the kept dimension before it."""
    kept = _remove(range(rank), dims)
    return [range(*ends) for ends in pairwise([0, *kept[1:], rank])] if kept else []


def _slice_groups(shape: Shape) -> Groups:
    """Each dimension of size 1 joins the kept one after it."""
    ends = [dim + 1 for dim, size in enumerate(shape) if size != 1]
    return [range(*each) for each in pairwise([0, *ends[:-1], len(shape)])] if ends else []


@pattern
def drop_from_extraction(op: tensor.ExtractSlice, build: Builder) -> Outcome:
    type = op.result.type
    if 1 not in type.shape or not is_plain(type):
        return None
    smaller = type.with_shape([size for size in type.shape if size != 1])
    part = Box.of(op).extract(op.source, build, smaller).result
    return expand(build, part, _slice_groups(type.shape), op.part_sizes)


@pattern
def drop_from_insertion(
    op: tensor.InsertSlice | tensor.ParallelInsertSlice, build: Builder
) -> Outcome:
    type = op.source.type
    if 1 not in type.shape or not is_plain(type):
        return None
    if isinstance(op, tensor.ParallelInsertSlice) and op.parent_op is not None:
        build = build.before(op.parent_op)
    build.set_operand(op, 0, collapse(build, op.source, _slice_groups(type.shape)))
    return True
