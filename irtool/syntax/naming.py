"""Chooses the printed names of values and blocks, as mlir-opt does."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from irtool.ir.core import Block, BlockArgument, Operation, Region, Value
from irtool.ir.locations import find_name
from irtool.ir.unknown import SYMBOL_HEAD, ForeignOp
from irtool.syntax.versions import NEWEST, difference_of

_PLAIN_NAME = r"%(?:arg)?\d+"
_NOT_IN_A_NAME = r"[^A-Za-z0-9$._-]"


class Names:
    """`definitions` has the text before each op's name, such as `%a, %b:2 = `."""

    def __init__(self) -> None:
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        self.definitions: dict[Operation, str] = {}

    def name_tied_arguments(
        self, op: ForeignOp, choose: Callable[[BlockArgument], str]
    ) -> set[BlockArgument]:
        """Name those that must share a name with an operand, or across the op's regions."""

        def argument(place: tuple[int, int]) -> BlockArgument:
            return op.regions[place[0]].entry.args[place[1]]

        names = {argument(at): self.values[op.operands[n]] for at, n in op.shadows.items()}
        for place in sorted(set(op.twins.values()) - op.shadows.keys()):
            names[argument(place)] = choose(argument(place))
        names |= {argument(twin): names[argument(first)] for twin, first in op.twins.items()}
        self.values.update(names.items())
        return set(names)

    def name_captured(self, op: Operation) -> None:
        """A pass may print IR while its unknown ops are isolated."""
        for capture in op.captured:
            self.values[capture.stand_in] = self.values[capture.operands[0]]

    def name_groups(self, op: Operation, names: Sequence[str | None]) -> None:
        """Name the results. None continues the group before it."""
        starts = [index for index, name in enumerate(names) if name is not None]
        groups = []
        for start, end in zip(starts, [*starts[1:], len(names)], strict=True):
            name, results = str(names[start]), op.results[start:end]
            if len(results) == 1:
                self.values[results[0]] = name
                groups.append(name)
            else:
                self.values.update((value, f"{name}#{i}") for i, value in enumerate(results))
                groups.append(f"{name}:{len(results)}")
        self.definitions[op] = ", ".join(groups) + " = "


def input_names(op: Operation) -> list[str | None]:
    """How the input named each result: None inside a group, and "" where it gave no name."""
    names: list[str | None] = []
    for result in op.results:
        group, _, number = (result.name or "").partition("#")
        names.append(None if names and (number or not group) else group)
    return names


class AutomaticNames(Names):
    """A region's own values are named first; each nested region then counts on from there.

    The generic form has no hints, and never uses a number twice.
    """

    def __init__(
        self, root: Operation, *, generic: bool, from_locations: bool, version: int
    ) -> None:
        super().__init__()
        self._generic = generic
        self._from_locations = from_locations
        self._version = version
        self._taken: dict[str, None] = {}
        self._next_value = self._next_argument = self._next_suffix = 0
        if root.results:
            self._name_results(root)
        self._name_nested(root.regions)

    def _name_nested(self, regions: Sequence[Region]) -> None:
        counters = self._next_value, self._next_argument, self._next_suffix
        taken = self._taken
        outer_count = len(taken)
        for region in reversed(regions):
            self._name_region(region)
            while len(taken) > outer_count:
                taken.popitem()
            if not self._generic:
                self._next_value, self._next_argument, self._next_suffix = counters

    def _name_region(self, region: Region) -> None:
        nested: list[Region] = []
        if region.parent is not None and region.parent.captured:
            self.name_captured(region.parent)
        for number, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{number}"
            if block.args:
                self._name_arguments(block, is_entry=number == 0)
            op = block.first
            while op is not None:
                if op.results:
                    self._name_results(op)
                if op.regions:
                    nested += op.regions
                op = op.next
        if nested:
            self._name_nested(nested)

    def _name_arguments(self, block: Block, is_entry: bool) -> None:
        parent = block.parent_op
        assert parent is not None
        hints = parent.argument_hints(block) if is_entry and not self._generic else None
        if is_entry and isinstance(parent, ForeignOp):
            # Sibling regions start from the same state, so each chooses the same tied names.
            tied = self.name_tied_arguments(parent, self._foreign_argument)
            for arg in block.args:
                if arg not in tied:
                    self.values[arg] = self._foreign_argument(arg)
            return
        for arg in block.args:
            hint = hints[arg.index] if hints else ""
            if is_entry and not hint:
                hint = f"arg{self._next_argument}"
                self._next_argument += 1
            if self._from_locations:
                hint = self._hint_at(arg, hint)
            self.values[arg] = self._fresh(hint)

    def _foreign_argument(self, arg: BlockArgument) -> str:
        if arg.name and not re.fullmatch(_PLAIN_NAME, arg.name):
            return self._keep(arg.name)
        self._next_argument += 1
        # The arguments of a symbol may be its ports, which others connect to by name.
        if arg.name and arg.name not in self._taken and _is_port(arg):
            return self._keep(arg.name)
        return self._fresh(self._hint_at(arg, f"arg{self._next_argument - 1}"))

    def _name_results(self, op: Operation) -> None:
        if isinstance(op, ForeignOp):
            self.name_groups(op, [None if n is None else self._keep(n) for n in input_names(op)])
            return
        hints = None if self._generic else op.result_hints()
        if hints and self._version == NEWEST and (difference := difference_of(op)):
            hints = difference.result_names or hints
        if len(results := op.results) == 1:
            hint = (hints[0] or "") if hints else ""
            name = self._fresh(self._hint_at(op, hint) if self._from_locations else hint)
            self.values[results[0]] = name
            self.definitions[op] = name + " = "
            return
        hints = hints or [""] + [None] * (len(results) - 1)
        self.name_groups(op, [h if h is None else self._fresh(self._hint_at(op, h)) for h in hints])

    def _hint_at(self, target: Operation | BlockArgument, hint: str) -> str:
        if self._from_locations and target.loc and (name := find_name(target.loc)):
            return sanitize(name)
        return hint

    def _fresh(self, hint: str) -> str:
        if not hint:
            self._next_value += 1
            return f"%{self._next_value - 1}"
        name = "%" + hint
        while name in self._taken:
            name = f"%{hint}_{self._next_suffix}"
            self._next_suffix += 1
        self._taken[name] = None
        return name

    def _keep(self, name: str) -> str:
        """Keep a name that a foreign op's printer chose, and count its suffix as that did."""
        if not name or name[1].isdigit():
            return self._fresh("")
        stem, suffix = name.rpartition("_")[0], self._next_suffix
        if stem in self._taken:
            while f"{stem}_{suffix}" in self._taken:
                suffix += 1
            if name == f"{stem}_{suffix}":
                return self._fresh(stem[1:])
        return self._fresh(name[1:])


