"""The state of one function's lowering, and the rule for each op."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, Protocol

from irtool.dialects import llvm, tt
from irtool.ir.core import Block, Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.types import FunctionType
from irtool.passes.triton_to_llvm.code import BARRIER, Code
from irtool.passes.triton_to_llvm.layout import Refused, WorkGroup

Tile = Sequence[Value]
"""What one work-item holds of a value: a scalar for each slot."""

Access = Literal["read", "write", "exchange"]
"""Reading or writing the kernel's memory, or passing elements through local memory."""

ANY_ACCESS: frozenset[Access] = frozenset(["read", "write", "exchange"])
_CONFLICTS: dict[Access, set[Access]] = {
    "read": {"write"},
    "write": {"read", "write"},
    "exchange": {"exchange"},
}


_EXCHANGING = (
    *(tt.Broadcast, tt.Trans, tt.Join, tt.Split, tt.Cat, tt.Gather),
    *(tt.Combining, tt.Histogram, tt.Dot, tt.DotScaled, tt.Atomic),
)


class Added(Protocol):
    """A function that the conversion adds to the module."""

    @property
    def name(self) -> str: ...
    def define(self, source: Operation) -> llvm.Func: ...


class Callee(NamedTuple):
    """What a caller must know of a function that is lowered already."""

    signature: FunctionType
    accesses: frozenset[Access]
    local_bytes: int
    is_kernel: bool
    added: frozenset[Added]


Rule = Callable[["Lowering", Any], Sequence[Tile]]
RULES: OpTable[Rule] = OpTable("lowering to LLVM")
lowers = RULES.register
"""The decorated function writes the code of these ops, and gives their results."""


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    try:
        yield
    except Refused as reason:
        raise op.error(f"cannot be converted to LLVM: {reason}") from None


class Lowering:
    """Scalars are the same in all work-items, so all take the same branches and barriers."""

    def __init__(
        self, code: Code, group: WorkGroup, callees: Mapping[str, Callee], *, is_straight: bool
    ) -> None:
        self.code = code
        self.group = group
        self.callees = callees
        self.is_straight = is_straight
        """Whether every launch that runs this function meets the same barriers, once each."""
        self.added: set[Added] = set()
        self.local_memory: Value = code.region.entry.args[-1]
        self.local_bytes = 0
        self.pending: frozenset[Access] = frozenset()
        """What some work-item may have done since the last barrier."""
        self._tiles: dict[Value, Tile] = {}

    def __getitem__(self, value: Value) -> Tile:
        return self._tiles[value]

    def flat(self, values: Iterable[Value]) -> list[Value]:
        return [slot for value in values for slot in self[value]]

    def grouped(self, models: Iterable[Value], slots: Iterable[Value]) -> list[Tile]:
        """Undoes `flat`, for values of the types that `models` have."""
        rest = iter(slots)
        return [[next(rest) for _ in range(self.group.slots(model.type))] for model in models]

    def define(self, values: Iterable[Value], tiles: Iterable[Tile]) -> None:
        self._tiles.update(zip(values, tiles, strict=True))

    def new_block(self, models: Iterable[Value] = ()) -> Block:
        return Block(self.group.slot_types([model.type for model in models]))

    def lower(self, op: Operation, on_behalf_of: Operation | None = None) -> None:
        outer, self.code.source = self.code.source, on_behalf_of or op
        with blaming(on_behalf_of or op):
            if op.name != "llvm.intr.assume" or op.results:
                if (rule := RULES.get(op)) is None:
                    raise Refused("irtool has no lowering for it")
                self.group.slot_types(op.result_types)
                self.define(op.results, rule(self, op))
        self.code.source = outer

    def inline(self, block: Block, arguments: Iterable[Tile] = ()) -> Operation:
        """Write the code of `block` here, all but its terminator, which is returned."""
        self.define(block.args, arguments)
        for op in block:
            if op.next is not None:
                self.lower(op)
        return block.terminator

    def barrier(self) -> None:
        last = self.code.block.last
        if not (isinstance(last, llvm.Call) and last.callee == BARRIER):
            self.code.barrier()
        self.pending = frozenset()

    def begin(self, *accesses: Access) -> None:
        """Wait for the other work-items, if an access could overtake something that they do."""
        if any(self.pending & _CONFLICTS[access] for access in accesses):
            self.barrier()
        self.pending = self.pending.union(accesses)

    def fence_for(self, op: Operation) -> Callable[[], None]:
        """What to call before each jump between the blocks of `op`.

        It is a barrier unless those blocks at most read, so no block need know which ran before it.
        """
        accesses = self.accesses_in(op)
        if accesses - {"read"}:
            return self.barrier
        self.begin(*accesses)
        return lambda: None

    def accesses_in(self, root: Operation) -> frozenset[Access]:
        """All that may be done inside `root`."""
        found: set[Access] = set()
        for op in root.walk()[1:]:
            if isinstance(op, tt.Load | tt.Store | tt.Atomic):
                found.add("read" if isinstance(op, tt.Load) else "write")
            if isinstance(op, _EXCHANGING) or (isinstance(op, tt.Load) and op.is_volatile):
                found.add("exchange")
            elif isinstance(op, tt.Call) and op.callee in self.callees:
                found |= self.callees[op.callee].accesses
        return frozenset(found)
