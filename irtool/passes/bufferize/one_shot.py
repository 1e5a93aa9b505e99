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
    """Turn tensors into buffers, in place wherever no later read forbids it.

    An op that updates a tensor writes into that tensor's buffer, unless the old contents are still
    needed. Then it gets a copy, and `--remarks` names the write and the read that forced it. The
    pass frees nothing. Its options have the names that they have in `mlir-opt`.

    # What the options change

    - Without `bufferize-function-boundaries`, signatures, calls and returns keep their tensors, and
      a tensor argument is never written to.
    - Without `allow-return-allocs-from-loops`, it is an error if an iteration hands on another
      buffer than it was given.
    - Without `allow-unknown-ops`, an op that cannot be bufferized is an error. With it, the op
      stays on tensors, between a `to_tensor` and a `to_buffer`.
    - By default, the arguments of a function get fully dynamic layouts, and its results get the
      most precise layouts possible.
    - Under `dialect-filter`, an `scf.forall` with shared outputs stays on tensors unless the filter
      names both `scf` and `tensor`. A `to_tensor` is always bufferized.

    # The ops that it takes

    - It takes all of `tensor`.
    - Of `linalg`, it takes the structured ops, `softmax`, `pack` and `unpack`, but not the Winograd
      transforms.
    - Constants become read-only globals, and `arith` and `math` ops on whole tensors become a
      `linalg.generic`.
    - It takes `for` and `if` of `scf` and `affine`, and `while`, `forall`, `index_switch` and
      `execute_region` of `scf`.
    - It takes the `vector` ops that read and write tensors, and any op that has a decomposition, as
      most of StableHLO does.
    - It takes branches, loops made of blocks, direct calls and recursion.
    - Of `bufferization`, it takes `alloc_tensor`, `dealloc_tensor`, `to_tensor`, `to_buffer` and
      `materialize_in_destination`.

    The argument of a function may carry `bufferization.writable = false` and
    `bufferization.buffer_layout`. A function without a body is assumed to read and write each
    tensor argument, unless `bufferization.access` says `"read"`, `"write"` or `"none"`. Its results
    may be constants, so they are never written to.

    # When a new buffer is taken

    - A write gets one if the old value is a constant or read-only. It also gets one if the old
      value is read later, in a later iteration, or by the same op at another position.
    - A slice gets one if it is written while its source is still needed. Only the slice is copied.
      Slices with constant bounds that do not overlap never conflict.
    - A slice whose stride is 0 or not a constant gets one if it or its source is written
      afterwards.
    - The body of an `scf.forall`, an `scf.parallel` or a linalg op gets one if it writes to a
      tensor from outside, other than in the slice that its own thread inserts.
    - An output of an `scf.forall` gets one if it would share a buffer with another output.
    - The value that a loop yields gets one if its buffer is neither the iteration's own nor new.
    - A `to_tensor` gets one if it lacks `restrict`, or if the memref may be written while the
      tensor is needed. That includes writes through a view or an alias, and by a callee or a caller
      in the module.
    - A tensor that the region of a foreign op reads is copied if it is written later, because the
      region may not have run yet. So is an operand of a foreign op that has tensor results.
    - A call, a return, a reshape or a `to_buffer` gets one if the layout or the memory space does
      not fit.

    Elements are not copied into the new buffer if they are undefined or will all be overwritten. A
    tensor that holds one value throughout is filled again instead of being copied.

    `materialize_in_destination` never takes a new buffer, so a conflict there is an error. It is
    also an error if a branch, a loop or a select joins two memory spaces. The results of a call lie
    in the memory spaces that the callee gives them, wherever its operands came from.

    Callees are bufferized before their callers, and a recursive call is assumed to read and write
    everything. The analysis takes close to linear time. It examines harmless overlaps, such as
    writes to other slices, up to a budget that grows with the function. Past that budget, every
    overlap counts as a conflict. This can add copies, but cannot change a result.

    # What it assumes

    As in MLIR, the program promises these things, and the pass does not check them:

    - The buffers that an outside caller passes for tensors overlap no other buffers, and that
      caller expects them to be overwritten.
    - The threads of an `scf.forall` insert into slices that do not overlap. `irtool-run` finds
      those that do.
    - No other tensor or argument uses the memory behind a `to_tensor` with `restrict`. With
      `writable`, that memory may be overwritten.

    The pass does not assume that the result of a `to_buffer` is separate memory. It may be the
    memref behind a `to_tensor`.
    """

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

    def survey(self, unit: Operation, program: Program) -> Survey:
        flow = Flow(program.default_space, program.summaries, self.read_only_arguments)
        return Survey(unit, flow, program.model_of)

    def _bufferize(
        self, unit: Operation, boundaries: dict[Operation, Boundary], program: Program
    ) -> None:
        boundary = boundaries.get(unit)
        survey = self.survey(unit, program)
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
