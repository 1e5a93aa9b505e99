"""Carries out a plan: walks a function, makes the copies, and has each model rewrite its op."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irtool.dialects import bufferization, scf
from irtool.ir.core import Block, Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import AnyMemRef, MemRefType, Type, element_of
from irtool.ir.uniform import MayBeUniform
from irtool.passes.bufferize.analysis.interface import Carried, Use, is_tensor
from irtool.passes.bufferize.analysis.plan import Plan
from irtool.passes.bufferize.analysis.timeline import blocks_in_order
from irtool.passes.bufferize.buffer_types import common_type, general_type, type_of
from irtool.passes.bufferize.emitter import Emitter
from irtool.passes.bufferize.explanations import explain
from irtool.rewrite import Builder
from irtool.transforms.index import Entry

if TYPE_CHECKING:
    from irtool.passes.bufferize.program import Program


class Rewriter(Emitter):
    """What a model's `enter` and `rewrite` work with."""

    def __init__(self, program: Program, root: Operation, plan: Plan) -> None:
        super().__init__(root, program.remarks, program.options)
        self.program = program
        self.plan = plan
        self._flow = plan.flow
        self._described = set(plan.survey.ops)
        self._unknown = set(plan.survey.unknown)
        self._buffers: dict[Value, Value] = {}
        self._tensor_types: dict[Value, Type] = {}
        self._uniform: dict[Value, Value] = {}
        self._handed: dict[Use, Value] = {}
        """The buffer that each use got."""
        self._wanted: dict[Use, AnyMemRef] = {}
        """The type that a use must be cast to, if that was fixed before the use was reached."""
        self._operands: dict[Operation, list[Value]] = {}
        """The operands, as buffers, of each op whose rewriting has begun."""
        self._carried = {
            value: each
            for loop in plan.flow.carried.values()
            for each in loop
            for value in each.init.aliases
        }

    def allocate_for(self, result: Value, sizes: Sequence[Entry]) -> Value:
        """A new buffer for a tensor, in the memory space that `describe` gave it."""
        return self.allocate(result.type, sizes, self._flow.space(result))

    def operands_of(self, op: Operation) -> Sequence[Value]:
        """What `rewrite` will get for an op whose regions are being rewritten."""
        return self._operands[op]

    def known_buffer(self, tensor: Value) -> Value | None:
        """The buffer of a tensor whose definition has been rewritten."""
        return self._buffers.get(tensor)

    def bind(self, tensor: Value, buffer: Value) -> None:
        """From now on, the users of `tensor` get `buffer`. For block arguments, in `enter`."""
        self._buffers[tensor] = buffer

    def retype(self, tensor: Value, type: AnyMemRef) -> None:
        """Turn a block argument, or the result of an op that stays, into a buffer."""
        self._tensor_types[tensor] = tensor.type
        self._buffers[tensor] = tensor
        tensor.type = type

    def run(self, root: Operation) -> None:
        self._rewrite_regions(root)

    def focus(self, op: Operation) -> None:
        self.build = Builder(op, self.remarks)

    def _rewrite_regions(self, op: Operation) -> None:
        model = self.program.model_of(op) if op in self._described else None
        for region in op.regions:
            if model:
                self.focus(op)
                model.enter(op, region, self)
            for block in () if op in self.plan.survey.scalar_inside else blocks_in_order(region):
                for arg in block.args:
                    if arg in self._flow.sources and arg not in self._buffers:
                        self._join(arg, op)
                self._rewrite_block(block)

    def _rewrite_block(self, block: Block) -> None:
        for op in block:
            if op in self._unknown:
                self._leave_on_tensors(op)
            elif op in self._described:
                self._rewrite(op)
            elif op.regions and not isinstance(op, FunctionLike):
                self._rewrite_regions(op)

    def _leave_on_tensors(self, op: Operation) -> None:
        # Nothing but updates may stand in an `in_parallel`.
        self.focus(op.parent_op if isinstance(op.parent_op, scf.InParallel) else op)
        operands = list(op.operands)
        for index, use in self._flow.uses.get(op, {}).items():
            if use.value not in self.plan.survey.foreign:
                type = self._tensor_types.get(use.value, use.value.type)
                buffer = self._buffer_for(use)
                operands[index] = self.make(
                    bufferization.ToTensor.build(buffer=buffer, result=type)
                )
        op.set_operands(operands)
        self._rewrite_regions(op)

    def _rewrite(self, op: Operation) -> None:
        self.focus(op)
        model, uses = self.program.model_of(op), self._flow.uses.get(op, {})
        operands = self._operands[op] = list(op.operands)
        for index, use in uses.items():
            if index >= 0:
                operands[index] = self._handed[use] = self._buffer_for(use)
        if op.regions:
            self._rewrite_regions(op)
            self.focus(op)
        # Look at this op alone, since the producers of its operands are rewritten already.
        if model and isinstance(op, MayBeUniform) and op.results:
            scalar = op.uniform_element()
            if isinstance(scalar, Value) and scalar.type is element_of(op.results[0].type):
                self._uniform[op.results[0]] = scalar
        results = model.rewrite(op, operands, self) if model else None
        if results is None:
            op.set_operands(operands)
            for result in op.results:
                if is_tensor(result):
                    self._join(result, op)
            return
        for old, new in zip(op.results, results, strict=True):
            if is_tensor(old):
                self._buffers[old] = new
            else:
                old.replace_uses(new)
        for use in uses.values():
            if use in self.plan.copies and _is_copied_after(use):
                (alias,) = use.aliases
                self._buffers[alias] = self._new_buffer(use, self._buffers[alias])
        op.erase()

    def _buffer_for(self, use: Use) -> Value:
        buffer = use.op.operands[use.index] if use.kind == "borrow" else self._buffer_of(use.value)
        if use in self.plan.copies and not _is_copied_after(use):
            buffer = self._new_buffer(use, buffer)
        return self._fitted(buffer, self._wanted[use]) if use in self._wanted else buffer

    def _buffer_of(self, tensor: Value) -> Value:
        if tensor not in self._buffers:
            build, producer, block = self.build, tensor.producer, tensor.block
            assert block is not None
            self.build = build.after(producer) if producer else build.at_start(block)
            type = self.program.unknown_type(tensor.type)
            conversion = bufferization.ToBuffer.build(tensor=tensor, result=type)
            self._buffers[tensor] = self.make(conversion)
            self.build = build
        return self._buffers[tensor]

    def _new_buffer(self, use: Use, old: Value) -> Value:
        copy, scalar = self.plan.copies[use], self._uniform.get(use.value)
        if self.remarks.enabled:
            explain(use, copy, copy.has_contents and scalar is None, self.remarks)
        new = self.allocate_like(old)
        if copy.has_contents and scalar is not None:
            self.fill(scalar, new)
        elif copy.has_contents:
            self.copy(old, new)
        return new

    def _join(self, value: Value, owner: Operation) -> None:
        """Give `value` a buffer type that fits all its sources, and cast each to it."""
        sources = self._flow.sources.get(value)
        if not sources:
            raise owner.error("cannot be bufferized: no tensor reaches one of its results")
        if carried := self._carried.get(value):
            is_result = value is carried.result
            type = type_of(carried.argument) if is_result else self._carried_type(carried)
            ends = [carried.init, carried.yielded] if carried.yielded else [carried.init]
            sources = [] if is_result else ends
        else:
            types = [type_of(self._handed[use]) for use in sources if use in self._handed]
            if len({type.memory_space for type in types}) > 1:
                raise owner.error("cannot be bufferized: it joins tensors of two memory spaces")
            is_complete = len(types) == len(sources)
            space = types[0].memory_space if types else self._flow.space(value)
            type = common_type(types) if is_complete else general_type(value.type, space)
        self.retype(value, type)
        for use in sources:
            if use not in self._handed:
                self._wanted[use] = type
            elif self._handed[use].type is not type:
                self.focus(use.op)
                buffer = self._handed[use] = self._fitted(self._handed[use], type)
                self._operands[use.op][use.index] = buffer
                use.op.set_operand(use.index, buffer)

    def _carried_type(self, carried: Carried) -> AnyMemRef:
        type = type_of(self._handed[carried.init])
        is_plain = isinstance(type, MemRefType) and type.layout is None
        if carried.argument in self.plan.stable or (
            is_plain and carried.yielded in self.plan.copies
        ):
            return type
        return general_type(type, type.memory_space)

    def _fitted(self, buffer: Value, type: AnyMemRef) -> Value:
        if type_of(buffer).memory_space is not type.memory_space:
            raise self.refusal(f"it hands on {buffer.type} where {type} is expected")
        if isinstance(buffer.type, MemRefType) and buffer.type.strides_and_offset() is None:
            return self.convert(buffer, type)
        return self.cast(buffer, type)


def _is_copied_after(use: Use) -> bool:
    """Of a slice, only the part needs copying."""
    return use.kind == "view" and use.part is not None
