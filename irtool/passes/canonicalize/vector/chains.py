"""Patterns that need no list of elements, so they hold for any length and for run-time indices."""

from __future__ import annotations

from irtool.analysis.constants.scalars import Scalar, uniform_element
from irtool.dialects import arith, ub, vector
from irtool.dialects.vector.creation import can_broadcast
from irtool.dialects.vector.indexing import Positioned
from irtool.dialects.vector.rules import UNIT, extents, vector_or_scalar
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr, element_bytes
from irtool.ir.traits import constant_int, constant_of
from irtool.ir.types import FloatType, IntegerType, Type, VectorType, element_of
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import benefit, canonical
from irtool.rewrite.constants import materialize_constant
from irtool.transforms.editing import checked, variant


def _moved(op: Operation) -> list[Value]:
    """The operands that give `op` its elements."""
    indices = (
        len([i for i in op.position if isinstance(i, Value)]) if isinstance(op, Positioned) else 0
    )
    return list(op.operands[: len(op.operands) - indices])


def _broadcast(source: Value, type: Type) -> Value | Operation | None:
    if source.type is type:
        return source
    dims = extents(source.type)
    if element_of(source.type) is type and set(dims) <= {UNIT}:
        return vector.Extract.build(source=source, position=[0] * len(dims), result=type)
    return (
        vector.Broadcast.build(source=source, result=type)
        if can_broadcast(source.type, type)
        else None
    )


@benefit(1)
@canonical
def move_equal_elements(op: vector.Rearranges, build: Builder) -> Outcome:
    """Rearranging copies of one element gives a broadcast of it, a constant, or the element itself.

    Rearranging nothing but poison gives poison.

    Before: transpose(broadcast %s : f32 to vector<4x8xf32>, [1, 0])
    After:  broadcast %s : f32 to vector<8x4xf32>
    """
    moved = _moved(op)
    if all(constant_of(value) is ub.POISON for value in moved):
        return [build.insert(ub.Poison.build(result=type)).result for type in op.result_types]
    element = uniform_element(moved[0])
    if element is None or any(uniform_element(value) is not element for value in moved[1:]):
        return None
    number = constant_of(element) if isinstance(element, Value) else element
    results: list[Value] = []
    for type in op.result_types:
        new: Value | Operation | None
        if isinstance(element, Value) and type is element.type:
            new = element
        elif isinstance(number, Scalar):
            attr = DenseElementsAttr.splat(type, number) if isinstance(type, VectorType) else number
            new = materialize_constant("arith", attr, type)
        else:
            is_done = isinstance(op, vector.Broadcast) and op.source is element
            new = None if is_done or not isinstance(element, Value) else _broadcast(element, type)
        if new is None:
            return None
        results.append(new if isinstance(new, Value) else build.insert(new).results[0])
    return results


@benefit(1)
@canonical
def fold_position(op: Positioned, build: Builder) -> Outcome:
    """The constant indices of an `extract` or `insert` become static.

    An index that is out of bounds gives poison. An op that extracts or inserts the whole vector is
    replaced by it.

    Before: extract %v[%c2]
    After:  extract %v[2]
    """
    position: list[int | Value] = []
    for index, extent in zip(op.position, extents(op.whole_type), strict=False):
        number = constant_int(index)
        if number is not None and (
            number < 0 or (number >= extent.size and not extent.is_scalable)
        ):
            return ub.Poison.build(result=op.results[0].type)
        position.append(index if number is None or number >= extent.size else number)
    if op.part_type is op.whole_type:
        return op.operands[0]
    return None if tuple(position) == op.position else variant(op, position=position)


@canonical
def extract_from_the_source(op: vector.Extract, build: Builder) -> Outcome:
    """An `extract` looks through the op that made its operand.

    That op may be an `extract`, a `broadcast`, or a `shape_cast` that only adds leading dimensions
    of size 1. It may also be an `insert` that is known to cover the position, or to miss it.

    Before: extract (extract %v[%i])[2], extract (insert %x, %v[%i])[%i]
    After:  extract %v[%i, 2], %x
    """
    inner, position, type = op.source.producer, op.position, op.result.type
    if isinstance(inner, vector.Extract):
        return variant(op, source=inner.source, position=inner.position + position)
    if isinstance(inner, vector.Insert) and position[: len(inner.position)] == inner.position:
        rest = position[len(inner.position) :]
        return (
            variant(op, source=inner.value, position=rest)
            if rest
            else _broadcast(inner.value, type)
        )
    if isinstance(inner, vector.Insert):
        pairs = zip(position, inner.position, strict=False)
        is_apart = any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs)
        return variant(op, source=inner.dest) if is_apart else None
    if not isinstance(inner, vector.Broadcast | vector.ShapeCast):
        return None
    source, dims = inner.source, extents(inner.source.type)
    if isinstance(inner, vector.ShapeCast) and not _only_adds_units(inner):
        return None
    rest = position[op.source.type.rank - len(dims) :]
    if rest:
        at = [0 if dim == UNIT else index for index, dim in zip(rest, dims, strict=False)]
        part = vector_or_scalar(dims[len(at) :], op.source.type.element)
        source = build.insert(vector.Extract.build(source=source, position=at, result=part)).result
    return _broadcast(source, type)


