"""What an op's own syntax reads with: operands, arguments, successors and regions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.ir.core import Block, BlockArgument, Operation, Region
from irtool.ir.types import Type
from irtool.syntax.cursor import MAX_NESTING, Cursor
from irtool.syntax.ops.scopes import Scopes
from irtool.syntax.ops.state import Argument, Use
from irtool.syntax.scanner import Document
from irtool.syntax.structure import Outline


class OpParser(Cursor):
    """Reads the tokens of an op. It is the `p` of `parse` and `parse_Name`.

    `peek` gives the next token, `accept` takes it if it matches, and `expect` insists on it.
    `string`, `operand`, `type` and `successor` each read such a piece. `error` makes an exception
    to raise.
    """

    def __init__(self, document: Document, read_op: Callable[[int], Operation]) -> None:
        super().__init__(document)
        self.outline = Outline(document)
        self.scopes = Scopes(document)
        self.depth = 0
        self._read_op = read_op
        self._locations: list[tuple[Operation | BlockArgument, tuple[int, int]]] = []

    def at_operand(self) -> bool:
        token = self.tokens[self.pos]
        return token[:1] == "%" and token != "%"

    def operand(self) -> Use:
        if not self.at_operand():
            raise self.expected("a value such as %0")
        self.pos += 1
        return Use(self.pos - 1)

    def operands(self) -> list[Use]:
        """Any number of values, with commas between."""
        return self.separated(self.operand) if self.at_operand() else []

    def mixed_index(self) -> int | Use:
        return self.operand() if self.at_operand() else self.integer()

    def new_name(self) -> int:
        """The position of a `%name` that is being defined."""
        if "#" in self.peek():
            raise self.expected("a name without '#'")
        return self.operand().position

    def argument(self, type: Type | None = None, *, with_attrs: bool = False) -> Argument:
        """`%name: type`, or just `%name` if the type is known; then attributes and a location."""
        position = self.new_name()
        type = type or self.colon_type()
        return Argument(position, type, self.attr_dict() if with_attrs else {}, self.loc_span())

    def assignments(self) -> tuple[list[int], list[Use]]:
        """`(%new = %old, ...)`, as the positions of the new names, and the old values."""

        def assignment() -> tuple[int, Use]:
            position = self.new_name()
            self.loc_span()  # No printer shows the location of such an argument.
            self.expect("=")
            return position, self.operand()

        pairs = self.listed("()", assignment)
        return [position for position, _ in pairs], [use for _, use in pairs]

    def at_successor(self) -> bool:
        return self.peek()[:1] == "^"

    def successor(self) -> Block:
        if not self.at_successor():
            raise self.expected("a block such as ^bb1")
        self.pos += 1
        return self.scopes.use_block(self.pos - 1)

    def loc_span(self) -> tuple[int, int] | None:
        """Skip an optional `loc(...)`, which may name an alias that is defined further down."""
        start = self.pos
        if self.tokens[start] != "loc" or self.tokens[start + 1] != "(":
            return None
        self.pos += 1
        self.skip_brackets()
        return start, self.pos

    def locate_later(self, target: Operation | BlockArgument, span: tuple[int, int]) -> None:
        self._locations.append((target, span))

    def finish(self) -> None:
        self.scopes.finish()
        for target, span in self._locations:
            target.loc = self.read_span(self.reader.location, *span)

    def at_region(self) -> bool:
        return self.tokens[self.pos] == "{"

    def region(self, arguments: Sequence[Argument] = (), *, may_shadow: bool = False) -> Region:
        """A region, whose entry block has `arguments` if any are given."""
        outline = self.outline.regions.get(self.pos)
        if outline is None:
            raise self.expected("'{' and a region")
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.too_deep()
        self.pos += 1
        self.scopes.enter(may_shadow)
        region = Region()
        ends = iter([*outline.labels, outline.close])
        end = next(ends)
        if arguments and self.pos == end != outline.close:
            raise self.error("the entry block has its arguments already, so it takes no label")
        if arguments or self.pos < end:
            self._fill_block(region.append(Block()), arguments, end)
        for end in ends:
            block = region.append(self.scopes.define_block(self.pos))
            self.pos += 1
            block_arguments = self.listed("()", self.argument) if self.peek() == "(" else []
            self.expect(":")
            self._fill_block(block, block_arguments, end)
        self.scopes.leave()
        self.depth -= 1
        self.pos += 1
        return region

    def _fill_block(self, block: Block, arguments: Sequence[Argument], end: int) -> None:
        for position, type, _, loc_span in arguments:
            arg = block.add_arg(type)
            arg.name = self.tokens[position]
            arg.origin = (self.document, position)
            self.scopes.define(arg.name, arg, position)
            if loc_span:
                self.locate_later(arg, loc_span)
        self.read_ops(block, end)

    def read_ops(self, block: Block, end: int) -> None:
        while self.pos < end:
            block.insert(self._read_op(end))
        if self.pos > end:
            raise self.error("the op before this is not complete", end)
