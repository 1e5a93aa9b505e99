"""How an op states the sizes of its results. It builds no IR: the answer is a description."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, Literal, NamedTuple

from irtool.ir.core import Operation, Value
from irtool.ir.types import RankedType


class Extent(NamedTuple):
    """The size of dimension `dim` of `shaped`."""

    shaped: Value[Any]
    dim: int


Size = int | Value | Extent
"""A size that takes no arithmetic: a number, an index value, or that of a dimension."""


class Formula(NamedTuple):
    """The `operator` "add", "mul", "floordiv" or "ceildiv", applied to sizes.

    It takes two or more `terms`, from left to right.
    """

    operator: Literal["add", "mul", "floordiv", "ceildiv"]
    terms: tuple[Size | Formula, ...]


class HasResultSizes(Operation):
    """Knows the sizes of its results from its operands.

    An `Elementwise` or `DestinationStyle` op needs this only where it differs from their rule.
    """

    def result_sizes(self, result: Value[Any]) -> Sequence[Size | Formula | None] | None:
        """An entry for each dimension of the ranked `result`.

        An entry is a number, an operand of the op, an `Extent`, a `Formula`, or None for what is
        not known. It need hold only where the op is defined.
        """
        raise NotImplementedError


class KeepsShape(HasResultSizes):
    """Its result has the sizes of its first operand."""

    def result_sizes(self, result: Value[Any]) -> Sequence[Size] | None:
        source = self.operands[0]
        is_alike = isinstance(source.type, RankedType) and source.type.rank == result.type.rank
        return extents(source) if is_alike else None


def extents(shaped: Value[Any]) -> list[Size]:
    """The sizes of a ranked value, as numbers where its type has them."""
    shape = shaped.type.shape
    return [Extent(shaped, dim) if size is None else size for dim, size in enumerate(shape)]


def sum_of(terms: Iterable[Size | Formula]) -> Size | Formula:
    """With the numbers added up, so that it is a `Formula` only where it has to be."""
    return _folded("add", list(terms))


def product_of(terms: Iterable[Size | Formula]) -> Size | Formula:
    return _folded("mul", list(terms))


def _folded(operator: Literal["add", "mul"], terms: list[Size | Formula]) -> Size | Formula:
    numbers = [term for term in terms if isinstance(term, int)]
    number, identity = (sum(numbers), 0) if operator == "add" else (prod(numbers), 1)
    rest: list[Size | Formula] = [term for term in terms if not isinstance(term, int)]
    if number != identity or not rest:
        rest.append(number)
    return rest[0] if len(rest) == 1 else Formula(operator, tuple(rest))
