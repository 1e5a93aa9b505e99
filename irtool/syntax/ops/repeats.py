"""Reads an op by copying an earlier one whose text differs only in the names of values.

Compiler output repeats itself, and a copy costs a fraction of a parse. Whatever is in any way
unusual is left to the parser, so this never raises an error and never changes a reading.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from irtool.ir.core import Block, BlockArgument, Operation, Region, Value
from irtool.ir.source import Origin
from irtool.ir.types import Type
from irtool.ir.unknown import UnknownOp
from irtool.syntax.cursor import MAX_NESTING
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.scanner import NO_CODE

_LONGEST = MAX_NESTING  # in tokens, so that a copy nests at most half that deep
_DEEPEST = MAX_NESTING - _LONGEST // 2
_MOST_LENGTHS = 24
_LOOKAHEAD = 2
"""How many tokens past its end an op's syntax may look at."""


class _Unusual(Exception):
    """The op cannot serve as an original."""


class _BlockPlan:
    __slots__ = ("args", "name", "ops")

    def __init__(
        self, name: str | None, args: list[tuple[Type, int | None, int | None]], ops: list[_OpPlan]
    ) -> None:
        self.name = name
        self.args = args
        """Each one's type, name and origin."""
        self.ops = ops


class _OpPlan:
    """Operands count the values in order of definition; names count the op's value tokens."""

    __slots__ = ("attrs", "kind", "operands", "origin", "regions", "result_names", "result_types")

    def __init__(
        self,
        op: Operation,
        operands: list[int],
        regions: list[_BlockPlan | None],
        result_names: list[int | None],
        origin: int | None,
    ) -> None:
        self.kind, self.result_types, self.attrs = type(op), op.result_types, op.attrs
        self.operands = _picker(operands)
        self.regions = regions
        self.result_names = result_names
        self.origin = origin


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
        return _OpPlan(op, operands, regions, names, self._offset(op.origin))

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

    names_in: Callable[[list[str]], Sequence[str]]

    def __init__(self) -> None:
        self.originals: list[tuple[Operation, int]] = []
        self.plans: dict[tuple[int, ...], _Plan | None] = {}


class Repeats:
    def __init__(self, p: OpParser) -> None:
        self._p = p
        self._codes = p.document.codes
        self._lengths: dict[str, list[int]] = {}
        self._spellings: dict[str, dict[str, _Spelling]] = {}
        """By the default dialect, and then by the codes of the tokens."""

    def remember(self, op: Operation, start: int, dialect: str) -> None:
        """`op` was just read from `start`, by its tokens alone, with that default dialect."""
        tokens, end = self._p.tokens, self._p.pos
        if end - start > _LONGEST:
            return
        codes = self._codes[start : end + _LOOKAHEAD]
        # The location of an inner op is not known before the end of the file.
        if "loc" in tokens[start:end] or NO_CODE in codes or len(codes) < end + _LOOKAHEAD - start:
            return
        lengths = self._lengths.setdefault(tokens[start], [])
        if len(codes) not in lengths:
            lengths.insert(0, len(codes))
            del lengths[_MOST_LENGTHS:]
        spellings = self._spellings.setdefault(dialect, {})
        spellings.setdefault(codes, _Spelling()).originals.append((op, start))

    def forget(self) -> None:
        self._spellings.clear()

    def read(self, dialect: str) -> Operation | None:
        """A copy for the op whose name is in hand; or None, with nothing read."""
        p, codes, spellings = self._p, self._codes, self._spellings.get(dialect, {})
        start, tokens = p.pos, p.tokens
        for length in self._lengths.get(tokens[start], ()):
            run = codes[start : start + length]
            if run in spellings:
                break
        else:
            return None
        spelling, end = spellings[run], start + len(run) - _LOOKAHEAD
        if spelling.originals:
            self._make_plans(spelling, start, end - start)
        names = spelling.names_in(tokens[start:end])
        plan = spelling.plans.get(_likeness(names))
        if plan is None or p.depth > _DEEPEST:
            return None
        known = p.scopes.values
        values = []
        for number, type in plan.uses:
            value = known.get(names[number])
            if value is None or value.type is not type:
                return None
            values.append(value)
        for number in plan.definitions:
            if names[number] in known or names[number] in p.scopes.forward:
                return None
        op = self._copy(plan.op, values, names)
        p.pos = end
        return op

    def _make_plans(self, spelling: _Spelling, start: int, length: int) -> None:
        """Planning waits until here, so that an op that never repeats costs little."""
        tokens = self._p.tokens
        run = enumerate(tokens[start : start + length])
        spelling.names_in = _picker([i for i, token in run if token[0] == "%" and token != "%"])
        for op, op_start in spelling.originals:
            names = spelling.names_in(tokens[op_start : op_start + length])
            alike = _likeness(names)
            if alike not in spelling.plans:
                try:
                    spelling.plans[alike] = _Plan(op, op_start, names)
                except _Unusual:
                    spelling.plans[alike] = None
        spelling.originals.clear()

    def _copy(self, plan: _OpPlan, values: list[Value], names: Sequence[str]) -> Operation:
        regions = []
        for block in plan.regions:
            regions.append(Region([self._copy_block(block, values, names)] if block else ()))
        op = plan.kind(plan.operands(values), plan.result_types, plan.attrs, regions)
        if plan.origin is not None:
            op.origin = (self._p.document, self._p.pos + plan.origin)
        if plan.result_names:
            for result in op.results:
                if (name := plan.result_names[result.index]) is not None:
                    result.name = names[name]
                values.append(result)
        return op

    def _copy_block(self, plan: _BlockPlan, values: list[Value], names: Sequence[str]) -> Block:
        block = Block()
        block.name = plan.name
        args, p = block.args, self._p
        for type, name, origin in plan.args:
            arg = BlockArgument(type, block, len(args))
            if name is not None:
                arg.name = names[name]
            if origin is not None:
                arg.origin = (p.document, p.pos + origin)
            args.append(arg)
        values += args
        for op in plan.ops:
            block.insert(self._copy(op, values, names))
        return block


def _likeness(names: Sequence[str]) -> tuple[int, ...]:
    """Equal for two lists of one length in which the same places hold the same name."""
    return () if len(names) < 2 else tuple(map(names.index, names))


def _picker(places: list[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
