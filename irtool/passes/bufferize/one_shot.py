"""The pass: analyses and rewrites one function after another, callees first."""

from __future__ import annotations

from itertools import chain

from irtool.analysis.symbol_uses import names_in
from irtool.dialects import func
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.symbols import FunctionLike, SymbolTable
from irtool.ir.unknown import UnknownOp
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.analysis.plan import Plan
from irtool.passes.bufferize.analysis.survey import Survey
from irtool.passes.bufferize.boundaries import Boundary
from irtool.passes.bufferize.buffer_types import require_space
from irtool.passes.bufferize.calls import CallGraph
from irtool.passes.bufferize.options import Options
from irtool.passes.bufferize.program import Program
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.rewrite import Builder, Remarks
from irtool.rewrite.decomposition import decompose, is_decomposable


class OneShotBufferize(Options, name="one-shot-bufferize"):
    """Turn tensors into buffers, in place wherever no later read forbids it."""

    def run(self, root: Operation, remarks: Remarks) -> None:
        if self.buffer_alignment.bit_count() > 1 or not 0 <= self.buffer_alignment < 1 << 63:
            raise IRError("'buffer-alignment' must be 0 or a power of two", root.origin)
        program = Program(self, remarks)
        _decompose(root.walk()[1:], program)
        graph = CallGraph(root, program.symbols)
        boundaries = self._boundaries(root, graph, program)
        others = [
            op for op in root.walk() if isinstance(op, FunctionLike) and op not in graph.calls
        ]
        done: set[Operation] = set()
        for unit in (*graph.callees_first(), *others):
            for call, callee in graph.calls.get(unit, ()):
                if boundary := boundaries.get(callee):
                    boundary.is_promised |= callee not in done
                    program.summaries[call] = boundary.summary
                    program.signatures[call] = boundary.signature
            if any(region.blocks for region in unit.regions):
                self._bufferize(unit, boundaries, program)
            done.add(unit)
        for boundary in boundaries.values():
            boundary.finish()

    def _boundaries(
        self, root: Operation, graph: CallGraph, program: Program
    ) -> dict[Operation, Boundary]:
        if not self.bufferize_function_boundaries:
            return {}
        if not isinstance(root, SymbolTable):
            raise root.error("is no module, which 'bufferize-function-boundaries' must run on")
        functions = [op for op in graph.calls if isinstance(op, func.Func)]
        boundaries: dict[Operation, Boundary] = {op: Boundary(op, program) for op in functions}
        for _, callee in chain.from_iterable(graph.calls.values()):
            if callee in boundaries:
                boundaries[callee].is_called = True
        for function, constant in graph.as_values.items():
            if (
                function in boundaries
                and boundaries[function].signature is not constant.result.type
            ):
                raise constant.error("cannot be bufferized: it names a function on tensors")
        return boundaries

    def _bufferize(
        self, unit: Operation, boundaries: dict[Operation, Boundary], program: Program
    ) -> None:
        boundary = boundaries.get(unit)
        flow = Flow(program.default_space, program.summaries, self.read_only_arguments)
        survey = Survey(unit, flow, program.model_of)
        unknown = set(survey.unknown)
        for op in survey.unknown:
            if any(arg in survey.flow.sources for block in op.successors for arg in block.args):
                raise op.error("cannot be bufferized, but shares a successor with a branch that is")
            if not (self.allow_unknown_ops or program.is_excluded(op)):
                raise op.error("cannot be bufferized; 'allow-unknown-ops' leaves it on tensors")
            if op.name == "dma.start_tensor_copy" and not unknown.issuperset(op.results[0].users):
                raise op.error("must be bufferized along with its users; add 'dma' to the filter")
            if isinstance(op, UnknownOp):
                _require_unchanged_signatures(op, boundaries, program)
        for value, definition in survey.flow.definitions.items():
            require_space(value.producer or unit, definition.space)
        plan = Plan(
            survey,
            copy_before_write=self.copy_before_write,
            loops_may_allocate=self.allow_return_allocs_from_loops,
        )
        rewriter = Rewriter(program, unit, plan)
        if boundary:
            boundary.summarize(plan)
            boundary.rewrite_body(rewriter)
        else:
            rewriter.run(unit)
        rewriter.sweep()


def _decompose(ops: list[Operation], program: Program) -> None:
    """Replace each op on tensors that has a decomposition and no form on buffers of its own."""
    # Outer ops go first, since a decomposition may turn the tensors of a body into scalars.
    gone: set[Operation] = set()
    for op in ops:
        if (
            op not in gone
            and any(map(is_tensor, (*op.operands, *op.results)))
            and not (program.is_excluded(op) or program.model_of(op))
            and is_decomposable(op)
        ):
            inside = op.walk()
            made = decompose(op, Builder(op))
            gone.update(inside if op.parent is None else ())
            _decompose([inner for each in made for inner in each.walk()], program)


def _require_unchanged_signatures(
    op: UnknownOp, boundaries: dict[Operation, Boundary], program: Program
) -> None:
    """An unknown op keeps its tensors, so it must not call or leave a function that does not."""
    owner = op.parent_op
    is_exit = op.parent is not None and op is op.parent.last and not op.successors
    if is_exit and owner in boundaries and boundaries[owner].returns_tensors:
        raise op.error("cannot be bufferized, but may return its function's tensors")
    for name in names_in(op):
        callee = program.symbols.lookup(op, name)
        if callee in boundaries and boundaries[callee].has_tensors:
            raise op.error(f"cannot be bufferized, but may call @{name}, which is")
