"""Brings the buffers that a microkernel yields out of it: on buffers, it has no results."""

from __future__ import annotations

from irtool.dialects import memref
from irtool.dialects.quidditch_snitch import TensorMicrokernel
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.traits import NoEffect
from irtool.ir.types import MemRefType
from irtool.passes.bufferize.buffer_types import always_casts, plain_type, type_of
from irtool.passes.bufferize.rewriter import Rewriter


def results_outside(kernel: TensorMicrokernel, rewriter: Rewriter) -> list[Value]:
    """For each yielded buffer, one that is defined before the kernel, and holds the same after it.

    An allocation moves out, and a view is made once more. What only the running kernel can know,
    such as the buffer that a branch chooses, is copied.
    """
    return _Exporter(kernel, rewriter).run()


class _Exporter:
    def __init__(self, kernel: TensorMicrokernel, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._block = kernel.body.entry
        self._body = kernel.body
        self._needs: dict[Value, tuple[Value, ...]] = {}
        """The values that can be had outside, in order, each with those that it takes."""
        self._twins: dict[Value, Value] = {}
        self._outside: dict[Value, Value] = {}

    def run(self) -> list[Value]:
        for op in self._block:
            self._survey(op)
        yielded = self._block.terminator.operands
        wanted = set(yielded)
        for value in reversed(self._needs):
            if value in wanted:
                wanted.update(self._needs[value])
        for value in self._needs:
            if value in wanted and value not in self._outside:
                self._export(value)
        for value in yielded:
            if value not in self._outside and value.block is self._block:
                self._outside[value] = self._copy_out(value)
        return [self._outside.get(value, value) for value in yielded]

    def _is_available(self, value: Value) -> bool:
        return value in self._needs or not self._body.defines(value)

    def _can_leave(self, op: Operation) -> bool:
        is_plain = isinstance(op, memref.Alloc | NoEffect) and not op.regions
        return is_plain and all(map(self._is_available, op.operands))

    def _survey(self, op: Operation) -> None:
        can_leave = self._can_leave(op)
        for result in op.results:
            if can_leave:
                self._needs[result] = op.operands
            elif isinstance(type := result.type, MemRefType):
                if twin := self._twin_of(result, op):
                    self._needs[result], self._twins[result] = (twin,), twin
                elif type.is_static and always_casts(plain_type(type, type.memory_space), type):
                    self._needs[result] = ()

    def _twin_of(self, result: Value, op: Operation) -> Value | None:
        """A value that can be had outside, and is the same buffer."""
        plan = self._rewriter.plan
        twins = [self._rewriter.known_buffer(plan.leader(result))]
        for carried in plan.flow.carried.get(op, ()):
            if carried.result is result and carried.argument in plan.stable:
                twins.append(op.operands[carried.init.index])
        return next((each for each in twins if each and self._is_available(each)), None)

    def _export(self, value: Value) -> None:
        op, outside, rewriter = value.producer, self._outside, self._rewriter
        assert op is not None
        if twin := self._twins.get(value):
            outside[value] = rewriter.cast(outside.get(twin, twin), type_of(value))
        elif not self._can_leave(op):
            outside[value] = rewriter.cast(self._copy_out(value), type_of(value))
        elif isinstance(op, memref.Alloc):
            op.set_operands([outside.get(each, each) for each in op.operands])
            rewriter.build.move(op)
        else:
            rewriter.make(clone(op, outside))

    def _copy_out(self, buffer: Value) -> Value:
        rewriter, type = self._rewriter, buffer.type
        if not isinstance(type, MemRefType) or not type.is_static:
            raise rewriter.refusal("the size of a result is not known before the kernel runs")
        new = rewriter.allocate_like(buffer)
        outer = rewriter.build
        outer.remark("copied a result, because only the running kernel knows where it lies")
        rewriter.build = outer.before(self._block.terminator)
        rewriter.copy(buffer, new)
        rewriter.build = outer
        return new
