"""Ops of which irtool has no declaration. Passes assume the worst of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, Self

from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, BlockArgument, Operation, Region, Value
from irtool.ir.diagnostics import Diagnostic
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

    fallback_reason: str | None = None
    """Why it is unknown, if an op of its name is declared."""

    def remake(
        self,
        operands: Iterable[Value],
        result_types: Iterable[Type],
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> Self:
        op = super().remake(operands, result_types, regions, successors)
        vars(op).update(vars(self))
        vars(op).pop("captured", None)
        return op


class CapturedValue(BlockArgument):
    """Stands for `outer` in the region that starts at `entry`, which does not list it."""

    __slots__ = ("capture",)

    def __init__(self, outer: Value, entry: Block) -> None:
        super().__init__(outer.type, entry, len(entry.args))
        self.name = outer.name
        self.capture = Capture(outer, self)

    @property
    def is_named_by_op(self) -> bool:
        op = self.owner.parent_op
        return isinstance(op, ForeignOp) and self.capture.operands[0] in op.operands


class Capture(UnknownOp):
    """Uses an outer value for an unknown op, under that op's name. No walk comes upon it."""

    namesake: int | None = None
    """The operand of the unknown op whose name the value has, and must keep."""

    def __init__(self, outer: Value, stand_in: CapturedValue) -> None:
        super().__init__([outer])
        owner = stand_in.owner.parent_op
        assert owner is not None
        self.name, self.stand_in = owner.name, stand_in
        aside = Region([Block()])
        aside.parent = owner
        aside.entry.insert(self.copy_location(owner))
        vars(owner).setdefault("captured", []).append(self)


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


def fallback_remarks(root: Operation) -> list[Diagnostic]:
    """A remark at each op in `root` that is declared, but does not fit its declaration."""
    return [
        Diagnostic("remark", f"'{op.name}' stays foreign: {op.fallback_reason}", op.origin)
        for op in root.walk()
        if isinstance(op, UnknownOp) and op.fallback_reason
    ]
