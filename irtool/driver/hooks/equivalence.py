"""Hooks that compare the functions that each pass changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from irtool.check.functions import functions_in
from irtool.check.modules import NOTHING_TO_COMPARE, compare_changed, has_code
from irtool.check.reports import Finding, Report
from irtool.driver.comparing import save_replay
from irtool.interp.options import CheckOptions
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.symbols import FunctionLike
from irtool.rewrite.manager import Hook
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks
from irtool.syntax import print_op


class EquivalenceCheck(Hook):
    """Compares the functions that each pass changed, and gathers the findings in `report`."""

    def __init__(self, options: CheckOptions) -> None:
        self.report = Report()
        self._options = options
        self._copies: dict[Operation, tuple[Operation, dict[Value, Value]]] = {}

    def before(self, step: Pass, op: Operation) -> None:
        values: dict[Value, Value] = {}
        self._copies[op] = clone(op, values), values

    def failed(self, step: Pass, op: Operation) -> None:
        self._copies.pop(op)[0].erase()

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        copy, values = self._copies.pop(op)
        assumed = {
            values[value]: span for value, span in remarks.assumed.items() if value in values
        }
        # The copy sees the symbols around the op, without being listed among them.
        copy.parent = op.parent
        try:
            for finding in compare_changed(copy, op, self._options._replace(assumed=assumed)):
                self.found(finding._replace(step=step.name), copy, op)
        finally:
            copy.parent = None
            copy.erase()

    def found(self, finding: Finding, before: Operation, after: Operation) -> None:
        self.report.findings.append(finding)


class StrictEquivalenceCheck(EquivalenceCheck):
    """Fails a pass at the first difference, and saves what it takes to see that again."""

    def __init__(self, options: CheckOptions, log: Callable[[str], None]) -> None:
        super().__init__(options)
        self._log = log
        self._has_seen_code = self._has_skipped = False

    def conclude(self) -> bool:
        """After the last chunk: whether there was code, and all of it was checked."""
        if not self._has_seen_code:
            self._log(f"check-equivalence: {NOTHING_TO_COMPARE}\n")
        return self._has_seen_code and not self._has_skipped

    def before(self, step: Pass, op: Operation) -> None:
        self._has_seen_code = self._has_seen_code or has_code(op)
        super().before(step, op)

    def found(self, finding: Finding, before: Operation, after: Operation) -> None:
        super().found(finding, before, after)
        if finding.verdict == "not checked" or (
            finding.verdict == "equal" and self._options.needs_proof
        ):
            self._has_skipped |= not finding.is_proved
            self._log(f"check-equivalence: {finding}\n")
        elif finding.verdict == "equal" and finding.is_costly:
            # The summary alone would hide how little was tried.
            self._log(f"check-equivalence: {finding}\n")
        elif finding.verdict == "different":
            change = f"the pass '{finding.step}' changed what {finding.function} does"
            error = IRError(f"{change}: {finding.detail}", finding.origin)
            root = after.outermost()
            with _in_place_of(after, before):
                old_root = before if root is after else root
                old_text = print_op(old_root)
                entry = _label_from(old_root, before, finding.function)
            replay = save_replay(
                finding._replace(function=entry), self._options, old_text, print_op(root)
            )
            raise error.note(replay)

    def finished(self, root: Operation) -> None:
        self._has_seen_code = self._has_seen_code or has_code(root)
        self._log(f"check-equivalence: {self.report.summary()}\n")
        self.report = Report()


@contextmanager
def _in_place_of(op: Operation, stand_in: Operation) -> Iterator[None]:
    block, following = op.parent, op.next
    if block is None:
        yield
        return
    op.detach()
    block.insert(stand_in, following)
    try:
        yield
    finally:
        stand_in.detach()
        block.insert(op, following)


def _label_from(root: Operation, anchor: Operation, label: str) -> str:
    """How `root` labels the function that has `label` in the op that a pass ran on."""
    scope = anchor.parent_op if isinstance(anchor, FunctionLike) else anchor
    function = functions_in(anchor).get(label) or functions_in(scope or anchor)[label]
    return next(name for name, each in functions_in(root).items() if each is function)
