"""Runs pipelines of passes, with hooks around each pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.ir.core import Operation
from irtool.ir.diagnostics import Diagnostic, IRError
from irtool.ir.traits import may_be_isolated
from irtool.rewrite.analyses import sharing_analyses
from irtool.rewrite.index_widths import run_by_index_width
from irtool.rewrite.isolation import isolated
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks, Report

ANY_OP = "any"


class Pipeline:
    """Steps to run on an op named `anchor`. A nested pipeline runs on the ops directly inside."""

    def __init__(self, steps: Sequence[Pass | Pipeline] = (), anchor: str = ANY_OP) -> None:
        self.steps = steps
        self.anchor = anchor

    def pipelines(self) -> Iterator[Pipeline]:
        """This pipeline and all nested in it."""
        yield self
        for step in self.steps:
            if isinstance(step, Pipeline):
                yield from step.pipelines()

    def passes(self) -> Iterator[Pass]:
        for step in self.steps:
            if isinstance(step, Pipeline):
                yield from step.passes()
            else:
                yield step


class Hook:
    """Watches passes run. Hooks nest: the first to hear `before` is the last to hear `after`."""

    def before(self, step: Pass, op: Operation) -> None:
        """`step` is about to run on `op`."""

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        """`step` ran on `op`. Raising an IRError fails it."""

    def failed(self, step: Pass, op: Operation) -> None:
        """Comes in place of `after` when the pass, or a hook further in, raised an IRError."""

    def finished(self, root: Operation) -> None:
        """The whole pipeline ran on `root`."""


class PassManager:
    def __init__(
        self, report: Report | None = None, hooks: Sequence[Hook] = (), *, remarks: bool = False
    ) -> None:
        self._report = report
        self._hooks = hooks
        self._wants_remarks = remarks
        self.reached: set[Pipeline] = set()

    def run(self, pipeline: Pipeline, root: Operation) -> None:
        if pipeline.anchor not in (ANY_OP, root.name):
            message = f"the pipeline is for '{pipeline.anchor}', but the top op is '{root.name}'"
            nested = f"{root.name}({pipeline.anchor}(...))"
            raise IRError(f"{message}; nest it, as in '{nested}'", root.origin)
        self._run_pipeline(pipeline, root)
        for hook in reversed(self._hooks):
            hook.finished(root)

    def warn_of_idle_passes(self, pipeline: Pipeline) -> None:
        """Name the passes that met no op in any run so far: their nesting is probably wrong."""
        if self._report is None or pipeline not in self.reached:
            return
        for step in pipeline.steps:
            if not isinstance(step, Pipeline):
                continue
            if step in self.reached:
                self.warn_of_idle_passes(step)
            elif names := ", ".join(f"'{idle.name}'" for idle in step.passes()):
                wanted = "op with regions" if step.anchor == ANY_OP else f"'{step.anchor}'"
                outer = "the outer op" if pipeline.anchor == ANY_OP else f"'{pipeline.anchor}'"
                message = f"{names} did not run: there is no {wanted} directly inside {outer}"
                self._report(Diagnostic("warning", message))

    def _run_pipeline(self, pipeline: Pipeline, op: Operation) -> None:
        self.reached.add(pipeline)
        for step in pipeline.steps:
            if isinstance(step, Pipeline):
                for child in _anchors(step.anchor, op):
                    self._run_pipeline(step, child)
            else:
                self._run_pass(step, op)

    def _run_pass(self, step: Pass, op: Operation) -> None:
        remarks = Remarks(self._report, enabled=self._wants_remarks, pass_name=step.name)
        entered: list[Hook] = []
        try:
            for hook in self._hooks:
                hook.before(step, op)
                entered.append(hook)
            scopes = op.ops_with_regions()  # One walk serves both, as isolating moves no op.
            with isolated(op, step.follows_into_unknown_ops, scopes), sharing_analyses():
                run_by_index_width(step, op, remarks, scopes)
            while entered:
                entered.pop().after(step, op, remarks)
        except IRError:
            for hook in reversed(entered):
                hook.failed(step, op)
            raise
        except (Exception, SystemExit) as error:
            error.add_note(f"in the pass '{step.name}'")
            raise


def _anchors(name: str, parent: Operation) -> list[Operation]:
    children = parent.child_ops()
    if name == ANY_OP:
        return [op for op in children if op.regions and may_be_isolated(op)]
    anchors = [op for op in children if op.name == name]
    for op in anchors:
        if not may_be_isolated(op):
            raise op.error("cannot have a pipeline of its own: it is not isolated from above")
    return anchors