def _is_port(arg: BlockArgument) -> bool:
    op = arg.owner.parent_op
    assert isinstance(op, ForeignOp)
    head = op.text[0]
    return "func" not in op.name and isinstance(head, str) and bool(re.match(SYMBOL_HEAD, head))


def sanitize(name: str) -> str:
    def escape(match: re.Match[str]) -> str:
        raw = match[0].encode(errors="surrogateescape")
        return "_" if raw == b" " else "".join(f"{byte:X}" for byte in raw)

    return ("_" if name[0] in "0123456789" else "") + re.sub(_NOT_IN_A_NAME, escape, name)


class KeptNames(Names):
    """The input's names. A new value gets one that the input used nowhere."""

    def __init__(self, root: Operation) -> None:
        super().__init__()
        ops = root.walk()
        blocks = [block for op in ops for region in op.regions for block in region.blocks]
        values = [v for op in ops for v in op.results] + [v for b in blocks for v in b.args]
        self._reserved = {value.name for value in values} | {block.name for block in blocks}
        self._reserved.add("^bb0")
        self._next_number: dict[str, int] = {}
        self._visible: set[str] = set()
        self._owned: dict[Region | Operation | None, list[str]] = {}
        self._name_op(root)

    def _name_op(self, op: Operation) -> None:
        # A value that is used before its definition must hold its name from here on.
        for operand in op.operands:
            self._name_value(operand)
        for capture in op.captured:
            self._name_value(capture.operands[0])
        self.name_captured(op)
        if isinstance(op, ForeignOp):
            self.name_tied_arguments(op, lambda arg: self._claim(str(arg.name), op))
        for region in op.regions:
            self._name_blocks(region)
            for block in region.blocks:
                for arg in block.args:
                    self._name_value(arg)
                for inner in block:
                    self._name_op(inner)
            self._visible.difference_update(self._owned.pop(region, ()))
        self._visible.difference_update(self._owned.pop(op, ()))
        for result in op.results:
            self._name_value(result)

    def _name_blocks(self, region: Region) -> None:
        first_with = {block.name: block for block in reversed(region.blocks)}
        for block in region.blocks:
            if block.name and first_with[block.name] is block:
                self.blocks[block] = block.name
            elif block is region.entry and "^bb0" not in first_with:
                self.blocks[block] = "^bb0"
            else:
                self.blocks[block] = self._unused("^bb")

    def _name_value(self, value: Value) -> None:
        if value in self.values:
            return
        region = value.block.parent if value.block else None
        op = value.producer
        if op is None:
            self.values[value] = self._claim(value.name or self._unused("%arg"), region)
            return
        names = input_names(op)
        if not names[0]:
            hints = op.result_hints() or names
            names = [h if h is None else self._unused("%" + h) for h in hints]
        self.name_groups(op, [n if n is None else self._claim(n, region) for n in names])

    def _claim(self, name: str, owner: Region | Operation | None) -> str:
        if name in self._visible:
            name = self._unused("%" if name[1].isdigit() else name)
        self._visible.add(name)
        self._owned.setdefault(owner, []).append(name)
        return name

    def _unused(self, stem: str) -> str:
        is_numbered = stem in ("%", "%arg", "^bb")
        name = None if is_numbered else stem
        while name is None or name in self._reserved:
            number = self._next_number[stem] = self._next_number.get(stem, -1) + 1
            name = f"{stem}{number}" if is_numbered else f"{stem}_{number}"
        self._reserved.add(name)
        return name
