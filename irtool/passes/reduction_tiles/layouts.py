"""The encodings of the tiles that a plan cuts, and what that saves each thread."""

from __future__ import annotations

from math import prod
from typing import Any

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.analysis.distributions import spread_of
from irtool.dialects import arith, tt, ttg
from irtool.dialects.ck_tile import Distribution
from irtool.dialects.tt.layouts import Blocked, Layout, OldBlocked, share_out
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import Elementwise, Pure
from irtool.ir.types import TensorType, Type
from irtool.passes.reduction_tiles import ck_rule
from irtool.passes.reduction_tiles.plan import Plan
from irtool.passes.reduction_tiles.steps import Axis, Refusal, is_tile
from irtool.rewrite import Builder

_DEFAULT_WARPS, _DEFAULT_WARP_SIZE = 4, 32
_MOST_REMADE = 16


def _layout_of(type: Type) -> Layout | None:
    return Layout.of(type.encoding, type.rank) if isinstance(type, TensorType) else None


def _shape(type: TensorType, dim: int | None = None, extent: int = 0) -> list[int]:
    return [extent if n == dim else size or 1 for n, size in enumerate(type.shape)]


def _encoded(type: TensorType, encoding: Attribute | None) -> TensorType:
    return TensorType(type.shape, type.element, encoding)


