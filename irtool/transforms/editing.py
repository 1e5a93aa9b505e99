"""Makes ops with other operands and sharper types, where those are valid.

A program that is undefined at run time may be valid only while its types hide that. So each new op
is verified, and a rewrite that would give an invalid one does not happen.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import memref, tensor
from irtool.ir.core import Operation, OpT, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.types import AnyTensor, RankedType, Shape, TensorType, Type
from irtool.rewrite import Builder

AnyCast = tensor.Cast | memref.Cast


def checked(build: Builder, op: OpT) -> OpT | None:
    """Insert the new `op` if it is valid. Its regions are not looked at."""
    definition = op.definition
    build.insert(op)
    try:
        if all(field.accepts(v.type) for field in definition.values for v in field.values(op)):
            for rule in definition.signature_rules + ([] if op.regions else definition.rules):
                rule(op)
            return op
    except IRError:
        pass
    build.erase(op)
    return None


def cast_to(build: Builder, value: Value, type: Type) -> Value | None:
    """`value` as a `type`, which the caller knows to be true of it."""
    if value.type is type:
        return value
    is_ranked = isinstance(value.type, TensorType) and isinstance(type, TensorType)
    if is_ranked and not same_encoding(value.type, type):
        return None
    kind = tensor.Cast if isinstance(type, AnyTensor) else memref.Cast
    cast = checked(build, kind([value], [type]))
    return None if cast is None else cast.results[0]


def stand_in(
    build: Builder, old: Operation, new: Operation, types: Sequence[Type] | None = None
) -> list[Value] | None:
    """The results of `new` as `types`, by default those of `old`, whose regions it takes over."""
    if checked(build, new) is None:
        return None
    values = []
    for result, type in zip(new.results, types or old.result_types, strict=True):
        if (value := cast_to(build, result, type)) is None:
            return None
        values.append(value)
    for source, target in zip(old.regions, new.regions, strict=False):
        for block in source.take_blocks().blocks:
            target.append(block)
        for inner in target.entry:
            build.modified(inner)
    return values


def variant(op: OpT, **changes: Any) -> OpT:
    """A detached op like `op` but for the given fields, with empty regions."""
    definition = op.definition
    fields = {field.name: getattr(op, field.name) for field in definition.operands.fields}
    for field in definition.results.fields:
        if field.like is None:
            types = [value.type for value in field.values(op)]
            fields[field.name] = types if field.arity == "many" else next(iter(types), None)
    fields |= {field.name: Region() for field in definition.regions.fields}
    operands, types, attrs, regions, _ = definition.arrange(fields | changes)
    changed = {k: v for k, v in attrs.items() if v is not definition.stored_defaults.get(k)}
    return type(op)(operands, types, {**op.attrs, **changed}, regions).copy_location(op)


def revised(build: Builder, op: Operation, **changes: Any) -> list[Value] | None:
    """Stand-ins for the results of `op`, from an op like it but for the given fields."""
    return stand_in(build, op, variant(op, **changes))


def before_cast(value: Value[Any]) -> Value[Any]:
    """The ranked value that `value` is a cast of, with the same encoding; or else `value`."""
    cast = value.producer
    if isinstance(cast, AnyCast) and isinstance((source := cast.operands[0]).type, RankedType):
        return source if same_encoding(source.type, value.type) else value
    return value


def same_encoding(a: Type, b: Type) -> bool:
    """An encoding may decide how elements are stored, and a cast moves none."""
    return getattr(a, "encoding", None) is getattr(b, "encoding", None)


def strip_cast(value: Value[Any]) -> Value[Any]:
    """`value`, without a cast that only hides what is known of it."""
    cast = value.producer
    return before_cast(value) if isinstance(cast, AnyCast) and cast.is_speculatable else value


def meet(shape: Shape, other: Shape) -> Shape:
    """`shape`, with what `other` knows of its unknown sizes."""
    return tuple([b if a is None else a for a, b in zip(shape, other, strict=True)])


def only_user(value: Value) -> bool:
    return len(value.users) == 1
