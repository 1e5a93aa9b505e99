"""Follows each element through the ops that only rearrange, and finds one op that does it all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from irtool.analysis.constants.evaluation import MAX_ELEMENTS
from irtool.dialects import arith, ub, vector
from irtool.dialects.vector.creation import can_broadcast
from irtool.dialects.vector.lanes import Lane, strides_of
from irtool.dialects.vector.rules import is_scalable, shape_of
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value, signature_of
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_of
from irtool.ir.types import Type, VectorType
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import checked

Origin = tuple[Value, int] | None
"""A value and the number of one of its elements, or None for poison."""

# Each op of a long chain looks back along it, so one look may move only this many elements.
_EFFORT = 4 * MAX_ELEMENTS
_COST_OF_A_STEP = 32
_REMEMBERED = 256
_KNOWN: dict[object, Sequence[Sequence[Lane]] | None] = {}

_INSERTS = (vector.Insert, vector.InsertStridedSlice)
_MERGES = (*_INSERTS, vector.FromElements, vector.Shuffle, vector.Interleave)


def _lanes(op: Operation | None) -> Sequence[Sequence[Lane]] | None:
    if not isinstance(op, vector.Rearranges):
        return None
    key = signature_of(op)
    if key not in _KNOWN:
        if len(_KNOWN) >= _REMEMBERED:
            _KNOWN.clear()
        sizes = [prod(shape_of(type)) for type in op.result_types]
        _KNOWN[key] = None if is_scalable(op) or sum(sizes) > MAX_ELEMENTS else op.lanes()
    return _KNOWN[key]


def _origins(value: Value) -> Iterator[list[Origin]]:
    """Where the elements of `value` lie: in the operands of its op, and then ever further back."""
    origins: list[Origin] = [(value, lane) for lane in range(prod(shape_of(value.type)))]
    for _ in range(_EFFORT // (len(origins) + _COST_OF_A_STEP)):
        last: Operation | None = None
        for op in dict.fromkeys(origin[0].producer for origin in origins if origin):
            # Going back through the latest op first lets all paths meet where they parted.
            is_later = last is None or (op and op.parent is last.parent and last.is_before(op))
            if is_later and _lanes(op) is not None:
                last = op
        if last is None or (lanes := _lanes(last)) is None:
            return
        for at, origin in enumerate(origins):
            if origin and origin[0].producer is last:
                lane = lanes[origin[0].index][origin[1]]
                is_poison = lane is None or constant_of(last.operands[lane[0]]) is ub.POISON
                origins[at] = None if is_poison or not lane else (last.operands[lane[0]], lane[1])
        yield list(origins)


def _constant(origins: Sequence[Origin], type: Type) -> Operation | None:
    """Any number may stand for poison."""
    numbers: list[Attribute | None] = []
    for origin in origins:
        attr = origin and constant_of(origin[0])
        if origin and isinstance(attr, DenseElementsAttr):
            attr = attr.element(origin[1])
        if origin and not isinstance(attr, IntegerAttr | FloatAttr):
            return None
        numbers.append(attr)
    filler = next(filter(None, numbers), None)
    if filler is None:
        return ub.Poison.build(result=type)
    if not isinstance(type, VectorType):
        return None if getattr(type, "sign", "") else arith.Constant.of(filler)
    return arith.Constant.of(DenseElementsAttr.of(type, [each or filler for each in numbers]))


def _one_source(origins: Sequence[Origin]) -> tuple[Value, list[int]] | None:
    sources = {origin and origin[0] for origin in origins}
    if len(sources) > 1 or (source := sources.pop()) is None:
        return None
    return source, [origin[1] for origin in origins if origin]


def _candidates(source: Value, lanes: Sequence[int], type: Type) -> Iterator[Operation]:
    """The ops on `source` that may pick `lanes`, the simplest first. Some may not be valid."""
    if can_broadcast(source.type, type):
        yield vector.Broadcast.build(source=source, result=type)
    if not isinstance(source.type, VectorType):
        return
    whole, shape = shape_of(source.type), shape_of(type)
    steps = strides_of(whole)
    first = [lanes[0] // step % size for step, size in zip(steps, whole, strict=True)]
    if len(shape) <= len(whole):
        position = first[: len(whole) - len(shape)]
        yield vector.Extract.build(source=source, position=position, result=type)
    if not isinstance(type, VectorType):
        return
    yield vector.ShapeCast.build(source=source, result=type)
    if len(shape) == len(whole):
        ones = [1] * len(shape)
        box = {"offsets": first, "sizes": shape, "strides": ones}
        yield vector.ExtractStridedSlice.build(source=source, result=type, **box)
    if sorted(shape) == sorted(whole):
        units = iter([dim for dim, size in enumerate(whole) if size == 1])
        dims = {step: dim for dim, step in enumerate(steps) if whole[dim] > 1}
        pairs = zip(shape, strides_of(shape), strict=True)
        order = [dims.get(lanes[step], -1) if size > 1 else next(units) for size, step in pairs]
        yield vector.Transpose.build(source=source, permutation=order, result=type)


def _one_op(build: Builder, source: Value, lanes: Sequence[int], type: Type) -> Value | None:
    wanted = [(0, lane) for lane in lanes]
    for op in _candidates(source, lanes, type):
        if checked(build, op):
            if (picked := _lanes(op)) and picked[0] == wanted:
                return op.results[0]
            build.erase(op)
    return None


def _at_hand(build: Builder, origins: Sequence[Origin], type: Type) -> Value | None:
    """A constant, or a value that is there already."""
    found = _one_source(origins)
    if found and found[0].type is type and found[1] == list(range(len(origins))):
        return found[0]
    # The inserts that follow may still fill the poison in.
    if None in origins and any(origins) and isinstance(build.op, _INSERTS):
        return None
    constant = _constant(origins, type)
    return build.insert(constant).results[0] if constant else None


@canonical
def trace_elements(op: vector.Rearranges, build: Builder) -> Outcome:
    """A chain of ops that only rearrange is replaced by at most one op that has the same result.

    The pattern follows each element back to where it came from. The replacement is an existing
    value, a constant, or one `broadcast`, `extract`, `shape_cast`, `extract_strided_slice`,
    `transpose` or `from_elements`. The vectors must have a fixed size of at most 4,096 elements.

    Before: insert %b, (insert %a, %v[0])[1] : vector<2xf32>
    After:  from_elements %a, %b
    """
    if len(op.results) != 1 or _lanes(op) is None:
        return None
    type, steps = op.results[0].type, []
    for origins in _origins(op.results[0]):
        if value := _at_hand(build, origins, type):
            return value
        steps.append(origins)
        if isinstance(op, _INSERTS) and _is_inside_chain(op):
            break
    # An op on the same operands is simpler only than one that merges several.
    for origins in steps[not isinstance(op, _MERGES) :][::-1]:
        if (found := _one_source(origins)) and (value := _one_op(build, *found, type)):
            return value
    if isinstance(type, VectorType) and not isinstance(op, vector.FromElements | vector.Broadcast):
        for origins in steps:
            if all(origin and origin[0].type is type.element for origin in origins):
                elements = [origin[0] for origin in origins if origin]
                return vector.FromElements.build(elements=elements, result=type)
    return None


def _is_inside_chain(op: Operation) -> bool:
    users = op.results[0].users
    return len(users) == 1 and isinstance(next(iter(users)), _INSERTS)


@canonical
def trace_each_result(op: vector.ToElements | vector.Deinterleave, build: Builder) -> Outcome:
    """A result of `to_elements` or `deinterleave` is replaced by a constant or existing value.

    Before: to_elements(from_elements %a, %b)
    After:  %a, %b
    """
    if _lanes(op) is None or (_lanes(op.source.producer) is None and not constant_of(op.source)):
        return None
    is_changed = False
    for result in op.results:
        for origins in _origins(result) if result.users else ():
            if value := _at_hand(build, origins, result.type):
                build.replace_uses(result, value)
                is_changed = True
                break
    return is_changed


@canonical
def unpack_the_source(op: vector.ToElements, build: Builder) -> Outcome:
    """A `to_elements` of a rearranged vector takes apart the vector that it was made of.

    That must be the only operand of the rearrangement, and have no more elements than its result.

    Before: %a, %b, %c, %d = to_elements(broadcast %v : vector<2xf32> to vector<2x2xf32>)
    After:  %a, %b = to_elements(%v); %c = %a; %d = %b
    """
    inner = op.source.producer
    if inner is None or (lanes := _lanes(inner)) is None or len(inner.operands) != 1:
        return None
    (source,) = inner.operands
    if not isinstance(source.type, VectorType) or (count := source.type.size or 0) > len(
        op.results
    ):
        return None
    new = vector.ToElements.build(source=source, elements=[source.type.element] * count)
    picks = [lane[1] for lane in lanes[op.source.index] if lane]
    build.insert(new)
    return [new.results[lane] for lane in picks] if len(picks) == len(op.results) else None
