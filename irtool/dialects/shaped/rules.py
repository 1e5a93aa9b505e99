"""Constraints and rules on shaped types, and arithmetic on sizes that may be unknown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Sized

from irtool.ir.constraints import SIGNLESS_OR_INDEX, Constraint, T
from irtool.ir.core import Operation, Value
from irtool.ir.field_rules import counted
from irtool.ir.traits import shapes_compatible
from irtool.ir.types import RankedType, Shape, ShapedType, Type, element_of


def holding(container: Constraint[T], element: Constraint[Type]) -> Constraint[T]:
    return Constraint(
        f"{container.summary} whose elements are each {element.summary}",
        lambda type: container.accepts(type) and element.accepts(element_of(type)),
    )


def of_rank(container: Constraint[T], rank: int) -> Constraint[T]:
    return Constraint(
        f"{container.summary} of rank {rank}",
        lambda t: container.accepts(t) and isinstance(t, RankedType) and t.rank == rank,
    )


def static(container: Constraint[T]) -> Constraint[T]:
    return Constraint(
        f"{container.summary} of static shape",
        lambda t: container.accepts(t) and isinstance(t, RankedType) and t.is_static,
    )


def list_of_sizes(container: Constraint[T]) -> Constraint[T]:
    return holding(of_rank(container, 1), SIGNLESS_OR_INDEX)


def static_shape(entries: Iterable[int | Value]) -> Shape:
    """A mixed index list, with None for each value."""
    return tuple([entry if isinstance(entry, int) else None for entry in entries])


def mixed_shape(type: RankedType, dynamic_sizes: Iterable[Value]) -> tuple[int | Value, ...]:
    """The shape of `type`, with the next of `dynamic_sizes` for each `?`."""
    values = iter(dynamic_sizes)
    return tuple([next(values) if size is None else size for size in type.shape])


def total(terms: Iterable[int | None]) -> int | None:
    result = 0
    for term in terms:
        if term is None:
            return None
        result += term
    return result


def product(factors: Iterable[int | None]) -> int | None:
    """A zero gives zero, even beside an unknown factor. The rest wraps around at 64 bits."""
    result: int | None = 1
    for factor in factors:
        if factor == 0:
            return 0
        if result is None or factor is None:
            result = None
        else:
            result = (result * factor + (1 << 63)) % (1 << 64) - (1 << 63)
    return result


def may_equal(left: int | None, right: int | None) -> bool:
    return left is None or right is None or left == right


def follows_from(claimed: Sequence[int | None], known: Sequence[int | None]) -> bool:
    """Whether each static entry of `claimed` is that of `known`."""
    return all(claim in (None, fact) for claim, fact in zip(claimed, known, strict=True))


def spell(sizes: Iterable[int | None]) -> str:
    return "[" + ", ".join("?" if size is None else str(size) for size in sizes) + "]"


def require_per_dimension(op: Operation, what: str, given: Sized, type: RankedType) -> None:
    if len(given) != type.rank:
        raise op.error(
            f"needs as many {what} as {type} has dimensions ({type.rank}), but has {len(given)}"
        )


def require_dynamic_sizes(op: Operation, given: Sized, type: RankedType) -> None:
    wanted = type.shape.count(None)
    if len(given) != wanted:
        raise op.error(
            f"needs {counted(wanted, 'size')}, one for each '?' of {type}, but has {len(given)}"
        )


def require_same_element(op: Operation, left: ShapedType, right: ShapedType) -> None:
    if left.element is not right.element:
        raise op.error(f"needs one element type in {left} and {right}")


def require_compatible_shapes(op: Operation, left: ShapedType, right: ShapedType) -> None:
    if not shapes_compatible(left, right):
        raise op.error(f"needs {left} and {right} to agree in rank and in their static sizes")


def require_compatible(op: Operation, left: ShapedType, right: ShapedType) -> None:
    require_same_element(op, left, right)
    require_compatible_shapes(op, left, right)


def require_result(op: Operation, wanted: Type) -> None:
    if op.results[0].type is not wanted:
        raise op.error(f"needs its result to be {wanted}, but it is {op.results[0].type}")


def require_size_per_dimension(op: Operation, sizes: RankedType, result: Type) -> None:
    """`sizes` is the type of the list that holds the shape of `result`."""
    if isinstance(result, RankedType) and sizes.shape != (result.rank,):
        raise op.error(f"needs a shape of static length {result.rank} to give {result}")
