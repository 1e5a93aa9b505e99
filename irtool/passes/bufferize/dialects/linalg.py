"""Linalg ops stay as they are, on buffers and without results."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import linalg
from irtool.dialects.linalg.structured import UpdatesInits
from irtool.ir.affine import Dim
from irtool.ir.core import Value
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class InPlace(Model[UpdatesInits]):
    def rewrite(
        self, op: UpdatesInits, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        new = op.remake(operands, (), [region.take_blocks() for region in op.regions])
        assert op.parent is not None
        op.parent.insert(new, before=op)
        return operands[len(operands) - len(op.results) :]


class Structured(InPlace, ops=[linalg.Structured]):
    def describe(self, op: UpdatesInits, flow: Flow) -> None:
        assert isinstance(op, linalg.Structured)
        first, maps = len(op.operands) - len(op.results), op.indexing_maps
        for index in range(first):
            if is_tensor(op.operands[index]) and not op.reads_elements(index):
                flow.inspect(op, index)
        for index, result in enumerate(op.results, first):
            visits_once = maps[index].is_permutation
            in_step = [each for each in range(first) if visits_once and maps[each] is maps[index]]
            reads = op.reads_elements(index) or not (visits_once or overwrites(op, index))
            flow.update(op, index, result, reads=reads, in_step=in_step)


def overwrites(op: linalg.Structured, index: int) -> bool:
    """Whether the op writes every element of this init, and reads none."""
    if op.reads_elements(index):
        return False
    map = op.indexing_maps[index]
    if map.is_permutation:
        return True
    # A loop that the init does not depend on must run at all.
    used = {expr.position for expr in map.results if isinstance(expr, Dim)}
    others = (size for loop, size in enumerate(op.loop_sizes) if loop not in used)
    return len(used) == len(map.results) and all(others)


class Softmax(InPlace, ops=[linalg.Softmax]):
    def describe(self, op: UpdatesInits, flow: Flow) -> None:
        if not all(map(is_tensor, op.operands)):
            raise op.error("cannot be bufferized: it mixes tensors and memrefs")
        flow.update(op, 1, op.results[0], reads=False)
