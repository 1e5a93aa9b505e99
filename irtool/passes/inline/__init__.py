"""`--inline`."""

from __future__ import annotations

from irtool.analysis.symbol_uses import discardable_symbols, unused_symbols
from irtool.ir.core import Operation
from irtool.ir.interfaces import InlinableFunction
from irtool.ir.source import Source
from irtool.ir.symbols import SymbolTable
from irtool.passes.inline.inliner import Inliner
from irtool.rewrite import Pass, Remarks, option
from irtool.rewrite.index_widths import run_by_index_width
from irtool.rewrite.manager import ANY_OP, Pipeline
from irtool.rewrite.pipeline_text import parse_pipeline

# Calls can double the size of a program at each level.
_GROWTH = 20
_SPARE_OPS = 200_000


class Inline(Pass, name="inline"):
    """Replace calls with the bodies of their functions, and erase private ones that are unused.

    Inlining and simplifying take turns, because simplifying can make an indirect call direct.

    A callee may allocate stack memory, with `memref.alloca` or `llvm.alloca`. A lowered loop never
    frees such memory. So the inlined body is wrapped in a `memref.alloca_scope` wherever the call
    may repeat, which is in a loop or outside the entry block.

    # What it leaves alone

    A call stays in these cases:

    - The call or its callee is marked `no_inline`, or the callee is recursive or has no body.
    - The callee holds a foreign op or a `compute_core_index` without a count, or has an
      `llvm.byval` argument.
    - The callee has several blocks, and the region around the call may hold only one.
    - The body needs a `memref.alloca_scope` that MLIR could not lower, because the callee has
      regions, several blocks, or a result that is neither an integer nor a float.
    - The callee allocates stack memory, and the caller is recursive or reaches something that could
      call it back. That is an indirect call, a function without a body, an `llvm.call`, or a
      foreign op. A foreign op does not count if it names no symbol and computes only on scalars and
      tensors.
    - The callee has regions, and the call stands directly inside a `memref.alloca_scope`.
    - An operand of an affine op would no longer be a valid dimension or symbol.
    - The callee has effects, and the call stands directly inside a foreign op or a graph region.
    - The pass has already copied 200,000 ops more than 20 times the size of its input, or regions
      would nest more than 240 deep.
    """

    needs_one_index_width = False

    default_pipeline: str = option("canonicalize", "The passes that then simplify each function.")
    op_pipelines: tuple[str, ...] = option((), "Passes to use instead, as in 'func.func(cse)'.")
    max_iterations: int = option(4, "Inline and simplify at most this many times.")
    inlining_threshold: int | None = option(
        None, "Skip a callee that has more ops than this percentage of its caller's."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not isinstance(root, SymbolTable):
            raise root.error(f"is not a symbol table, which '{self.name}' needs")
        pipelines = self._pipelines()
        budget = _GROWTH * len(root.walk()) + _SPARE_OPS
        for iteration in range(max(self.max_iterations, 1)):
            inliner = Inliner(root, remarks, budget, self.inlining_threshold)
            functions = [op for op in discardable_symbols(root) if _has_body(op)]
            unused = unused_symbols(root, functions, inliner.inline_calls)
            for function in unused:
                function.erase()
                remarks.count("functions erased")
            if iteration and inliner.budget == budget:
                break
            budget = inliner.budget
            for function in filter(_has_body, root.walk()):
                for step in pipelines.get(function.name, pipelines[ANY_OP]).passes():
                    run_by_index_width(step, function, remarks)
        for op in root.walk() if remarks.enabled else ():
            if miss := inliner.misses.get(op):
                remarks.declined(op, miss)

    def _pipelines(self) -> dict[str, Pipeline]:
        texts = [f"{ANY_OP}({self.default_pipeline})", *self.op_pipelines]
        pipelines = [parse_pipeline(Source(f"<options of {self.name}>", text)) for text in texts]
        return {pipeline.anchor: pipeline for pipeline in pipelines}


def _has_body(op: Operation) -> bool:
    return isinstance(op, InlinableFunction) and bool(op.body.blocks)
