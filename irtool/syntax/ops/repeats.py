"""Reads an op by copying an earlier one whose text differs only in the names of values.

Compiler output repeats itself, and a copy costs a fraction of a parse. Whatever is in any way
unusual is left to the parser, so this never raises an error and never changes a reading.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, BlockArgument, Operation, Region, Value
from irtool.ir.source import Origin
from irtool.ir.types import Type
from irtool.ir.unknown import UnknownOp
from irtool.syntax.cursor import MAX_NESTING
from irtool.syntax.ops.parser import OpParser

_LONGEST = MAX_NESTING  # in tokens, so that a copy nests at most half that deep
_MOST_LENGTHS = 24
_LOOKAHEAD = 2
"""How many tokens past its end an op's syntax may look at."""
_NAME, _GROUP_MEMBER = "%name", "%name#1"


class _Unusual(Exception):
    """The op cannot serve as an original."""


class _BlockPlan(NamedTuple):
    name: str | None
    args: list[tuple[Type, int | None, int | None]]
    """Each one's type, name and origin."""
    ops: list[_OpPlan]


class _OpPlan(NamedTuple):
    """Operands count the values in order of definition; names count the op's value tokens."""

    kind: type[Operation]
    operands: list[int]
    result_types: tuple[Type, ...]
    attrs: Mapping[str, Attribute]
    regions: list[_BlockPlan | None]
    result_names: list[int | None]
    origin: int | None


class _Plan:
    """How to copy an op that starts at token `start`, and whose value tokens are `names`."""

    def __init__(self, op: Operation, start: int, names: Sequence[str]) -> None:
        self._start, self._names = start, names
        captured = [value for region in op.regions for value in region.captures()]
        outer = dict.fromkeys([*op.operands, *captured])
        self._numbers = {value: number for number, value in enumerate(outer)}
        self.uses = [(self._name(value.name), value.type) for value in outer]
        self.definitions: list[int] = []
        self._visible: list[str] = []
        self.op = self._plan_op(op, is_inner=False)
        if len({*self.definitions, *(name for name, _ in self.uses)}) != len(set(names)):
            raise _Unusual

    def _name(self, name: str | None) -> int:
        if name not in self._names:
            raise _Unusual
        return self._names.index(name)

    def _offset(self, origin: Origin | None) -> int | None:
        return origin[1] - self._start if origin else None

    def _define(self, value: Value) -> int | None:
        self._numbers[value] = len(self._numbers)
        if value.name is None:
            return None
        # A name may hide another in some places only, and the copy may stand elsewhere.
        if "#" in value.name or value.name in self._visible:
            raise _Unusual
        self._visible.append(value.name)
        self.definitions.append(self._name(value.name))
        return self.definitions[-1]

    def _plan_op(self, op: Operation, is_inner: bool = True) -> _OpPlan:
        if isinstance(op, UnknownOp) or op.successors or set(op.operands) - self._numbers.keys():
            raise _Unusual
        operands = [self._numbers[value] for value in op.operands]
        regions = [self._plan_region(region) for region in op.regions]
        names = [self._define(result) for result in op.results if is_inner]
        origin = self._offset(op.origin)
        return _OpPlan(type(op), operands, op.result_types, op.attrs, regions, names, origin)

    def _plan_region(self, region: Region) -> _BlockPlan | None:
        if not region.blocks:
            return None
        if len(region.blocks) > 1:
            raise _Unusual
        block, outer_count = region.entry, len(self._visible)
        args = [(arg.type, self._define(arg), self._offset(arg.origin)) for arg in block.args]
        ops = [self._plan_op(op) for op in block]
        del self._visible[outer_count:]
        return _BlockPlan(block.name, args, ops)


class _Spelling:
    """The originals with one run of tokens, by which of their value tokens are alike."""

    __slots__ = ("names_in", "originals", "plans")

    def __init__(self) -> None:
        self.names_in: Callable[[list[str]], Sequence[str]] | None = None
        self.originals: list[tuple[Operation, int]] = []
        self.plans: dict[tuple[int, ...], _Plan | None] = {}


