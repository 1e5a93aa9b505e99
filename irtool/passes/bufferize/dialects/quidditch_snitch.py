"""Microkernels and pipelines."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import quidditch_snitch as snitch
from irtool.ir.core import Region, Value
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.unknown import UNKNOWN_TYPE
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.dialects.dma import keep_buffer
from irtool.passes.bufferize.dialects.kernel_races import reason_to_wait
from irtool.passes.bufferize.dialects.kernel_results import results_outside
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class Microkernel(Model[snitch.TensorMicrokernel], ops=[snitch.TensorMicrokernel]):
    is_always_rewritten = True

    def describe(self, op: snitch.TensorMicrokernel, flow: Flow) -> None:
        for index, result in enumerate(op.results):
            flow.forward(op.body.entry.terminator, index, result)

    def rewrite(
        self, op: snitch.TensorMicrokernel, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        results = results_outside(op, rewriter)
        block = op.body.entry
        block.terminator.erase()
        rewriter.sweep_inside(op)
        arguments = {value: block.add_arg(value.type) for value in op.body.captures()}
        for value in arguments:
            if value.type is UNKNOWN_TYPE:
                raise rewriter.refusal(f"it uses {value.name}, whose type is not known")
        for inner in [user for each in op.body.walk() for user in (each, *each.captured)]:
            inner.set_operands([arguments.get(value, value) for value in inner.operands])
        rewriter.insert(snitch.MemRefMicrokernel(arguments, (), op.attrs, [op.body.take_blocks()]))
        if reason := reason_to_wait(op, rewriter.plan):
            rewriter.build.remark(f"waits at once, because {reason}")
            rewriter.insert(snitch.MicrokernelFence.build())
        return results


class IsolatedMicrokernel(Model[snitch.MemRefMicrokernel], ops=[snitch.MemRefMicrokernel]):
    def describe(self, op: snitch.MemRefMicrokernel, flow: Flow) -> None:
        for index, arg in enumerate(op.body.entry.args):
            if is_tensor(arg):
                flow.forward(op, index, arg)


class Sync(Model[snitch.SyncTensor], ops=[snitch.SyncTensor]):
    def describe(self, op: snitch.SyncTensor, flow: Flow) -> None:
        keep_buffer(flow, op, 0, op.result)
        kernel = op.input.producer
        if isinstance(kernel, snitch.TensorMicrokernel) and _is_late(op, kernel, flow):
            # The kernel may still be reading while the ops between the two run.
            updaters = [each for each in kernel.walk() if isinstance(each, DestinationStyle)]
            updated = {init for each in updaters for init in each.inits}
            for value in kernel.body.captures():
                if is_tensor(value) and value not in updated:
                    flow.keep(value, op)

    def rewrite(
        self, op: snitch.SyncTensor, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        if not isinstance(op.prev, snitch.MicrokernelFence):
            rewriter.insert(snitch.MicrokernelFence.build())
        return operands


def _is_late(op: snitch.SyncTensor, kernel: snitch.TensorMicrokernel, flow: Flow) -> bool:
    """Whether other ops run between the two, and no earlier sync in its block ends the kernel."""
    return op.prev is not kernel and not any(
        isinstance(user, snitch.SyncTensor) and user.parent is op.parent and user in flow.uses
        for result in kernel.results
        for user in result.users
        if user is not op
    )


class Pipeline(Model[snitch.Pipeline], ops=[snitch.Pipeline]):
    """Iterations overlap, so they write to no outer buffer but those of the inits."""

    def describe(self, op: snitch.Pipeline, flow: Flow) -> None:
        last = op.stages[-1].entry.terminator
        for number, (arg, result) in enumerate(zip(op.iter_args, op.results, strict=True)):
            if is_tensor(arg):
                flow.carry(op, 3 + number, arg, result, (last, number))
        for end, stage in op.handovers:
            for index, arg in enumerate(stage.args[1:]):
                if is_tensor(arg):
                    # A transfer into it may be under way.
                    flow.forward(end, index, arg)
                    flow.uses[end][index].is_forced = True

    def enter(self, op: snitch.Pipeline, region: Region, rewriter: Rewriter) -> None:
        if region is op.stages[0] and rewriter.plan.stable.issuperset(op.iter_args):
            for arg, buffer in zip(op.iter_args, rewriter.operands_of(op)[3:], strict=True):
                rewriter.bind(arg, buffer)

    def rewrite(
        self, op: snitch.Pipeline, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value] | None:
        if not rewriter.plan.stable.issuperset(op.iter_args):
            rewriter.build.remark("carries buffers, because an iteration may hand on another one")
            return None
        op.stages[0].entry.erase_args(range(1, 1 + len(op.results)))
        op.stages[-1].entry.terminator.set_operands(())
        rewriter.insert(op.remake(operands[:3], (), [each.take_blocks() for each in op.stages]))
        return operands[3:]
