"""Ops of which irtool has no declaration. Passes assume the worst of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, Self

from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.types import Type


class UnknownType(Type):
    """Of a value that a foreign op defines, until a known op uses it and so states its type."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "an unknown type"

    __str__ = __repr__


UNKNOWN_TYPE = UnknownType()

SYMBOL_HEAD = r"[\w\s]*@"
"""How the text after its name starts in a foreign op that may define a symbol."""


class UnknownOp(Operation):
    """May have any effect, end a block, and run its regions in any way or isolate them."""

    def remake(
        self,
        operands: Iterable[Value],
        result_types: Iterable[Type],
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> Self:
        op = super().remake(operands, result_types, regions, successors)
        vars(op).update(vars(self))
        return op


class UnregisteredOp(UnknownOp):
    """An unknown op that came in generic form."""

    properties: Attribute | None = None


class Hole(NamedTuple):
    """A part of a foreign op's text that is filled in when it is printed.

    `number` counts operands, successors or the arguments of `region`. In a hole for the region
    itself, it says how many of those arguments the text names. A parameter is a `%name` in a
    declaration, which stands for no value.
    """

    kind: Literal[
        "operand", "successor", "argument", "location", "region", "alias", "newline", "parameter"
    ]
    number: int = 0
    region: int = 0
    name: str = ""


class ForeignOp(UnknownOp):
    """An unknown op that came in its own syntax."""

    text: tuple[str | Hole, ...]
    """All that follows the name."""
    shadows: dict[tuple[int, int], int]
    """The operand that each of these (region, argument) pairs shares its name with.

    `%x: type`, with an outer `%x` in scope, may use that value or hide it. The op then has it as an
    operand, and its region sees an argument that prints under the same name: right either way.
    """
    namesakes: tuple[int, ...] = ()
    """The operands whose names may also be those of a region's arguments, and so must differ."""
    twins: Mapping[tuple[int, int], tuple[int, int]]
    """For a (region, argument) that the text does not name: the earlier one whose name it has.

    `while(%i = %start) cond {...} do {...}` names an argument of both regions once.
    """
