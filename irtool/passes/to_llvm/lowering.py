"""The state of one function's lowering, and the rule for each op."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from irtool.dialects import llvm
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.op_table import OpTable
from irtool.ir.symbols import Symbols
from irtool.ir.types import FunctionType, Type
from irtool.passes.to_llvm.code import Code, Refused

Tile = Sequence[Value]
"""What the code holds of a value: a scalar for each of its *slots*."""

Rule = Callable[[Any, Any], Sequence[Tile]]
"""Takes the lowering and an op, writes the code of that op, and gives its results."""

CONTROL: OpTable[Rule] = OpTable("lowering to blocks")
SCALARS: OpTable[Rule] = OpTable("lowering to LLVM")


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    try:
        yield
    except Refused as reason:
        raise op.error(f"cannot be converted to LLVM: {reason}") from None


class Lowering:
    """A subclass says which slots a value has on its target."""

    tables: ClassVar[Sequence[OpTable[Rule]]]
    """The first with an entry for an op wins."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._tiles: dict[Value, Tile] = {}

    def slot_types(self, types: Sequence[Type]) -> list[Type]:
        raise NotImplementedError

    def rule_for(self, op: Operation) -> Rule:
        for table in self.tables:
            if rule := table.get(op):
                return rule
        raise Refused("irtool has no lowering for it")

    def fence_for(self, op: Operation) -> Callable[[], None]:
        """What to call before each jump between the blocks of `op`."""
        return lambda: None

    def __getitem__(self, value: Value) -> Tile:
        return self._tiles[value]

    def flat(self, values: Iterable[Value]) -> list[Value]:
        return [slot for value in values for slot in self[value]]

    def grouped(self, models: Iterable[Value], slots: Iterable[Value]) -> list[Tile]:
        """Undoes `flat`, for values of the types that `models` have."""
        rest = iter(slots)
        return [[next(rest) for _ in range(len(self.slot_types([model.type])))] for model in models]

    def define(self, values: Iterable[Value], tiles: Iterable[Tile]) -> None:
        self._tiles.update(zip(values, tiles, strict=True))

    def new_block(self, models: Iterable[Value] = ()) -> Block:
        return Block(self.slot_types([model.type for model in models]))

    def lower(self, op: Operation, on_behalf_of: Operation | None = None) -> None:
        outer, self.code.source = self.code.source, on_behalf_of or op
        with blaming(on_behalf_of or op):
            rule = self.rule_for(op)
            self.slot_types(op.result_types)
            self.define(op.results, rule(self, op))
        self.code.source = outer

    def inline(self, block: Block, arguments: Iterable[Tile] = ()) -> Operation:
        """Write the code of `block` here, all but its terminator, which is returned."""
        self.define(block.args, arguments)
        for op in block:
            if op.next is not None:
                self.lower(op)
        return block.terminator

    def expand(self, region: Region, arguments: Iterable[Value]) -> list[Tile]:
        """Write the code of `region`, which stands for the op in hand, and give its results."""
        *ops, end = region.entry
        self.define(region.entry.args, [self[value] for value in arguments])
        for inner in ops:
            self.lower(inner, on_behalf_of=self.code.source)
        return [self[result] for result in end.operands]

    def twin_of(self, block: Block) -> Block:
        """The new block for one that the program itself jumps to."""
        return self.new_block(block.args)

    def passed(self, values: Sequence[Value]) -> Sequence[Value]:
        """What a jump to a twin hands over."""
        return self.flat(values)

    def received(self, block: Block, twin: Block) -> Sequence[Tile]:
        """Undoes `passed`."""
        return self.grouped(block.args, twin.args)

    def end_block(self, end: Operation, twins: Sequence[Block]) -> None:
        """Write the code of a terminator that is none of `cf`'s jumps."""
        raise Refused("irtool has no lowering for it")


def declare_builtins(
    module: Operation,
    called: Mapping[str, FunctionType],
    declaration: Callable[[str, FunctionType], llvm.Func],
) -> None:
    """Declare, at the start of `module`, the library functions that the new code calls."""
    block, taken = module.regions[0].entry, Symbols().table(module)
    first = block.first
    for name in sorted(called):
        op = taken.get(name)
        if op is None:
            block.insert(declaration(name, called[name]).copy_location(module), before=first)
        elif not isinstance(op, llvm.Func) or op.signature is not called[name] or op.body.blocks:
            raise op.error("has the name of a library function that the lowered code calls")
