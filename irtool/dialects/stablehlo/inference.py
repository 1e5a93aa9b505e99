"""The shape rules of StableHLO. One rule serves the verifier, the size analysis and a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Sized
from typing import Any, ClassVar

from irtool.dialects.scalar_bodies import is_number
from irtool.dialects.shaped.rules import holding, of_rank, spell, static
from irtool.ir.constraints import ANY_INTEGER, RANKED_TENSOR, exactly
from irtool.ir.core import Operation, Value
from irtool.ir.sizes import Formula, HasResultSizes, Size, extents
from irtool.ir.traits import NeedsRanks, NoEffect
from irtool.ir.types import INDEX, TensorType, Type

AnySize = Size | Formula | None
Sizes = Sequence[AnySize]

SIGNATURE = " attr-dict `:` functional-type(operands, results)"
INDICES = holding(RANKED_TENSOR, ANY_INTEGER | exactly("an index", INDEX))
INDEX_LIST = static(of_rank(INDICES, 1))
SCALAR = of_rank(RANKED_TENSOR, 0)


class Violation(Exception):
    """A constraint of the specification does not hold. The message continues "'name' op"."""


class InfersShapes(HasResultSizes, NeedsRanks):
    infer_shapes: ClassVar[Callable[..., Sequence[Sizes]]]
    """`infer_shapes(self, *shapes)` takes the shape of each operand and gives that of each result.

    It raises a `Violation` if they do not fit the op. A size that is no `int` is not known yet.
    """

    @property
    def has_static_shapes(self) -> bool:
        types = (*self.operand_types, *self.result_types)
        return all(isinstance(type, TensorType) and type.is_static for type in types)

    def result_sizes(self, result: Value[Any]) -> Sizes:
        return self.infer_shapes(*map(extents, self.operands))[self.results.index(result)]

    def verify_signature(self) -> None:
        try:
            shapes = self.infer_shapes(*map(extents, self.operands))
        except Violation as violation:
            raise self.error(str(violation)) from None
        if len(shapes) != len(self.results):
            raise self.error(f"needs {len(shapes)} results, but has {len(self.results)}")
        for shape, type in zip(shapes, self.result_types, strict=True):
            assert isinstance(type, TensorType)
            if not may_match(shape, type.shape):
                raise self.error(f"gives the shape {spelled(shape)}, but its result is {type}")


class ArrayOp(InfersShapes, NoEffect):
    """Is defined wherever its shapes fit."""

    @property
    def is_speculatable(self) -> bool:
        return self.has_static_shapes


class Rearranges(ArrayOp):
    """Its result has the element type of its first operand."""

    def verify_signature(self) -> None:
        require_one_element(self, self.operands[0], self.results[0])


class TakesSizes(NoEffect):
    """Has sizes as operands, and is undefined if they do not fit."""

    @property
    def is_speculatable(self) -> bool:
        return False


def require(holds: object, message: str) -> None:
    if not holds:
        raise Violation(message)


def known(size: AnySize) -> int | None:
    return size if isinstance(size, int) else None


def spelled(shape: Sizes) -> str:
    return spell(map(known, shape))


def may_match(*shapes: Sizes) -> bool:
    return len(set(map(len, shapes))) == 1 and all(
        len(set(map(known, sizes)) - {None}) <= 1 for sizes in zip(*shapes, strict=True)
    )


def matched(what: str, *shapes: Sizes) -> list[AnySize]:
    """The one shape that all must be, with each size as exact as one of them has it."""
    if not may_match(*shapes):
        raise Violation(f"needs {what} to agree, but has {' and '.join(map(spelled, shapes))}")
    return [
        next((size for size in sizes if isinstance(size, int)), sizes[0])
        for sizes in zip(*shapes, strict=True)
    ]


def other_dims(rank: int, *taken: Sequence[int]) -> list[int]:
    return [dim for dim in range(rank) if not any(dim in dims for dims in taken)]


def require_dims(what: str, dims: Sequence[int], rank: int, *, ordered: bool = False) -> None:
    """`dims` are different dimensions of a tensor of this rank."""
    for dim in dims:
        require(0 <= dim < rank, f"has {dim} as {what}, which a tensor of rank {rank} lacks")
    require(len(set(dims)) == len(dims), f"has a repeated {what} in {list(dims)}")
    require(not ordered or sorted(dims) == list(dims), f"needs each {what} in rising order")


def require_count(what: str, given: Sized, count: int) -> None:
    require(len(given) == count, f"needs {count} {what}, but has {len(given)}")


def require_lists(what: str, count: int, *shapes: Sizes) -> None:
    """Each of `shapes` is that of a list of `count` numbers."""
    for shape in shapes:
        require(may_match(shape, [count]), f"needs {count} {what}, but has {spelled(shape)}")


def same_elements(left: Type, right: Type) -> bool:
    """Quantized types may differ in their scales and axes."""
    return left is right or not (is_number(left) or is_number(right))


def require_one_element(op: Operation, first: Value[Any], *others: Value[Any]) -> None:
    for other in others:
        if not same_elements(first.type.element, other.type.element):
            raise op.error(f"needs one element type in {first.type} and {other.type}")
