"""What Triton's warp specialisation makes before it turns that into barriers.

An *aref* is a set of buffers together with their barriers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Literal

from irtool.dialects.tt.memory import CACHE_HINTS
from irtool.dialects.ttg.copies import UsesCache
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.partitions import parse_partitions
from irtool.dialects.ttg.protocol import (
    Access,
    Action,
    Allocates,
    Destroys,
    Participant,
    Queue,
    RunsTasks,
    Signal,
)
from irtool.dialects.ttng.tokens import CreateToken, Token
from irtool.ir.attributes import Attribute, DialectAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import (
    Attr,
    Bodies,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.types import I32, DialectType, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

__all__ = ["CreateToken", "Token"]


class Aref(DialectType, name="nvws.aref"):
    buffers: tuple[Type, ...]

    syntax = "`<` `[` $buffers `]` `>`"
    lenient = True


class AsyncOp(DialectAttr, name="nvws.async_op"):
    kind: Literal["none", "tma_load", "tc5mma", "tmem_copy", "cp_async", "wgmma"]

    syntax = "`<` $kind `>`"
    lenient = True


def _buffer_types(aref: Type) -> Sequence[Type]:
    return aref.buffers if isinstance(aref, Aref) else ()


class ArefCreate(Allocates, name="nvws.aref.create"):
    """An aref of `buffers`, whose first dimension counts slots."""

    buffers = Operands(ANY_TYPE)
    aref = Result(ANY_TYPE)

    bare_types: ClassVar = {"aref": "!nvws.aref"}
    syntax = "$buffers attr-dict `:` type($aref) `` custom<buffer_types>()"

    @classmethod
    def parse_buffer_types(cls, p: OpParser, state: OperationState) -> None:
        state.types["buffers"] = _buffer_types(state.types["aref"][0])

    def print_buffer_types(self, p: OpPrinter) -> str:
        return ""


class OnAref(Participant):
    aref = Operand(ANY_TYPE)

    bare_types: ClassVar = ArefCreate.bare_types


class ArefDestroy(OnAref, Destroys, name="nvws.aref.destroy"):
    """Ends the life of an aref."""

    syntax = "$aref attr-dict `:` type($aref)"


class ArefEnter(OnAref, Signal):
    stage = OptionalOperand(I32)
    phase = OptionalOperand(I32)
    entered = Results(ANY_TYPE)

    syntax = """$aref (`[` $stage^ `,` $phase `]`)? attr-dict
        `:` type($aref) `->` type($entered)"""


class ArefPutEnter(ArefEnter, name="nvws.aref.put.enter"):
    """Waits for an empty slot, and gives its buffers and then a token."""

    action = Action.ACQUIRE


class ArefGetEnter(ArefEnter, name="nvws.aref.get.enter"):
    """Waits for a filled slot, and gives its buffers and then a token."""

    action = Action.WAIT


class ArefBuffer(OnAref, name="nvws.aref.buffer"):
    """The buffers of the slot that `token` stands for."""

    token = Operand(ANY_TYPE)
    stage = OptionalOperand(I32)
    buffers = Results(ANY_TYPE)

    syntax = """$aref (`[` $stage^ `]`)? `,` $token attr-dict
        `:` type($aref) `,` type($token) `->` type($buffers)"""


class ArefExit(OnAref, Signal):
    token = OptionalOperand(ANY_TYPE)
    stage = OptionalOperand(I32)
    async_ops = OptionalAttr(tuple[Attribute, ...])

    syntax = """$aref (`[` $stage^ `]`)? (`,` $token^)? custom<async_ops>($async_ops) attr-dict
        `:` type($aref) (`,` type($token)^)?"""

    @property
    def follows(self) -> Queue | None:
        return "mma" if AsyncOp("tc5mma") in (self.async_ops or ()) else None

    @classmethod
    def parse_async_ops(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() == "[":
            state.add_attrs({"async_ops": p.attribute()})

    def print_async_ops(self, p: OpPrinter) -> str:
        return p.attribute(self.attrs["async_ops"]) if "async_ops" in self.attrs else ""


class ArefPutExit(ArefExit, name="nvws.aref.put.exit"):
    """Hands a slot to the consumer, once its `async_ops` have ended."""

    action = Action.COMMIT


class ArefGetExit(ArefExit, name="nvws.aref.get.exit"):
    """Hands a slot back to the producer, once its `async_ops` have ended."""

    action = Action.RELEASE


class _Fill(Access, UsesCache):
    desc = Operand(ANY_TYPE)
    coords = Operands(ANY_TYPE)
    dest = Operand(ANY_TYPE, effects=["write"])
    size = Attr(INT32, key="txCount")

    syntax = f"$desc `[` $coords `]` $size $dest {CACHE_HINTS} attr-dict `:` type(operands)"


class DescriptorLoad(_Fill, name="nvws.descriptor_load"):
    """Loads the block at `coords` into a buffer."""


class DescriptorGather(_Fill, name="nvws.descriptor_gather"):
    """Loads some rows, from one column on, into a buffer."""


class WarpGroup(RunsTasks, CustomSyntax, name="nvws.warp_group"):
    """Runs its regions side by side. They may use the values around them."""

    num_warps = Attr(I32_ARRAY, key="numWarps")
    partitions = Bodies()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.add_attrs(p.keyword_attr_dict())
        state.regions["partitions"] = parse_partitions(p, state, "numWarps")

    def print(self, p: OpPrinter) -> str:
        text = p.attr_dict(self, ["numWarps"], with_keyword=True)
        for number, region in enumerate(self.partitions):
            text += f"{p.newline}partition{number} num_warps({self.num_warps[number]})"
            text += f" {p.region(region)}"
        return text

    def verify_signature(self) -> None:
        if len(self.num_warps) != len(self.regions):
            raise self.error("needs one number of warps for each partition")
