"""Quidditch's dialect for Snitch clusters: microkernels, pipelines, cores and their L1 memory.

It imports only names that `irtool` exports, so that its tests can load it as a plugin.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from irtool.ir.attributes import DialectAttr
from irtool.ir.constraints import Constraint
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.fields import Bodies, Body, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.interfaces import RegionBranch, ReturnLike
from irtool.ir.kinds import integer
from irtool.ir.traits import (
    AffineScope,
    IsolatedFromAbove,
    NoTerminator,
    Pure,
    ReadsContext,
    RecursiveEffects,
    Terminator,
    require_types,
)
from irtool.ir.types import IndexType, IntegerType, MemRefType, TensorType, Type


class L1Encoding(DialectAttr, name="quidditch_snitch.l1_encoding"):
    """The memory space that the cores of a cluster share."""

    lenient = True
    keeps_aliases = False


L1 = L1Encoding()
_INDEX = IndexType()
_CARRIED: Constraint[TensorType | MemRefType] = Constraint(
    "a ranked tensor or a ranked memref", lambda t: isinstance(t, TensorType | MemRefType)
)
_BYTES: Constraint[MemRefType] = Constraint(
    "a ranked memref of rank 1 of static shape whose elements are each an i8",
    lambda t: (
        isinstance(t, MemRefType) and t.rank == 1 and t.is_static and t.element is IntegerType(8)
    ),
)


class Microkernel(RegionBranch):
    """Runs `body` once. What that does is certain to be done only after a fence."""

    runs = "once"

    def entry_operands(self, region: Region) -> Sequence[Value]:
        return self.operands


class TensorMicrokernel(Microkernel, RecursiveEffects, name="quidditch_snitch.tensor.microkernel"):
    """A microkernel that uses outer values, and yields tensors."""

    outputs = Results(TensorType)
    body = Body("one", terminator="quidditch_snitch.microkernel_yield")

    syntax = "(`->` type($outputs)^)? $body attr-dict"

    @property
    def is_speculatable(self) -> bool:
        return True

    def verify(self) -> None:
        block = self.body.entry
        if block.args:
            raise self.error("takes no block arguments: its body uses outer values directly")
        yielded = block.terminator.operand_types
        require_types(self, "the values that it yields", yielded, self.result_types)


class MicrokernelYield(Terminator, ReturnLike, Pure, name="quidditch_snitch.microkernel_yield"):
    """Ends a `tensor.microkernel`, with `values` as its results."""

    values = Operands(TensorType)

    syntax = "($values^ `:` type($values))? attr-dict"
    parents = ("quidditch_snitch.tensor.microkernel",)


class MemRefMicrokernel(
    Microkernel,
    IsolatedFromAbove,
    NoTerminator,
    AffineScope,
    name="quidditch_snitch.memref.microkernel",
):
    """A microkernel that sees only `inputs`, as the arguments of its body."""

    inputs = Operands(Type)
    body = Body("one")

    syntax = "`` `(` $inputs `)` (`:` type($inputs)^)? $body attr-dict"

    def complete(self) -> None:
        if not self.body.blocks:
            self.body.append(Block())

    def verify(self) -> None:
        require_types(self, "its block arguments", self.body.entry.arg_types, self.operand_types)


class SyncTensor(Pure, name="quidditch_snitch.sync_tensor"):
    """A result of a `tensor.microkernel`, once that has ended."""

    input = Operand(TensorType, like="result")
    result = Result(TensorType)

    syntax = "$input `:` type($result) attr-dict"


class MicrokernelFence(Operation, name="quidditch_snitch.microkernel_fence"):
    """Waits for the microkernels that this core has started."""

    syntax = "attr-dict"


class Barrier(Operation, name="quidditch_snitch.barrier"):
    """Waits until all cores have come here."""

    syntax = "attr-dict"


class ComputeCoreIndex(ReadsContext, Pure, name="quidditch_snitch.compute_core_index"):
    """The number of the core. `compute_cores` says how many there are, or else the target does."""

    compute_cores = OptionalAttr(integer(minimum=1))
    result = Result(_INDEX)

    syntax = "attr-dict"

    @property
    def reads_context(self) -> bool:
        return self.compute_cores is None


class L1MemoryView(Pure, name="quidditch_snitch.l1_memory_view"):
    """The bytes of L1 that the program may use, the same ones each time."""

    result = Result(_BYTES)

    syntax = "`->` type($result) attr-dict"


class Pipeline(RegionBranch, RecursiveEffects, name="quidditch_snitch.pipeline"):
    """A loop whose iterations may overlap: each goes through `stages` in order.

    A stage takes the counter, and what the stage before it yields. The first takes `inits`, and
    later what the last one yields.
    """

    lower_bound = Operand(_INDEX)
    upper_bound = Operand(_INDEX)
    step = Operand(_INDEX)
    inits = Operands(_CARRIED)
    outputs = Results(_CARRIED, like="inits")
    stages = Bodies("one", terminator="quidditch_snitch.pipeline_yield", implicit=True)

    syntax = (
        "$lower_bound `to` $upper_bound `step` $step (`inits` `(` $inits^ `)` `->` type($outputs))?"
        " $stages attr-dict-with-keyword"
    )

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.stages[0].entry.args[1:]

    @property
    def handovers(self) -> list[tuple[Operation, Block]]:
        """The end of each stage but the last, and the stage that follows."""
        return [(one.entry.terminator, other.entry) for one, other in pairwise(self.stages)]

    def flows(self) -> Iterator[tuple[Value, Value]]:
        for given in (self.inits, self.stages[-1].entry.terminator.operands):
            yield from zip(given, self.iter_args, strict=False)
        for end, stage in self.handovers:
            yield from zip(end.operands, stage.args[1:], strict=False)
        yield from zip(self.iter_args, self.results, strict=True)

    def verify(self) -> None:
        if not self.stages:
            raise self.error("needs at least one stage")
        given = self.result_types
        for number, stage in enumerate(self.stages):
            what = f"the arguments of stage #{number}"
            require_types(self, what, stage.entry.arg_types, [_INDEX, *given])
            given = stage.entry.terminator.operand_types
        require_types(self, "the values that its last stage yields", given, self.result_types)


class PipelineYield(Terminator, ReturnLike, Pure, name="quidditch_snitch.pipeline_yield"):
    """Ends a stage, and hands `values` to the next."""

    values = Operands(Type)

    syntax = "($values^ `:` type($values))? attr-dict"
    parents = ("quidditch_snitch.pipeline",)