class Repeats:
    def __init__(self, p: OpParser) -> None:
        self._p = p
        blanks = {
            token: _GROUP_MEMBER if "#" in token else _NAME
            for token in p.document.distinct_tokens
            if token[:1] == "%" and token != "%"
        }
        self._blanked = tuple(map(blanks.get, p.tokens, p.tokens))
        self._lengths: dict[str, list[int]] = {}
        self._spellings: dict[tuple[str, tuple[str, ...]], _Spelling] = {}

    def remember(self, op: Operation, start: int, dialect: str) -> None:
        """`op` was just read from `start`, by its tokens alone, with that default dialect."""
        length = self._p.pos - start
        if length > _LONGEST:
            return
        lengths = self._lengths.setdefault(self._blanked[start], [])
        if length not in lengths:
            lengths.insert(0, length)
            del lengths[_MOST_LENGTHS:]
        tokens = self._blanked[start : start + length + _LOOKAHEAD]
        # The location of an inner op is not known before the end of the file.
        if "loc" not in tokens[:length]:
            self._spellings.setdefault((dialect, tokens), _Spelling()).originals.append((op, start))

    def forget(self) -> None:
        self._spellings.clear()

    def read(self, dialect: str) -> Operation | None:
        """A copy for the op whose name is in hand; or None, with nothing read."""
        p, blanked = self._p, self._blanked
        start = p.pos
        for length in self._lengths.get(blanked[start], ()):
            spelling = self._spellings.get((dialect, blanked[start : start + length + _LOOKAHEAD]))
            if spelling is not None:
                break
        else:
            return None
        if spelling.originals:
            self._make_plans(spelling, start, length)
        assert spelling.names_in is not None
        names = spelling.names_in(p.tokens[start : start + length])
        plan = spelling.plans.get(tuple(map(names.index, names)))
        if plan is None or p.depth > MAX_NESTING - _LONGEST // 2:
            return None
        known, awaited = p.scopes.values, p.scopes.forward
        values = []
        for number, type in plan.uses:
            value = known.get(names[number])
            if value is None or value.type is not type:
                return None
            values.append(value)
        for number in plan.definitions:
            if names[number] in known or names[number] in awaited:
                return None
        op = self._copy(plan.op, values, names)
        p.pos = start + length
        return op

    def _make_plans(self, spelling: _Spelling, start: int, length: int) -> None:
        """Planning waits until here, so that an op that never repeats costs little."""
        blanked = self._blanked[start : start + length]
        holes = [i for i, token in enumerate(blanked) if token in (_NAME, _GROUP_MEMBER)]
        spelling.names_in = names_in = _picker(holes)
        for op, op_start in spelling.originals:
            names = names_in(self._p.tokens[op_start : op_start + length])
            alike = tuple(map(names.index, names))
            if alike not in spelling.plans:
                try:
                    spelling.plans[alike] = _Plan(op, op_start, names)
                except _Unusual:
                    spelling.plans[alike] = None
        spelling.originals.clear()

    def _copy(self, plan: _OpPlan, values: list[Value], names: Sequence[str]) -> Operation:
        kind, operands, result_types, attrs, blocks, result_names, origin = plan
        regions = [self._copy_region(block, values, names) for block in blocks] if blocks else ()
        op = kind(map(values.__getitem__, operands), result_types, attrs, regions)
        if origin is not None:
            op.origin = (self._p.document, self._p.pos + origin)
        if result_names:
            for result, name in zip(op.results, result_names, strict=True):
                if name is not None:
                    result.name = names[name]
            values += op.results
        return op

    def _copy_region(
        self, plan: _BlockPlan | None, values: list[Value], names: Sequence[str]
    ) -> Region:
        region = Region()
        if plan is not None:
            block = region.append(Block())
            block.name = plan.name
            for index, (type, name, origin) in enumerate(plan.args):
                arg = BlockArgument(type, block, index)
                if name is not None:
                    arg.name = names[name]
                if origin is not None:
                    arg.origin = (self._p.document, self._p.pos + origin)
                block.args.append(arg)
            values += block.args
            for op in plan.ops:
                block.insert(self._copy(op, values, names))
        return region


def _picker(places: list[int]) -> Callable[[list[str]], Sequence[str]]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
