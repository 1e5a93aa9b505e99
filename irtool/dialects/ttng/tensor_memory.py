"""Blackwell's tensor memory, which holds the accumulators of its dots."""

from __future__ import annotations

from irtool.dialects.ttg.eras import TOKEN
from irtool.dialects.ttg.memory import ALLOC_SYNTAX, INT32
from irtool.dialects.ttg.protocol import Access, Allocates, Participant
from irtool.dialects.ttg.views import UnaryView
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, OptionalAttr, OptionalOperand, OptionalResult, Result
from irtool.ir.kinds import numbered
from irtool.ir.types import I1, I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Chained(Participant):
    """`%buffer[%dep]` or `%buffer[]` says that the op gives a `token`, which orders later ones."""

    @classmethod
    def parse_dep(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("["):
            state.operands["dep"] = [p.operand()] if p.at_operand() else []
            state.types["token"] = [TOKEN]
            p.expect("]")

    def print_dep(self, p: OpPrinter) -> str:
        dep = self.given("dep")
        return f"[{p.value(dep) if dep else ''}]" if self.given("token") else ""


class TmemAlloc(Allocates, name="ttng.tmem_alloc"):
    """A new buffer in tensor memory, which holds `source` if that is given."""

    source = OptionalOperand(ANY_TYPE)
    result = Result(ANY_TYPE, effects=["allocate"], hint="result")
    token = OptionalResult(ANY_TYPE, hint="token")

    syntax = ALLOC_SYNTAX


class TmemLoad(Access, Chained, name="ttng.tmem_load"):
    """Reads a buffer in tensor memory into a tile."""

    source = Operand(ANY_TYPE, effects=["read"])
    dep = OptionalOperand(TOKEN)
    result = Result(ANY_TYPE, hint="result")
    token = OptionalResult(TOKEN, hint="token")

    syntax = "$source `` custom<dep>($dep) attr-dict `:` type($source) `->` type($result)"


class TmemStore(Access, Chained, name="ttng.tmem_store"):
    """Writes a tile into a buffer in tensor memory, if `pred` holds."""

    dest = Operand(ANY_TYPE, effects=["write"])
    dep = OptionalOperand(TOKEN)
    source = Operand(ANY_TYPE)
    pred = Operand(I1)
    token = OptionalResult(TOKEN)

    syntax = """$source `,` $dest `` custom<dep>($dep) `,` $pred attr-dict
        `:` type($source) `->` type($dest)"""


class TmemCopy(Access, name="ttng.tmem_copy"):
    """Starts to copy from shared memory to tensor memory, in turn with the dots."""

    source = Operand(ANY_TYPE, effects=["read"])
    dest = Operand(ANY_TYPE, effects=["write"])
    barrier = OptionalOperand(ANY_TYPE)

    queue = "mma"
    syntax = "$source `,` $dest (`,` $barrier^)? attr-dict `:` type(operands)"
    older_syntax = (
        "$source `,` $dest (`,` $barrier^)? attr-dict `:` functional-type(operands, results)",
    )

    @property
    def signals(self) -> list[tuple[Value, None]]:
        return [(self.barrier, None)] if self.barrier else []


class TmemSubslice(UnaryView, name="ttng.tmem_subslice"):
    """The part of `source` that starts at `offset` (once `N`) along `dim`, by default the last."""

    column = OptionalAttr(INT32, key="N")
    offset = OptionalAttr(INT32)
    dim = OptionalAttr(INT32)

    @property
    def start(self) -> int:
        return self.offset or self.column or 0


class MapToRemoteBuffer(UnaryView, name="ttng.map_to_remote_buffer"):
    """The buffer that another program of the cluster has in the place of `source`."""

    program = Operand(I32)

    syntax = "$source `,` $program attr-dict `:` type($source) `->` type($result)"


class TmemWait(Participant, name="ttng.tmem_wait"):
    """Waits for this thread's loads from tensor memory, or for its stores."""

    kind = Attr(numbered(("load", "store"), I32))

    syntax = "$kind attr-dict"
