"""What an op's own syntax prints with. Every method returns text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from irtool.ir.attributes import Attribute, DictAttr
from irtool.ir.core import Block, BlockArgument, Operation, Region, Value
from irtool.ir.definition import SEGMENTS
from irtool.ir.locations import FileLoc, Location, UnknownLoc
from irtool.ir.types import FunctionType, Type
from irtool.syntax.attrs.printer import AttributePrinter
from irtool.syntax.naming import Names
from irtool.syntax.strings import bare_or_quoted


class PrintOptions(NamedTuple):
    generic: bool = False
    local_scope: bool = False
    debug_info: bool = False
    name_loc_as_prefix: bool = False
    keep_names: bool = False
    elide_elements_above: int | None = None
    elide_resources_above: int | None = None
    version: int | None = None
    """Of MLIR. None follows the input, and spells what that version lacks as a newer one does."""


class OpPrinter:
    """Gives the text of the pieces of an op. It is the `p` of `print` and `print_Name`.

    `value`, `values`, `type`, `types`, `attribute` and `successor` each return the text of what
    they are given. Aliases are numbered in the order of the calls, so make those in the order of
    the text.
    """

    def __init__(
        self,
        options: PrintOptions,
        names: Names,
        attributes: AttributePrinter,
        print_op: Callable[[Operation], str],
        version: int,
    ) -> None:
        self.version = version
        self.options = options
        self.attributes = attributes
        self.type = attributes.type
        self.attribute = attributes.attribute
        self.value: Callable[[Value], str] = names.values.__getitem__
        self.successor: Callable[[Block], str] = names.blocks.__getitem__
        self.newline = "\n"
        """A line break, and the indentation of the op in hand."""
        self._print_op = print_op
        self._names = names.values
        self._names_in: dict[Region, set[str]] = {}

    def names_in(self, region: Region) -> set[str]:
        """The printed names of the values that `region` itself defines."""
        if region not in self._names_in:
            values: list[Value] = [arg for block in region.blocks for arg in block.args]
            values += [value for block in region.blocks for op in block for value in op.results]
            self._names_in[region] = {self._names.get(v, "").partition("#")[0] for v in values}
        return self._names_in[region]

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.value, values))

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join(map(self.type, types))

    def values_and_types(self, values: Sequence[Value]) -> str:
        """`%a, %b : type, type`"""
        return f"{self.values(values)} : {self.types([value.type for value in values])}"

    def mixed(self, entries: Iterable[int | Value], brackets: str = "[]") -> str:
        texts = [str(entry) if isinstance(entry, int) else self.value(entry) for entry in entries]
        return brackets[0] + ", ".join(texts) + brackets[1]

    def assignments(self, args: Iterable[Value], values: Iterable[Value]) -> str:
        """`(%new = %old, ...)`"""
        pairs = zip(args, values, strict=True)
        return f"({', '.join(f'{self.value(new)} = {self.value(old)}' for new, old in pairs)})"

    def result_types(self, types: Sequence[Type]) -> str:
        """What follows an arrow: in parentheses, unless it is one plain type."""
        if len(types) == 1 and not isinstance(types[0], FunctionType):
            return self.type(types[0])
        return f"({self.types(types)})"

    def arrow_types(self, types: Sequence[Type]) -> str:
        """` -> types`, or nothing without any."""
        return f" -> {self.result_types(types)}" if types else ""

    def signature(self, inputs: Iterable[Type], results: Sequence[Type]) -> str:
        return f"({self.types(inputs)}) -> {self.result_types(results)}"

    def symbol(self, name: str) -> str:
        return "@" + bare_or_quoted(name)

    def dictionary(self, attrs: Mapping[str, Attribute]) -> str:
        """` {key = value, ...}` in the order given, or nothing without any."""
        if not attrs:
            return ""
        return " {" + ", ".join(map(self.attributes.dict_entry, attrs, attrs.values())) + "}"

    def attr_dict(
        self, op: Operation, spelled: Collection[str] = (), *, with_keyword: bool = False
    ) -> str:
        """The attributes that are neither `spelled` elsewhere nor at their default."""
        attrs, definition = op.attrs, op.definition
        if not attrs:
            return ""
        shown = {
            key: attrs[key]
            for key in sorted(attrs)
            if key not in spelled
            and attrs[key] is not definition.defaults.get(key)
            and not (key == SEGMENTS and definition.operands.stores_sizes)
        }
        return (" attributes" if with_keyword and shown else "") + self.dictionary(shown)

    def argument(self, arg: BlockArgument, attrs: Mapping[str, Attribute] | None = None) -> str:
        """`%name: type`, then any attributes and location."""
        text = f"{self.value(arg)}: {self.type(arg.type)}"
        if attrs:
            # mlir-opt makes no alias for the sake of an argument's attributes.
            text += " " + self.attributes.unvisited(DictAttr(attrs))
        return text + self.argument_location(arg)

    def argument_location(self, arg: BlockArgument) -> str:
        if not self.options.debug_info:
            return ""
        return " " + self.attributes.location(location_of(arg), deferrable=False)

    def region(
        self, region: Region, *, args: bool = True, terminator: bool = True, empty: bool = False
    ) -> str:
        """A region in its braces.

        The flags say whether the entry block shows its arguments, its terminator, and its label
        when it is empty.
        """
        outer = self.newline
        self.newline = inner = outer + "  "
        parts = ["{"]
        blocks = region.blocks
        comments = self._predecessor_comments(region) if len(blocks) > 1 else None
        for block in blocks:
            is_entry = block is blocks[0]
            if not is_entry or (args and block.args) or (empty and block.first is None):
                comment = comments.get(block, "") if comments else ""
                parts.append(f"{outer}{self.successor(block)}{self._arguments(block)}:{comment}")
            op = block.first
            while op is not None:
                if terminator or not (is_entry and op.is_terminator):
                    parts.append(inner)
                    parts.append(self._print_op(op))
                op = op.next
        parts.append(outer + "}")
        self.newline = outer
        return "".join(parts)

    def _arguments(self, block: Block) -> str:
        if self.options.debug_info:
            texts = [self.argument(arg) for arg in block.args]
        else:
            texts = [f"{self._names[arg]}: {self.type(arg.type)}" for arg in block.args]
        return f"({', '.join(texts)})" if texts else ""

    def implied_region(self, region: Region, *, args: bool = True) -> str:
        """A region whose terminator is left out unless it has operands or attributes."""
        end = region.entry.last if region.blocks else None
        return self.region(region, args=args, terminator=bool(end and (end.operands or end.attrs)))

    def _predecessor_comments(self, region: Region) -> dict[Block, str]:
        sources: dict[Block, list[str]] = {block: [] for block in region.blocks[1:]}
        for block in region.blocks:
            for successor in block.successors:
                sources.setdefault(successor, []).append(self.successor(block))
        return {block: f"  // {_describe(names)}" for block, names in sources.items()}


def _describe(predecessors: list[str]) -> str:
    if not predecessors:
        return "no predecessors"
    count = "pred" if len(predecessors) == 1 else f"{len(predecessors)} preds"
    return f"{count}: {', '.join(predecessors)}"


def location_of(target: Operation | BlockArgument) -> Location:
    if target.loc is not None:
        return target.loc
    if target.origin is None:
        return UnknownLoc()
    source, position = target.origin
    place = source.place(position)
    return FileLoc(place.file, place.line, place.column)
