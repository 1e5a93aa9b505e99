"""How Triton's ops are cut."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod

from irtool.dialects import arith, tt, ttg
from irtool.ir.attributes import UNIT, Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.types import I1, I32, FloatType, IntegerType, TensorType
from irtool.passes.reduction_tiles.combiners import (
    adds_nothing,
    combined,
    combiner_of,
    repeated,
    term_of,
)
from irtool.passes.reduction_tiles.masks import Edge, Unbounded, source_dim
from irtool.passes.reduction_tiles.steps import (
    ORDERED,
    PER_ROW,
    UNEVEN_TAIL,
    Axis,
    Cut,
    Cutter,
    Fact,
    Knowledge,
    Refusal,
    Step,
    Varying,
    first_varying,
    is_tile,
    shape_of,
)
from irtool.transforms.resizing import resize

_FALSE = IntegerAttr(0, I1)


def power_of_two(extent: int) -> int:
    return 1 << max(extent - 1, 0).bit_length()


class Range(Step):
    op: tt.MakeRange

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        return Varying(self.op)

    def attrs(self, extent: int) -> Mapping[str, Attribute]:
        return {**self.op.attrs, "end": IntegerAttr(self.op.start + extent, I32)}


def keeps_tile(op: Operation) -> bool:
    """Whether `op` is a reshape that may leave all as it is, as that of `tl.sum(x)` on a row."""
    return isinstance(op, tt.Reshape) and op.source.type is op.result.type


class Move(Step):
    op: Operation

    @classmethod
    def axes(cls, op: Operation) -> Iterable[Axis]:
        if all(map(is_tile, (*op.operands, *op.results))):
            for dim in range(len(shape_of(op.results[0]))):
                yield Axis((source_dim(op, dim),), (dim,))

    def resized(self, c: Cutter, operands: Sequence[Value], *, is_tail: bool) -> Sequence[Value]:
        type = c.type_of(*self.outputs[0], is_tail=is_tail)
        if not self.inputs:
            operands = [c.converted(operands[0], type)]
        if (
            isinstance(self.op, tt.Broadcast | tt.Reshape | ttg.ConvertLayout)
            and operands[0].type is type
        ):
            return operands
        return super().resized(c, operands, is_tail=is_tail)


class _Access(Step):
    op: tt.Load | tt.Store

    def __init__(self, op: tt.Load | tt.Store, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        tile, dim = self.inputs[0]
        edge = known.masks.edge(op.mask, dim) if op.mask else None
        self.unbounded = edge.limit if isinstance(edge, Unbounded) else None
        """The run-time `n` of a mask that nothing bounds."""
        is_short = isinstance(edge, Edge) and power_of_two(edge.extent) < (shape_of(tile)[dim] or 0)
        self.edge = edge if is_short and isinstance(edge, Edge) and not edge.beyond else None

    @classmethod
    def axes(cls, op: tt.Load | tt.Store) -> Iterable[Axis]:
        return super().axes(op) if is_tile(op.ptr) and tt.pointee_of(op.ptr.type) else ()


class Load(_Access):
    op: tt.Load

    def __init__(self, op: tt.Load, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        if self.edge:
            self.live, self.promised = self.edge.extent, self.edge.promised

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        op = self.op
        if op.is_volatile:
            raise Refusal("a load is volatile", op)
        if op.mask is None or operands[1] is not _FALSE:
            return Varying(op)
        if op.other is not None:
            return operands[2]
        # What is masked off is undefined, so it may as well be zero.
        element = tt.pointee_of(op.ptr.type)
        if isinstance(element, FloatType):
            return FloatAttr.of(0.0, element)
        return IntegerAttr(0, element) if isinstance(element, IntegerType) else Varying(op)

    def tail(self, c: Cutter) -> Sequence[Value]:
        return [tail for tail in c.tails(self)[2:] if tail]


class Store(_Access):
    op: tt.Store
    writes = True

    def __init__(self, op: tt.Store, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        self.reach = self.edge.extent if self.edge else 0

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        if self.op.mask is None or operands[2] is not _FALSE:
            raise Refusal("a store may write the padding", self.op)
        return PER_ROW


def _has_free_order(op: tt.Reduce) -> bool:
    args, totals = op.body.entry.args, op.body.entry.terminator.operands
    return not op.is_ordered and list(map(term_of, args, totals)) == args[len(op.results) :]


class Flatten(Step):
    """The reshape of a `tl.sum(x)` without an axis, with the reductions of its one row."""

    op: tt.Reshape
    reductions = 1

    @classmethod
    def axes(cls, op: tt.Reshape) -> Iterable[Axis]:
        source, row = op.source.type, op.result.type
        is_reduced = all(
            isinstance(user, tt.Reduce) and len(user.sources) == 1 and is_effect_free(user)
            for user in op.result.users
        )
        if is_reduced and row.rank == 1 and not (source.encoding or row.encoding):
            yield from (Axis((dim,), (None,)) for dim in range(source.rank))

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        for user in self.op.result.users:
            if not (isinstance(user, tt.Reduce) and _has_free_order(user)):
                raise Refusal(ORDERED, user)
        if not isinstance(term := operands[0], Attribute):
            cause = term.cause if isinstance(term, Varying) else self.op
            raise Refusal(
                "a reduction over all axes reads the padding, which is not a constant", cause
            )
        self._term = term
        return PER_ROW

    def cut(self, c: Cutter) -> Sequence[Value]:
        (source,) = c.cut_operands(self)
        size = prod(tt.shape_of(source.type))
        dropped = prod(tt.shape_of(self.op.result.type)) - size
        for user in list(self.op.result.users):
            combiner = combiner_of(user.regions[0].entry.terminator.operands[0])
            if not adds_nothing(combiner, self._term, dropped):
                build, (total,) = c.build.after(user), user.results
                readers = set(total.users)
                term = build.insert(arith.Constant.of(self._term)).result
                whole = combined(build, combiner, total, repeated(build, combiner, term, dropped))
                total.replace_uses(whole, readers.__contains__)
        row = TensorType([size], self.op.result.type.element)
        return c.build.insert(tt.Reshape([source], [row], {"allow_reorder": UNIT})).results


class Reduce(Step):
    op: tt.Reduce

    def __init__(self, op: tt.Reduce, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        self.reductions = 0 if self.outputs else len(op.results)
        self._terms: Sequence[Fact] = ()

    @classmethod
    def axes(cls, op: tt.Reduce) -> Iterable[Axis]:
        count = len(op.results)
        for dim in range(op.sources[0].type.rank if is_effect_free(op) else 0):
            kept = None if dim == op.axis else dim - (dim > op.axis)
            yield Axis((dim,) * count, (kept,) * count)

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        op, varying = self.op, first_varying(operands)
        if self.reductions:
            if not _has_free_order(op):
                raise Refusal(ORDERED, op)
            if varying:
                raise Refusal(UNEVEN_TAIL, varying.cause)
            self._terms = operands
        return varying or PER_ROW

    def resized(self, c: Cutter, operands: Sequence[Value], *, is_tail: bool) -> Sequence[Value]:
        if not self.reductions:
            return super().resized(c, operands, is_tail=is_tail)
        op = self.op
        pairs = zip(op.result_types, operands, strict=True)
        types = [c.reduced_type(type, source.type, op.axis) for type, source in pairs]
        return resize(op, operands, c.build, types=types).results

    def cut(self, c: Cutter) -> Sequence[Value]:
        results = super().cut(c)
        if not self.reductions:
            return results
        # Reducing an axis of extent 1 drops it, and gives the layout that the result has.
        tiles = self.tail(c)
        folded = []
        for n, (total, tail) in enumerate(zip(results, c.tails(self), strict=True)):
            assert tail is not None
            combiner = combiner_of(self.op.body.entry.terminator.operands[n])
            if not adds_nothing(combiner, self._terms[n], c.padding):
                term = repeated(c.build, combiner, tiles[n] if is_tile(tail) else tail, c.padding)
                total = combined(c.build, combiner, total, c.splat(term, total.type))
            folded.append(c.converted(total, self.op.results[n].type))
        return folded

    def tail(self, c: Cutter) -> Sequence[Value]:
        return self.resized(c, c.tail_tiles(self), is_tail=True)
