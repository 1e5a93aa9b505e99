"""Reads a foreign op: its text, with holes for what irtool may rename or replace."""

from __future__ import annotations

import re
from collections.abc import Iterable

from irtool.ir.core import Block, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.traits import GraphRegions
from irtool.ir.unknown import UNKNOWN_TYPE, ForeignOp, Hole, UnknownOp
from irtool.syntax.draft import Argument
from irtool.syntax.foreign_extent import find_extent
from irtool.syntax.op_parser import OpParser
from irtool.syntax.scanner import COMMENT, STRING, SUFFIX_ID, VALUE

_INSIDE_A_TOKEN = re.compile(
    rf"{STRING}|{COMMENT}|(?P<operand>{VALUE})|(?P<alias>[#!]{SUFFIX_ID})(?!<)", re.ASCII
)

_MANY_RESULTS = 1024

# An op, and the position of a name that only its being out of scope made an argument of that op.
Guess = tuple[ForeignOp, int]


class ForeignOpReader:
    """Reads the one op whose name is in hand."""

    def __init__(self, p: OpParser, block_end: int, guesses: list[Guess]) -> None:
        self._p = p
        self._start = p.pos
        self._extent = find_extent(p, p.pos, block_end)
        self._guesses = guesses
        self._text: list[str | Hole] = []
        self._operands: list[Value] = []
        self._successors: list[Block] = []
        self._regions: list[Region] = []
        self._arguments: dict[str, Argument] = {}
        """Those of the next region."""
        self._shadows: dict[tuple[int, int], int] = {}
        self._guessed: list[int] = []
        self._named_regions = [
            index
            for index, position in enumerate(self._extent.regions)
            if p.tokens[position + 1][0] != "^"
        ]

    def read(self, result_count: int) -> ForeignOp:
        p = self._p
        if result_count > _MANY_RESULTS + self._extent.end - self._start:
            raise p.error(f"{result_count} results are too many for an op of this length")
        name, angle, rest = p.peek().partition("<")
        self._add_text(angle + rest)
        p.pos += 1
        region_starts = set(self._extent.regions)
        while p.pos < self._extent.end:
            if self._arguments and self._read_argument_location():
                continue
            self._add_space()
            if p.pos in region_starts:
                self._read_region()
            elif p.at_successor():
                self._text.append(Hole("successor", len(self._successors)))
                self._successors.append(p.successor())
            elif p.at_operand():
                self._read_value()
            else:
                self._add_text(p.peek())
                p.pos += 1
        op = ForeignOp(
            self._operands, [UNKNOWN_TYPE] * result_count, {}, self._regions, self._successors
        )
        op.name, op.text, op.shadows = name, _joined(self._text), self._shadows
        op.origin = (p.document, self._start)
        self._guesses += [(op, position) for position in self._guessed]
        return op

    def _add_space(self) -> None:
        document = self._p.document
        space = document.space_before(self._p.pos)
        if "\n" in space:
            deeper = document.indentation(self._p.pos) - document.indentation(self._start)
            self._text += [Hole("newline"), " " * deeper]
        elif space:
            self._text.append(" ")

    def _add_text(self, token: str) -> None:
        if "\0" in token:
            raise self._p.error("a NUL byte cannot be carried through; in a string, write \\00")
        done = 0
        for match in _INSIDE_A_TOKEN.finditer(token):
            if match.lastgroup is not None:
                self._text.append(token[done : match.start()])
                done = match.end()
                if match.lastgroup == "operand":
                    self._add_operand(match[0])
                else:
                    self._text.append(Hole("alias", name=match[0]))
        self._text.append(token[done:])

    def _add_operand(self, name: str) -> None:
        self._text.append(Hole("operand", len(self._operands)))
        self._operands.append(self._p.scopes.use_named(name, self._p.pos, UNKNOWN_TYPE))

    def _read_value(self) -> None:
        p = self._p
        name = p.peek()
        region = len(self._regions)
        may_define = "#" not in name and region in self._named_regions
        looks_defined = self._looks_defined()
        if name in self._arguments:
            self._text.append(Hole("argument", list(self._arguments).index(name), region))
        elif name in p.scopes.values or name in p.scopes.forward:
            if may_define and looks_defined:
                self._shadows[region, len(self._arguments)] = len(self._operands)
                self._arguments[name] = Argument(p.pos, UNKNOWN_TYPE)
            self._add_operand(name)
        elif may_define:
            self._text.append(Hole("argument", len(self._arguments), region))
            self._arguments[name] = Argument(p.pos, UNKNOWN_TYPE)
            if not looks_defined:
                self._guessed.append(p.pos)
        elif p.peek(1) == ":" and not self._extent.regions and self._declares_symbol():
            self._text.append(name)
        else:
            self._add_operand(name)
        p.pos += 1

    def _looks_defined(self) -> bool:
        p = self._p
        is_typed = p.peek(1) == ":" and not p.document.space_before(p.pos + 1)
        return is_typed or p.peek(1) == "=" or p.peek(-1) == "as"

    def _declares_symbol(self) -> bool:
        """Whether this is a function without a body, whose argument names mean nothing."""
        p = self._p
        head = p.tokens[self._start : self._start + 8]
        is_named = any(token[:1] == "@" for token in head)
        return is_named and ("func" in head[0] or "import" in head[0]) and "launch" not in head[0]

    def _read_argument_location(self) -> bool:
        p = self._p
        name, argument = next(reversed(self._arguments.items()))
        if p.peek() != "loc" or p.peek(-1) in ("=", ",", "(", "[") or argument.loc_span:
            return False
        span = p.loc_span()
        if span is not None:
            self._arguments[name] = argument._replace(loc_span=span)
            self._text.append(Hole("location", len(self._arguments) - 1, len(self._regions)))
        return span is not None

    def _read_region(self) -> None:
        p = self._p
        if p.peek(1) == "}" and not self._arguments and not p.document.starts_line(p.pos + 1):
            self._text.append("{}")  # As likely an empty dictionary: keep it on its line.
            self._regions.append(p.region())
            return
        self._text.append(Hole("region", len(self._arguments), len(self._regions)))
        self._regions.append(p.region(list(self._arguments.values()), may_shadow=True))
        self._arguments = {}


def _joined(pieces: Iterable[str | Hole]) -> tuple[str | Hole, ...]:
    joined: list[str | Hole] = []
    run: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
        else:
            joined += ["".join(run), piece]
            run = []
    return tuple(piece for piece in (*joined, "".join(run)) if piece != "")


def check_guesses(p: OpParser, guesses: Iterable[Guess]) -> None:
    """Refuse where a supposed argument could as well be a use of a value defined further down."""
    definitions: dict[Region, dict[str | None, Block]] = {}
    for op, position in guesses:
        name = p.tokens[position]
        for inner in (op, *op.ancestors()):
            region = inner.parent.parent if inner.parent else None
            if region is None:
                break
            if region not in definitions:
                definitions[region] = {
                    value.name: block
                    for block in region.blocks
                    for value in (*block.args, *(v for each in block for v in each.results))
                }
            block = definitions[region].get(name)
            may_be_graph = isinstance(region.parent, GraphRegions | UnknownOp)
            if block is not None and (block is not inner.parent or may_be_graph):
                raise IRError(
                    f"cannot tell whether '{op.name}' defines {name} or uses the {name} that is "
                    "defined later; rename one of them, or write this op in generic form",
                    (p.document, position),
                )
