"""Structured control flow."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from irtool.dialects import scf, tensor
from irtool.dialects.scf.branching import RunsOneRegion
from irtool.ir.core import Operation, Region, Value
from irtool.ir.interfaces import LoopLike
from irtool.ir.traits import constant_int
from irtool.ir.unknown import UnknownOp
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.transforms.editing import variant
from irtool.transforms.slices import Box


class OneRegion(Model[Operation], ops=[RunsOneRegion]):
    """Runs at most one of its regions, whose terminators yield its results."""

    def describe(self, op: Operation, flow: Flow) -> None:
        ends = [block.terminator for region in op.regions for block in region.blocks]
        for end in ends:
            if end.successors:
                continue
            if isinstance(end, UnknownOp):
                raise end.error("cannot be bufferized, but may yield a tensor")
            for index, result in enumerate(op.results[: len(end.operands)]):
                if is_tensor(result):
                    flow.forward(end, index, result)


class Loop(Model[LoopLike], ops=[scf.For]):
    """Has the initial values as its last operands, and a result for each."""

    def describe(self, op: LoopLike, flow: Flow) -> None:
        first, end = len(op.operands) - len(op.results), op.regions[0].entry.terminator
        may_skip = not (isinstance(op, scf.For) and _runs_at_all(op))
        for number, (arg, result) in enumerate(zip(op.iter_args, op.results, strict=True)):
            if is_tensor(arg):
                flow.carry(op, first + number, arg, result, (end, number), may_skip=may_skip)


def _runs_at_all(op: scf.For) -> bool:
    lower, upper = constant_int(op.lower_bound), constant_int(op.upper_bound)
    return lower is not None and upper is not None and 0 <= lower < upper


class While(Model[scf.While], ops=[scf.While]):
    def describe(self, op: scf.While, flow: Flow) -> None:
        for index, arg in enumerate(op.iter_args):
            if is_tensor(arg):
                flow.carry(op, index, arg, None, (op.after.entry.terminator, index))
        for arg, result in zip(op.after.entry.args, op.results, strict=True):
            if is_tensor(arg):
                flow.forward(op.condition_op, 1 + arg.index, arg, result)


class Forall(Model[scf.Forall], ops=[scf.Forall]):
    """The threads work in the buffers of the shared tensors, each in the slices that it inserts."""

    def prepare(self, op: scf.Forall) -> None:
        """Any other look at a shared tensor sees its initial value, whatever other threads do."""
        own = _inserted_boxes(op)
        for arg, init in zip(op.iter_args, op.shared_outs, strict=True):
            for user, index in arg.uses():
                is_own_slice = (
                    isinstance(user, tensor.ExtractSlice) and Box.of(user).key in own[arg]
                )
                is_destination = isinstance(user, tensor.ParallelInsertSlice) and index == 1
                if not (is_own_slice or is_destination or isinstance(user, tensor.Dim)):
                    user.set_operand(index, init)

    def describe(self, op: scf.Forall, flow: Flow) -> None:
        first, own = len(op.operands) - len(op.results), _inserted_boxes(op)
        for number, (arg, result) in enumerate(zip(op.iter_args, op.results, strict=True)):
            flow.carry(op, first + number, arg, result, None)
            flow.keep(arg, op.in_parallel, list(own[arg].values()))

    def enter(self, op: scf.Forall, region: Region, rewriter: Rewriter) -> None:
        for arg, buffer in zip(op.iter_args, _shared(op, rewriter.operands_of(op)), strict=True):
            rewriter.bind(arg, buffer)

    def rewrite(
        self, op: scf.Forall, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        for update in op.in_parallel.updates:
            update.move_before(op.in_parallel)
        op.body.entry.erase_args(range(op.rank, op.rank + len(op.results)))
        rewriter.insert(variant(op, shared_outs=(), body=op.body.take_blocks()))
        return _shared(op, operands)


def _shared(op: scf.Forall, operands: Sequence[Value]) -> Sequence[Value]:
    return operands[len(operands) - len(op.results) :]


def _inserted_boxes(op: scf.Forall) -> dict[Value, dict[Hashable, Box]]:
    boxes: dict[Value, dict[Hashable, Box]] = {arg: {} for arg in op.iter_args}
    for update in op.in_parallel.updates:
        if not isinstance(update, tensor.ParallelInsertSlice):
            raise update.error("cannot be bufferized, but updates a shared tensor")
        box = Box.of(update)
        boxes[update.dest][box.key] = box
    return boxes


class InParallel(Model[scf.InParallel], ops=[scf.InParallel]):
    """The updates inside it describe themselves."""