def refitted(old: Blocked, shape: list[int], axis: int) -> Blocked:
    """`old`, unless its runs outgrow the axis, or it leaves threads idle there that rows could use.

    A new layout has as many lanes and warps, and like CK's, up to four lanes a row.
    """
    others = [dim for dim in old.order if dim != axis]
    # Only a run in the fastest dimension is a vector; any other is better shared out.
    runs = [
        min(old.runs[dim], size) if dim == old.order[0] else 1 for dim, size in enumerate(shape)
    ]
    threads = [lanes * warps for lanes, warps in zip(old.lanes, old.warps, strict=True)]
    has_idle_threads = old.runs[axis] * threads[axis] > shape[axis]
    has_spare_rows = any(shape[dim] > runs[dim] * threads[dim] for dim in others)
    if old.runs[axis] <= shape[axis] and not (has_idle_threads and has_spare_rows):
        return old
    sharing = min(ck_rule.LANES_PER_ROW, shape[axis])
    runs[axis] = min(runs[axis], shape[axis] // sharing)
    room = [size // run for size, run in zip(shape, runs, strict=True)]
    sharing = min(sharing, prod(old.lanes))
    room[axis] //= sharing
    lanes = list(share_out(prod(old.lanes) // sharing, room, [*others, axis]))
    room = [size // count for size, count in zip(room, lanes, strict=True)]
    lanes[axis] *= sharing
    warps = share_out(prod(old.warps), room, [*others, axis])
    return old.replace(runs=tuple(runs), lanes=tuple(lanes), warps=warps)


class Layouts:
    """All tiles whose layouts have one parent keep one parent, as Triton's ops demand."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._extent = plan.cut.extent
        shapes: dict[tuple[Blocked, int], list[int]] = {}
        for tile, dim in plan.tiles:
            type: Any = tile.type
            layout = _layout_of(type)
            if plan.is_triton and layout:
                shape, key = layout.parent_shape(_shape(type, dim, self._extent)), _key(layout, dim)
                shapes[key] = list(map(max, shape, shapes.get(key, shape)))
            elif type.encoding and (plan.is_triton or not isinstance(type.encoding, Distribution)):
                raise Refusal(
                    "a tile has an encoding that irtool cannot adapt to a smaller shape", tile
                )
        # Up to Triton 3.2 the dialect has another name, in which no conversion is known here.
        self._parents = {
            (parent, axis): refitted(parent, shape, axis)
            for (parent, axis), shape in shapes.items()
            if not isinstance(parent, OldBlocked)
        }
        if not all(self._still_fits(step.op, step.axis) for step in plan.steps):
            self._parents = {}

    def _still_fits(self, op: Operation, axis: Axis) -> bool:
        """Whether a transpose's new layout follows from its operand's. The old ones always do."""
        if not isinstance(op, tt.Trans):
            return True
        old = _layout_of(op.source.type), _layout_of(op.result.type)
        (before,), (after,) = axis
        if not (old[0] and old[1]) or before is None or after is None:
            return True
        source, result = self._moved(old[0], before), self._moved(old[1], after)
        if (source, result) == old:
            return True
        return not source.sliced and Layout(source.parent.permuted(op.order)) == result

    def _moved(self, layout: Layout, dim: int) -> Layout:
        return layout._replace(parent=self._parents.get(_key(layout, dim), layout.parent))

    def resized(self, type: TensorType, dim: int, *, is_tail: bool = False) -> TensorType:
        encoding, extent = type.encoding, 1 if is_tail else self._extent
        if isinstance(encoding, Distribution):
            encoding = None if is_tail else ck_rule.respread(encoding, dim, extent)
        elif (layout := _layout_of(type)) and (new := self._moved(layout, dim)) != layout:
            encoding = new.encoding
        shape = [extent if n == dim else size for n, size in enumerate(type.shape)]
        return TensorType(shape, type.element, encoding)

    def reduced(self, result: Type, source: Type, axis: int) -> Type:
        """`result` with the layout that reducing `source` gives."""
        layout, old = _layout_of(source), _layout_of(result)
        if not (layout and old and isinstance(result, TensorType)) or layout.parent == old.parent:
            return result
        return _encoded(result, Layout(layout.parent, (axis, *layout.sliced)).encoding)

    def converted(self, build: Builder, value: Value, like: Type) -> Value:
        """`value` in the layout of `like`."""
        if not (isinstance(like, TensorType) and is_tile(value)):
            return value
        return _Conversion(build).of(value, like.encoding)

    def savings(self) -> str:
        """For a remark: what a thread holds of the largest tile, and shuffles in all reductions."""
        plan = self._plan
        spreads = {tile: pair for tile in plan.tiles if (pair := self._spreads(*tile))}
        if not spreads:
            return ""
        tile, dim = max(spreads, key=lambda tile: spreads[tile][0].elements_per_thread)
        old, new = spreads[tile, dim]
        reduced = [(step.reductions, step.inputs[0]) for step in plan.steps if step.reductions]
        before, after = (
            sum(
                n * spreads[at][side].shuffles_to_reduce(at[1])
                for n, at in reduced
                if at in spreads
            )
            for side in (0, 1)
        )
        text = (
            f"; per thread, elements {old.elements_per_thread} -> {new.elements_per_thread}"
            f" and shuffles {before} -> {after}"
        )
        if plan.is_triton:
            assumed = f" (in Triton's default layout for {_DEFAULT_WARPS} warps)"
            return text + ("" if _layout_of(tile.type) else assumed)
        text += (
            f"; threads {old.warps * old.warp_size} -> {new.warps * new.warp_size}"
            f", vector width {ck_rule.vector_width(old)} -> {ck_rule.vector_width(new)}"
        )
        misfit = ck_rule.misfit(new.shape, dim, new.warp_size)
        return text + (
            f"; a fallback distribution replaces CK's rule, because {misfit}" if misfit else ""
        )

    def _spreads(self, tile: Value[Any], dim: int) -> tuple[Distribution, Distribution] | None:
        old, new = (self._spread(type) for type in (tile.type, self.resized(tile.type, dim)))
        return (old, new) if old and new else None

    def _spread(self, type: TensorType) -> Distribution | None:
        if spread := spread_of(type):
            return spread.distribution
        if not self._plan.is_triton:
            return None
        shape = _shape(type)
        default = Layout(Blocked.filling(shape, _DEFAULT_WARP_SIZE, _DEFAULT_WARPS))
        return default.distribution(shape)


def _key(layout: Layout, dim: int) -> tuple[Blocked, int]:
    return layout.parent, layout.dims[dim]


class _Conversion:
    """A conversion goes through shared memory, so a short computation is repeated instead."""

    def __init__(self, build: Builder) -> None:
        self._build = build
        self._budget = _MOST_REMADE

    def of(self, value: Value[Any], encoding: Attribute | None) -> Value:
        if not is_tile(value) or value.type.encoding is encoding:
            return value
        type = _encoded(value.type, encoding)
        self._budget -= 1
        op = self._remade(value.producer, type) if self._budget > 0 else None
        return self._build.insert(op or ttg.ConvertLayout([value], [type])).results[0]

    def _remade(self, op: Operation | None, type: TensorType) -> Operation | None:
        if op is None or len(op.results) > 1:
            return None
        if isinstance(op, arith.Constant):
            number = uniform_scalar(op.value)
            return arith.Constant.of(DenseElementsAttr.splat(type, number)) if number else None
        encoding = type.encoding
        if isinstance(op, tt.ExpandDims) and (layout := _layout_of(type)):
            encoding = Layout(layout.parent, (op.axis, *layout.sliced)).encoding
        elif not isinstance(op, tt.MakeRange | tt.Splat | tt.Broadcast) and not (
            isinstance(op, Elementwise) and isinstance(op, Pure | arith.Wrapping)
        ):
            return None
        return op.remake([self.of(value, encoding) for value in op.operands], [type])
