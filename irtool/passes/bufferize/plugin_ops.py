"""Bufferizes an op by a plugin's function, which needs to know nothing of the analysis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from irtool.ir.core import Operation, Value
from irtool.ir.types import TensorType
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.registry import MODELS
from irtool.rewrite import Builder

if TYPE_CHECKING:
    from irtool.passes.bufferize.rewriter import Rewriter


def register_model(
    kind: type[Operation],
    function: Callable[[Operation, Builder, Sequence[Value], Sequence[Value]], object],
    sized_like: int | None,
    updates: int | None,
) -> None:
    class PluginModel(Model[Operation]):
        def describe(self, op: Operation, flow: Flow) -> None:
            if not all(map(is_tensor, op.results)):
                raise op.error("cannot be bufferized: it has a result that is no tensor")
            if updates is not None:
                if op.result_types != (op.operands[updates].type,):
                    raise op.error("cannot be bufferized: its result is not like what it updates")
                flow.update(op, updates, op.results[0])

        def rewrite(
            self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
        ) -> Sequence[Value]:
            if updates is None:
                model = None if sized_like is None else operands[sized_like]
                results = [_allocate(result, model, rewriter) for result in op.results]
            else:
                results = [operands[updates]]
            function(op, rewriter.build, operands, results)
            return results

    MODELS.add([kind], PluginModel(), function)


def _allocate(result: Value, sized_like: Value | None, rewriter: Rewriter) -> Value:
    type = result.type
    if isinstance(type, TensorType) and type.is_static:
        return rewriter.allocate_for(result, [size or 0 for size in type.shape])
    sizes = [] if sized_like is None else rewriter.sizes(sized_like)
    if not isinstance(type, TensorType) or len(sizes) != type.rank:
        raise rewriter.refusal("its plugin names no operand that has the sizes of its result")
    return rewriter.allocate_for(result, sizes)
