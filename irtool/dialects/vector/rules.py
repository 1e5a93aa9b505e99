"""The constraints, attributes and rules that the ops of the vector dialect share."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from irtool.dialects.shaped.rules import holding, of_rank
from irtool.ir.attributes import EnumAttr, Enumeration
from irtool.ir.constraints import ANY_FLOAT, ANY_INTEGER, Constraint, exactly, instance_of
from irtool.ir.core import Operation
from irtool.ir.kinds import Kind, enum_of
from irtool.ir.types import I1, INDEX, FloatType, IntegerType, Type, VectorType, element_of

VECTOR = instance_of("a vector", VectorType)
VECTOR_1D = of_rank(VECTOR, 1)
VECTOR_ND: Constraint[VectorType] = Constraint(
    "a vector of rank 1 or more", lambda type: isinstance(type, VectorType) and type.rank > 0
)
FIXED_VECTOR: Constraint[VectorType] = Constraint(
    "a vector of fixed length", lambda type: isinstance(type, VectorType) and not type.scalable
)
SCALABLE_1D: Constraint[VectorType] = Constraint(
    "a scalable vector of rank 1", lambda t: isinstance(t, VectorType) and t.scalable == (True,)
)
MASK = holding(VECTOR, exactly("an i1", I1))
FLOAT_VECTOR = holding(VECTOR, ANY_FLOAT)
INDEX_VECTOR = holding(VECTOR_ND, ANY_INTEGER | exactly("an index", INDEX))

POISON_INDEX = -1
"""As a position, it makes the elements that it picks poison."""

COMBINERS: dict[str, tuple[str | None, str | None]] = {
    "add": ("addi", "addf"),
    "mul": ("muli", "mulf"),
    "minui": ("minui", None),
    "minsi": ("minsi", None),
    "minnumf": (None, "minnumf"),
    "maxui": ("maxui", None),
    "maxsi": ("maxsi", None),
    "maxnumf": (None, "maxnumf"),
    "and": ("andi", None),
    "or": ("ori", None),
    "xor": ("xori", None),
    "maximumf": (None, "maximumf"),
    "minimumf": (None, "minimumf"),
}
"""For each kind of reduction, its op in arith for integers and its op for floats."""
KIND = Enumeration("vector.kind", COMBINERS)


def in_angles(enumeration: Enumeration) -> Kind[EnumAttr]:
    """An enum that an op's syntax spells `<case>`."""
    kind = enum_of(enumeration)
    kind.declared_name = enumeration.name
    return kind


def combiner(kind: str, element: Type) -> str | None:
    """The name, without `arith.`, of the op that combines two elements."""
    integers, floats = COMBINERS[kind]
    if isinstance(element, FloatType):
        return floats
    return integers if element is INDEX or isinstance(element, IntegerType) else None


def require_combiner(op: Operation, kind: str, element: Type) -> None:
    if combiner(kind, element) is None:
        raise op.error(f"cannot combine elements of type {element} with '{kind}'")


class Extent(NamedTuple):
    """One dimension of a vector. A scalable one is `size` times `vector.vscale` long."""

    size: int
    is_scalable: bool = False


UNIT = Extent(1)


def extents(type: Type) -> list[Extent]:
    """The dimensions of a vector. A scalar has none."""
    if not isinstance(type, VectorType):
        return []
    flags = type.scalable or (False,) * type.rank
    return [Extent(size or 0, flag) for size, flag in zip(type.shape, flags, strict=True)]


def shape_of(type: Type) -> tuple[int, ...]:
    return tuple([extent.size for extent in extents(type)])


def vector_of(dims: Iterable[Extent], element: Type) -> VectorType:
    dims = list(dims)
    return VectorType([dim.size for dim in dims], element, [dim.is_scalable for dim in dims])


def vector_or_scalar(dims: Iterable[Extent], element: Type) -> Type:
    vector = vector_of(dims, element)
    return vector if vector.rank else element


def row_bits(type: Type, index_bits: int | None = None) -> int | None:
    """The number of bits along the last dimension. None if an element has no known width."""
    element = element_of(type)
    if isinstance(element, IntegerType | FloatType):
        return element.width * prod(shape_of(type)[-1:])
    return index_bits * prod(shape_of(type)[-1:]) if index_bits and element is INDEX else None


def is_scalable(op: Operation) -> bool:
    """Whether an operand or a result of `op` is a scalable vector."""
    types = (*op.operand_types, *op.result_types)
    return any(isinstance(type, VectorType) and type.scalable for type in types)


def require_type(op: Operation, what: str, given: Type, wanted: Type) -> None:
    if given is not wanted:
        raise op.error(f"needs {what} to be {wanted}, but it is {given}")
