"""Tests whether two versions of a program do the same, by running both."""

from __future__ import annotations

import os
import shlex
import shutil
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import mkdtemp

import irtool.passes  # noqa: F401
from irtool.check.functions import functions_in
from irtool.check.modules import NOTHING_TO_COMPARE, compare_all, compare_changed, has_code
from irtool.check.reports import Finding, Report
from irtool.driver.arrays import save_arrays
from irtool.driver.running import as_module, entry_label
from irtool.interp.options import CheckOptions
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError, reason_of
from irtool.ir.registry import plugins
from irtool.ir.runtime import room_for_ir
from irtool.ir.symbols import FunctionLike
from irtool.ir.writing import write_file
from irtool.rewrite.manager import Hook
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks
from irtool.syntax import print_op

_DEFAULTS = CheckOptions()


def compare(
    before: Operation | str,
    after: Operation | str,
    options: CheckOptions = _DEFAULTS,
    entry: str | None = None,
) -> Report:
    """A finding for each function of either, or for `entry` alone. Texts are parsed."""
    with room_for_ir():
        old, new = as_module(before, "<before>"), as_module(after, "<after>")
        only = entry_label(old, entry) if entry or options.inputs is not None else None
        return Report(compare_all(old, new, options, only))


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
        if finding.verdict == "not checked":
            self._has_skipped = True
            self._log(f"check-equivalence: {finding}\n")
        elif finding.verdict == "different":
            change = f"the pass '{finding.step}' changed what {finding.function} does"
            error = IRError(f"{change}: {finding.detail}", finding.origin)
            root = after.outermost()
            with _in_place_of(after, before):
                old_text = print_op(before if root is after else root)
            entry = _label_from(root, after, finding.function)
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


def _runner() -> str:
    """How to start this installation's `irtool-run`, whose folder need not be on the PATH."""
    name = "irtool-run"
    own, found = shutil.which(name, path=sysconfig.get_path("scripts")), shutil.which(name)
    return own if own and not (found and os.path.samefile(own, found)) else name


def save_replay(finding: Finding, options: CheckOptions, before: str, after: str) -> str:
    """Save two texts and the inputs on which they differ; returns how to replay that."""
    folder = None
    try:
        folder = mkdtemp(prefix="irtool-difference-")
        old, new, inputs = (
            os.path.join(folder, n) for n in ("before.mlir", "after.mlir", "in.npz")
        )
        write_file(old, [before])
        write_file(new, [after])
        save_arrays(inputs, finding.inputs or {})
    except OSError as error:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        what = f"'{error.filename}'" if error.filename else "a temporary folder"
        return f"the difference is not saved: cannot write {what}: {reason_of(error)}"
    words = [
        _runner(),
        old,
        "--compare",
        new,
        f"--entry={finding.function[1:]}",
        "--inputs",
        inputs,
    ]
    words += [f"--load-dialect-plugin={target}" for target in plugins.values()]
    if options.tolerance:
        words.append(f"--tolerance={options.tolerance}")
    if options.limits != _DEFAULTS.limits:
        words += [f"--max-steps={options.limits.steps}", f"--max-memory={options.limits.memory}"]
    return f"to replay: {shlex.join(words)}"
