"""Groups of warps that each run code of their own, and the barriers within one such group."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Participant, Rendezvous, RunsTasks
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block, Region, Value
from irtool.ir.fields import Attr, Bodies, Body, Operands, OptionalAttr, Results
from irtool.ir.interfaces import ReturnLike
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.traits import IsolatedFromAbove, Terminator, require_types
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_SPACES = {"all": 31, "local": 1, "global_read": 2, "global_write": 4}
_SPACES |= {"tensor_read": 8, "tensor_write": 16, "none": 0}


class Partitions(RunsTasks, IsolatedFromAbove, Terminator, name="ttg.warp_specialize.partitions"):
    """Holds the partitions of a `ttg.warp_specialize`, which see no value from outside."""

    captures = Operands(ANY_TYPE)
    partitions = Bodies()

    def entry_operands(self, region: Region) -> Sequence[Value]:
        # Older releases leave the operands to the op around this one.
        outer = self.parent_op
        return self.captures or (outer.operands if isinstance(outer, WarpSpecialize) else ())

    def verify(self) -> None:
        for region in self.partitions:
            if not region.blocks:
                raise self.error("needs a block in each partition")
            wanted = [value.type for value in self.entry_operands(region)]
            require_types(self, "the arguments of a partition", region.entry.arg_types, wanted)


class WarpSpecialize(RunsTasks, CustomSyntax, name="ttg.warp_specialize"):
    """Runs `default` and each partition side by side. The partitions get its operands."""

    captures = Operands(ANY_TYPE)
    num_warps = Attr(I32_ARRAY, key="partitionNumWarps")
    first_warps = OptionalAttr(I32_ARRAY, key="warpGroupStartIds")
    requested_registers = OptionalAttr(I32_ARRAY, key="requestedRegisters")
    actual_registers = OptionalAttr(I32_ARRAY, key="actualRegisters")
    default = Body()
    holder = Body("one", terminator="ttg.warp_specialize.partitions")
    returned = Results(ANY_TYPE)

    @property
    def workers(self) -> Partitions:
        op = self.holder.entry.last
        assert isinstance(op, Partitions)
        return op

    @property
    def handed_in(self) -> Sequence[Value]:
        return self.workers.entry_operands(self.holder)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        uses = p.listed("()", p.operand)
        state.add_attrs(p.keyword_attr_dict())
        p.expect("default")
        state.regions["default"] = [p.region()]
        regions = parse_partitions(p, state, "partitionNumWarps")
        p.expect(":")
        types, state.types["returned"] = p.signature()
        if len(types) != len(uses):
            raise state.error("needs a type for each operand")
        captures = [p.scopes.use(use.position, t) for use, t in zip(uses, types, strict=True)]
        state.regions["holder"] = [Region([holder := Block()])]
        holder.insert(partitions := Partitions(captures, regions=regions))
        partitions.origin = state.origin

    def print(self, p: OpPrinter) -> str:
        text = f"({p.values(self.handed_in)})"
        text += p.attr_dict(self, ["partitionNumWarps"], with_keyword=True)
        text += f"{p.newline}default {p.region(self.default)}"
        for number, region in enumerate(self.workers.partitions):
            text += f"{p.newline}partition{number}({', '.join(map(p.argument, region.entry.args))})"
            text += f" num_warps({self.num_warps[number]}) {p.region(region, args=False)}"
        types = [value.type for value in self.handed_in]
        return f"{text} : {p.signature(types, self.result_types)}"

    def verify(self) -> None:
        last = self.holder.entry.last
        if not isinstance(last, Partitions) or last.prev is not None:
            raise self.error("needs nothing but its partitions in its second region")
        if len(self.num_warps) != len(last.partitions):
            raise self.error("needs one number of warps for each partition")
        if not self.default.blocks:
            raise self.error("needs a block in its default region")
        for end in self.exits:
            require_types(end, "its operands", end.operand_types, self.result_types)


def parse_partitions(p: OpParser, state: OperationState, key: str) -> list[Region]:
    """`partition0(%x: i32) num_warps(4) {...}` and so on. The numbers of warps go to `key`."""
    regions: list[Region] = []
    warps = []
    while p.accept(f"partition{len(regions)}"):
        arguments = p.listed("()", p.argument) if p.peek() == "(" else []
        p.expect("num_warps", "(")
        warps.append(p.integer())
        p.expect(")")
        regions.append(p.region(arguments, may_shadow=bool(arguments)))
    state.add_attrs({key: I32_ARRAY.encode(warps)})
    return regions


class WarpYield(Participant, ReturnLike, Terminator, name="ttg.warp_yield"):
    """Ends the default region, with `values` as the results of `ttg.warp_specialize`."""

    values = Operands(ANY_TYPE)

    syntax = "($values^)? attr-dict (`:` type($values)^)?"


class WarpReturn(Participant, ReturnLike, Terminator, name="ttg.warp_return"):
    """Ends a partition."""

    syntax = "attr-dict"


class LocalBarrier(Rendezvous, name="ttg.local_barrier"):
    """Waits for the other threads of its partition."""

    syntax = "attr-dict"


class Barrier(Rendezvous, name="ttg.barrier"):
    """Waits for the other threads of its partition, and orders their accesses to `spaces`."""

    spaces = Attr(INT32, key="addrSpace")

    syntax = "custom<spaces>($spaces) attr-dict"

    @classmethod
    def parse_spaces(cls, p: OpParser, state: OperationState) -> None:
        bits = _SPACES[p.keyword(_SPACES)]
        while p.accept("|"):
            bits |= _SPACES[p.keyword(_SPACES)]
        state.add_attrs({"addrSpace": INT32.encode(bits)})

    def print_spaces(self, p: OpPrinter) -> str:
        whole = [name for name, bits in _SPACES.items() if bits == self.spaces]
        parts = [n for n, bits in _SPACES.items() if bits.bit_count() == 1 and bits & self.spaces]
        return "|".join(whole or parts)
