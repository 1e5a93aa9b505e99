"""Which memrefs a `to_buffer` may give back.

# Between tensors and memrefs

The interpreter copies the elements when it goes between a tensor and a memref. A compiler need
not: if a tensor came from a memref by `to_tensor`, a `to_buffer` of it may be that very memref. So
after a write to one of those two memrefs, the contents of the other are not known, and reading it
stops the run.
"""

from __future__ import annotations

from weakref import WeakSet

from irtool.dialects.bufferization import AllocTensor, ToBuffer, ToTensor
from irtool.interp.machine import Machine
from irtool.interp.program import Program
from irtool.interp.values.memory import Allocation
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import CallLike, LoopNest
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import TensorType, UnrankedTensorType


class TensorBuffers:
    """The memory that the tensors of one run were made from."""

    def __init__(self) -> None:
        self._behind: dict[Operation, WeakSet[Allocation]] = {}
        self._sources: dict[Operation, tuple[set[Operation], bool]] = {}

    def note(self, op: ToTensor, allocation: Allocation) -> None:
        self._behind.setdefault(op, WeakSet()).add(allocation)

    def link(self, m: Machine, op: ToBuffer, copy: Allocation) -> None:
        if not self._behind:
            return
        if op not in self._sources:
            self._sources[op] = _sources(m.program, op)
        sources, is_passed_in = self._sources[op]
        for source, allocations in self._behind.items():
            if source in sources or (is_passed_in and m.call_depth > 1):
                for allocation in allocations:
                    for twin in (allocation, *allocation.twins):
                        if twin is not copy and not twin.dead:
                            copy.link(twin)


def tensor_buffers(m: Machine) -> TensorBuffers:
    return m.kept(TensorBuffers, TensorBuffers)


def _sources(program: Program, op: ToBuffer) -> tuple[set[Operation], bool]:
    """The `to_tensor` ops whose memory the tensor may live in, and whether a caller's may be."""
    sources: set[Operation] = set()
    own = next((each for each in op.ancestors() if isinstance(each, FunctionLike)), None)
    is_passed_in, pending, seen = False, [op.tensor], {op.tensor}
    for value in pending:
        maker = value.producer or (value.block and value.block.parent_op)
        if isinstance(maker, ToTensor):
            sources.add(maker)
        elif maker and not isinstance(maker, AllocTensor):
            is_passed_in |= maker is own
            for given in _given_to(program, maker, value):
                if given not in seen and isinstance(given.type, TensorType | UnrankedTensorType):
                    seen.add(given)
                    pending.append(given)
    return sources, is_passed_in


def _given_to(program: Program, maker: Operation, value: Value) -> list[Value]:
    """All that may become `value`, a result or a block argument of `maker`."""
    if isinstance(maker, LoopNest):
        return list(maker.inits)
    regions = list(maker.regions)
    if isinstance(maker, CallLike) and maker.callee_name:
        callee = program.lookup(maker, maker.callee_name)
        regions += callee.regions if callee else ()
    if isinstance(maker, FunctionLike) and value.block is maker.body.entry:
        return []
    ends = [op for region in regions for block in region.blocks for op in block if op.is_terminator]
    return [
        *maker.operands,
        *(operand for end in ends for op in end.walk() for operand in op.operands),
    ]
