"""The state of one function's lowering, and the rule for each op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from irtool.dialects import llvm, tt
from irtool.ir.core import Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.types import FunctionType, Type
from irtool.passes.to_llvm import lowering as shared
from irtool.passes.to_llvm.lowering import Rule
from irtool.passes.triton_to_llvm.code import BARRIER, Code
from irtool.passes.triton_to_llvm.layout import WorkGroup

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


RULES: OpTable[Rule] = OpTable("lowering for OpenCL")
lowers = RULES.register
"""The decorated function writes the code of these ops, and gives their results."""


class Lowering(shared.Lowering):
    """Scalars are the same in all work-items, so all take the same branches and barriers."""

    code: Code
    tables = (RULES, shared.CONTROL, shared.SCALARS)

    def __init__(
        self, code: Code, group: WorkGroup, callees: Mapping[str, Callee], *, is_straight: bool
    ) -> None:
        super().__init__(code)
        self.group = group
        self.callees = callees
        self.is_straight = is_straight
        """Whether every launch that runs this function meets the same barriers, once each."""
        self.added: set[Added] = set()
        self.local_memory: Value = code.region.entry.args[-1]
        self.local_bytes = 0
        self.pending: frozenset[Access] = frozenset()
        """What some work-item may have done since the last barrier."""

    def slot_types(self, types: Sequence[Type]) -> list[Type]:
        return self.group.slot_types(types)

    def lower(self, op: Operation, on_behalf_of: Operation | None = None) -> None:
        if op.name != "llvm.intr.assume" or op.results:
            super().lower(op, on_behalf_of)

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
