"""IREE's `iree_tensor_ext` dialect: how a dispatch reaches its tensors, and markers."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.iree_syntax import (
    KeepsBits,
    KeepsTensor,
    SizedSource,
    parse_sized,
    print_sized,
    require_dims,
)
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR
from irtool.ir.core import Operation
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Attr, MixedIndices, Operand, Operands, Result
from irtool.ir.kinds import integer
from irtool.ir.traits import Pure
from irtool.ir.types import INDEX
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_WINDOW = "`,` `offsets` `=` $offsets `,` `sizes` `=` $sizes `,` `strides` `=` $strides attr-dict"
_BARRIER = "$source `:` custom<source>() `->` type($result) attr-dict"


class BarrierStart(KeepsTensor, name="iree_tensor_ext.compute_barrier.start"):
    """`source`. IREE moves no reshape up across it."""

    syntax = _BARRIER


class BarrierEnd(KeepsTensor, name="iree_tensor_ext.compute_barrier.end"):
    """`source`. IREE moves no reshape down across it."""

    syntax = _BARRIER


class Bitcast(KeepsBits, name="iree_tensor_ext.bitcast"):
    """The bits of `source` as another shape and element type."""


class Load(SizedSource, ComputesEffects, name="iree_tensor_ext.dispatch.tensor.load"):
    """A part of an operand of the dispatch."""

    source = Operand(ANY_TYPE)
    source_dims = Operands(INDEX)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()
    result = Result(RANKED_TENSOR)

    syntax = f"$source {_WINDOW} `:` custom<source>() `->` type($result)"

    def own_effects(self) -> Sequence[Effect]:
        return [Effect("read", None)]


class Store(ComputesEffects, name="iree_tensor_ext.dispatch.tensor.store"):
    """Writes `value` to a part of a result of the dispatch."""

    value = Operand(RANKED_TENSOR)
    target = Operand(ANY_TYPE)
    target_dims = Operands(INDEX)
    offsets = MixedIndices()
    sizes = MixedIndices()
    strides = MixedIndices()

    syntax = f"$value `,` $target {_WINDOW} `:` type($value) `->` custom<target>()"

    def own_effects(self) -> Sequence[Effect]:
        return [Effect("write", None)]

    @classmethod
    def parse_target(cls, p: OpParser, state: OperationState) -> None:
        parse_sized(p, state, "target")

    def print_target(self, p: OpPrinter) -> str:
        return print_sized(p, [self.target], self.target_dims)

    def verify_signature(self) -> None:
        require_dims(self, [self.target.type], self.target_dims)


class WorkloadOrdinal(Operation, name="iree_tensor_ext.dispatch.workload.ordinal"):
    """`value`, which is also the entry `ordinal` of the workload."""

    value = Operand(INDEX)
    ordinal = Attr(integer(INDEX))
    result = Result(INDEX)

    syntax = "attr-dict $value `,` $ordinal `:` type($value)"


class WorkgroupCount(Pure):
    """Stands for counts that IREE chooses later. Until then, one workgroup does all the work."""


class CountFromSlice(WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_from_slice"):
    """The numbers of workgroups that code generation will choose."""

    workload = Operands(INDEX)
    x = Result(INDEX, hint="x")
    y = Result(INDEX, hint="y")
    z = Result(INDEX, hint="z")

    syntax = "attr-dict `(` $workload `)`"


class SplitReductionCount(
    WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier"
):
    """The numbers of workgroups once a reduction is split among them."""

    source_x = Operand(INDEX)
    source_y = Operand(INDEX)
    source_z = Operand(INDEX)
    workload = Operands(INDEX)
    x = Result(INDEX, hint="result_x")
    y = Result(INDEX, hint="result_y")
    z = Result(INDEX, hint="result_z")

    syntax = """
        attr-dict `workgroups` `(` $source_x `,` $source_y `,` $source_z `)`
        `workload` `(` $workload `)`
    """
