"""Reads a foreign op: its text, with holes for what irtool may rename or replace."""

from __future__ import annotations

import re
from collections.abc import Iterable

from irtool.ir.core import Block, Region, Value
from irtool.ir.namesakes import find_namesakes
from irtool.ir.unknown import SYMBOL_HEAD, UNKNOWN_TYPE, ForeignOp, Hole
from irtool.syntax.attrs.opaque import NO_NUL
from irtool.syntax.foreign.extent import after_results, find_extent
from irtool.syntax.foreign.guesses import Guess
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.state import Argument
from irtool.syntax.scanner import COMMENT, STRING, SUFFIX_ID, VALUE

_INSIDE_A_TOKEN = re.compile(
    rf"{STRING}|{COMMENT}|(?P<operand>{VALUE})|(?P<alias>[#!]{SUFFIX_ID})(?!<)", re.ASCII
)

_IN_A_NAME = re.compile(r"[\w$.-]", re.ASCII)
_RENAMED = ("operand", "argument", "successor")

_MANY_RESULTS = 1024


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
        """The arguments of the next region."""
        self._shadows: dict[tuple[int, int], int] = {}
        self._twins: dict[tuple[int, int], tuple[int, int]] = {}
        self._earlier: dict[str, tuple[int, int]] = {}
        """The arguments that the text has named for the regions before the next."""
        self._announced: list[tuple[int, int]] = []
        """The place in `_text` and the position of each name that the next label may define."""
        self._guessed: list[tuple[int, tuple[int, int] | None]] = []
        self._is_declaration: bool | None = None
        self._named_regions = {
            index
            for index, position in enumerate(self._extent.regions)
            if p.tokens[position + 1][0] != "^"
        }

    def read(self, result_count: int) -> ForeignOp:
        p = self._p
        if result_count > _MANY_RESULTS + self._extent.end - self._start:
            raise p.error(f"{result_count} results are too many for an op of this length")
        if result_count or self._extent.regions:
            self._is_declaration = False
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
        op.name, op.text = name, _joined(self._text)
        op.shadows, op.twins = self._shadows, self._twins
        if self._regions and len(self._operands) > 1:
            op.namesakes = find_namesakes(op)
        op.origin = (p.document, self._start)
        self._guesses += [Guess(op, *guess) for guess in self._guessed]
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
            raise self._p.error(NO_NUL)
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
        looks_defined = self._looks_defined(p.pos)
        if name in self._arguments:
            self._text.append(Hole("argument", list(self._arguments).index(name), region))
        elif name in p.scopes.values or name in p.scopes.forward:
            if may_define and looks_defined:
                self._shadows[region, len(self._arguments)] = len(self._operands)
                self._arguments[name] = Argument(p.pos, UNKNOWN_TYPE)
            self._add_operand(name)
        elif may_define:
            if not looks_defined:
                self._guessed.append((p.pos, (region, len(self._arguments))))
            self._text.append(Hole("argument", len(self._arguments), region))
            self._arguments[name] = Argument(p.pos, UNKNOWN_TYPE)
        elif p.peek(1) == "=" and "#" not in name and region < len(self._extent.regions):
            self._announced.append((len(self._text), p.pos))
            self._text.append("")
        elif self._declares_symbol():
            self._guessed.append((p.pos, None))
            self._text.append(Hole("parameter", name=name))
        else:
            self._add_operand(name)
        p.pos += 1

    def _looks_defined(self, position: int) -> bool:
        before, _, after = self._p.tokens[position - 1 : position + 2]
        is_typed = after == ":" and not self._p.document.space_before(position + 1)
        return is_typed or after == "=" or before == "as"

    def _declares_symbol(self) -> bool:
        """Whether this is a function or module without a body, whose names stand for no values.

        The first name that is out of scope decides.
        """
        if self._is_declaration is None:
            p = self._p
            name = p.tokens[self._start]
            is_function = ("func" in name or "import" in name) and "launch" not in name
            # CIRCT writes a port's true name after its value: `in %a "a b" : i8`.
            after_name = p.peek(2 if p.peek(1)[:1] == '"' else 1)
            self._is_declaration = (
                (is_function or not p.scopes.values)
                and after_name in (":", "[")
                and re.match(SYMBOL_HEAD, " ".join(p.tokens[self._start + 1 : p.pos])) is not None
            )
        return self._is_declaration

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
        region, named = len(self._regions), list(self._arguments)
        if self._earlier and region in self._named_regions:
            self._add_twins(region)
        self._text.append(Hole("region", len(self._arguments), region))
        self._regions.append(p.region(list(self._arguments.values()), may_shadow=True))
        self._earlier.update((name, (region, index)) for index, name in enumerate(named))
        self._arguments = {}
        if self._announced:
            self._fill_announced(region)

    def _fill_announced(self, region: int) -> None:
        """In `(%x = %a) { ^bb0(%x: i32): ...`, the first `%x` repeats the label's."""
        p = self._p
        numbers = {arg.name: arg.index for arg in self._regions[region].entry.args}
        for place, position in self._announced:
            name = p.tokens[position]
            if name in numbers:
                self._text[place] = Hole("argument", numbers[name], region)
            else:
                self._text[place] = Hole("operand", len(self._operands))
                self._operands.append(p.scopes.use_named(name, position, UNKNOWN_TYPE))
        self._announced = []

    def _add_twins(self, region: int) -> None:
        """Give the region in hand those arguments of earlier ones that it uses by name."""
        p = self._p
        seen = set(self._arguments)
        for position in range(p.pos, p.outline.regions[p.pos].close):
            name = p.tokens[position]
            if name not in self._earlier or name in seen:
                continue
            seen.add(name)
            is_result = after_results(p.tokens, position) is not None
            is_bound = name in p.scopes.values or name in p.scopes.forward
            if not (is_result or is_bound or self._looks_defined(position)):
                self._twins[region, len(self._arguments)] = self._earlier[name]
                self._guessed.append((position, self._earlier[name]))
                self._arguments[name] = Argument(position, UNKNOWN_TYPE)


def _joined(pieces: Iterable[str | Hole]) -> tuple[str | Hole, ...]:
    joined: list[str | Hole] = []
    run: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
        else:
            joined += ["".join(run), piece]
            run = []
    joined.append("".join(run))
    for place in range(1, len(joined), 2):
        hole, after = joined[place : place + 2]
        # `%2-x` is two tokens, but under another name the value would swallow the rest.
        if isinstance(hole, Hole) and hole.kind in _RENAMED and _IN_A_NAME.match(str(after)):
            joined[place + 1] = f" {after}"
    return tuple(piece for piece in joined if piece != "")