def _only_adds_units(op: vector.ShapeCast) -> bool:
    """Whether it only adds leading dimensions of size 1, and so is a broadcast too."""
    return can_broadcast(op.source.type, op.result.type)


@canonical
def simplify_insert(op: vector.Insert, build: Builder) -> Outcome:
    """An `insert` is removed if it writes what is already there.

    It also skips an `insert` right before it that it wholly overwrites.

    Before: insert %b, (insert %a, %v[%i])[%i]
    After:  insert %b, %v[%i]
    """
    part, earlier = op.value.producer, op.dest.producer
    if isinstance(part, vector.Extract) and (part.source, part.position) == (op.dest, op.position):
        return op.dest
    if isinstance(earlier, vector.Insert) and earlier.position[: len(op.position)] == op.position:
        return variant(op, dest=earlier.dest)
    return None


@canonical
def drop_whole_slice(
    op: vector.ExtractStridedSlice | vector.InsertStridedSlice, build: Builder
) -> Outcome:
    """A strided slice that extracts or inserts a whole vector is replaced by that vector.

    Before: extract_strided_slice %v {offsets = [0], sizes = [8]} : vector<8xf32>
    After:  %v
    """
    return op.operands[0] if op.operands[0].type is op.result.type else None


@canonical
def merge_reshapes(
    op: vector.Broadcast | vector.ShapeCast | vector.BitCast, build: Builder
) -> Outcome:
    """Two broadcasts, two shape casts or two bitcasts become one.

    Such an op is removed if it does not change the type. A broadcast also skips a `shape_cast` that
    only adds leading dimensions of size 1. A `shape_cast` skips a transpose that only moves
    dimensions of size 1.

    Before: shape_cast(shape_cast(%v) : vector<32xf32>) : vector<8x4xf32>
    After:  shape_cast(%v) : vector<8x4xf32>
    """
    inner = op.source.producer
    if op.source.type is op.result.type:
        return op.source
    if inner is not None and type(inner) is type(op):
        return checked(build, op.remake(inner.operands, op.result_types))
    if isinstance(op, vector.Broadcast) and isinstance(inner, vector.ShapeCast):
        return _broadcast(inner.source, op.result.type) if _only_adds_units(inner) else None
    if (
        isinstance(op, vector.ShapeCast)
        and isinstance(inner, vector.Transpose)
        and _keeps_order(inner)
    ):
        return variant(op, source=inner.source)
    return None


def _keeps_order(op: vector.Transpose) -> bool:
    dims = extents(op.source.type)
    moved = [dim for dim in op.permutation if dims[dim] != UNIT]
    return moved == sorted(moved)


@canonical
def merge_transposes(op: vector.Transpose, build: Builder) -> Outcome:
    """Two transposes become one, and a transpose that changes nothing is removed.

    One that only moves dimensions of size 1 merges into a `shape_cast` before it. One that only
    moves broadcast dimensions merges into the broadcast.

    Before: transpose(transpose(%v, [1, 0, 2]), [0, 2, 1])
    After:  transpose(%v, [1, 2, 0])
    """
    inner = op.source.producer
    if _keeps_order(op) and op.source.type is op.result.type:
        return op.source
    if isinstance(inner, vector.ShapeCast) and _keeps_order(op):
        return variant(inner, result=op.result.type)
    if isinstance(inner, vector.Transpose):
        order = [inner.permutation[dim] for dim in op.permutation]
        return variant(op, source=inner.source, permutation=order)
    if isinstance(inner, vector.Broadcast):
        dims = extents(inner.source.type)
        start = op.source.type.rank - len(dims)
        if all(op.permutation[at] == at for at, dim in enumerate(dims, start) if dim != UNIT):
            return _broadcast(inner.source, op.result.type)
    return None


@canonical
def fold_bitcast(op: vector.BitCast, build: Builder) -> Outcome:
    """A bitcast of a constant is a constant, and a bitcast of poison is poison.

    Both element types must fill whole bytes, and a splat must stay a splat.

    Before: bitcast dense<0x01010101> : vector<2xi32> to vector<8xi8>
    After:  dense<1> : vector<8xi8>
    """
    constant, type = constant_of(op.source), op.result.type
    if constant is ub.POISON:
        return ub.Poison.build(result=type)
    if not isinstance(constant, DenseElementsAttr):
        return None
    elements = (constant.type.element, type.element)
    if not all(
        isinstance(e, IntegerType | FloatType) and e.width == 8 * element_bytes(e) for e in elements
    ):
        return None
    data, size = constant.data, element_bytes(type.element)
    if constant.is_splat:
        # Repeated to a whole number of new elements, it must hold just one of them.
        data *= size
        if data != data[:size] * (len(data) // size):
            return None
        data = data[:size]
    return arith.Constant.of(DenseElementsAttr(type, data))
