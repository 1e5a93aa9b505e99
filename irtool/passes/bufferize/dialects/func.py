"""Functions, calls and returns. The signatures themselves are changed in `boundaries`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import func
from irtool.ir.core import Value
from irtool.ir.types import AnyMemRef
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.boundaries import read_only_arguments
from irtool.passes.bufferize.buffer_types import always_casts, type_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class Function(Model[func.Func], ops=[func.Func]):
    def describe(self, op: func.Func, flow: Flow) -> None:
        read_only = read_only_arguments(op)
        for arg in filter(is_tensor, op.body.entry.args):
            is_kept = flow.keeps_arguments or arg.index in read_only
            flow.define(arg, flow.default_space(arg.type), read_only=is_kept)


class Return(Model[func.Return], ops=[func.Return]):
    def describe(self, op: func.Return, flow: Flow) -> None:
        if not isinstance(op.parent_op, func.Func):
            raise op.error("cannot be bufferized outside a 'func.func'")


def _changes_space(argument: Value, flow: Flow) -> bool:
    """The callee then works on a copy in its own memory space, and its results stay there."""
    return flow.space(argument) is not flow.default_space(argument.type)


class Call(Model[func.Call], ops=[func.Call]):
    def describe(self, op: func.Call, flow: Flow) -> None:
        if (summary := flow.summaries.get(op)) is None:
            raise op.error("cannot be bufferized: its callee is not")
        results, same, pinned = op.results, set[int](), set[int]()
        for index, argument in summary.arguments.items():
            if _changes_space(op.operands[index], flow):
                flow.use(op, index).reads = argument.reads
                pinned.update(argument.aliases if argument.pins else ())
                continue
            use = flow.use(op, index, [results[each] for each in argument.aliases])
            use.reads, use.writes, use.pins = argument.reads, argument.writes, argument.pins
            use.same = [results[each] for each in argument.same]
            same.update(argument.same)
        for index, definition in summary.results.items():
            if index not in same:
                is_read_only = definition.is_read_only or index in pinned
                flow.define(results[index], definition.space, read_only=is_read_only)
        for indices in summary.together:
            flow.share([results[index] for index in indices])

    def rewrite(
        self, op: func.Call, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        signature, summary = rewriter.program.signatures[op], rewriter.program.summaries[op]
        passed, converted = list(operands), []
        for index in summary.arguments:
            type = signature.inputs[index]
            assert isinstance(type, AnyMemRef)
            passed[index] = rewriter.convert(operands[index], type)
            is_copy = not always_casts(type_of(operands[index]), type)
            if is_copy and not _changes_space(op.operands[index], rewriter.plan.flow):
                converted.append(index)
        results = list(rewriter.insert(op.remake(passed, signature.results)).results)
        # The analysis counts on these results being the very buffers that it gave the call.
        for index in converted:
            argument = summary.arguments[index]
            if argument.same and argument.writes:
                rewriter.copy(passed[index], operands[index])
            for each in argument.same:
                results[each] = rewriter.cast_shape(operands[index], op.results[each].type)
        return results
