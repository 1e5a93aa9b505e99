"""How a pass tells its user what it did, and why it left something alone."""

from __future__ import annotations

from collections.abc import Callable

from irtool.ir.core import BlockArgument, Operation, Value
from irtool.ir.diagnostics import Diagnostic, Severity

Report = Callable[[Diagnostic], None]


class Declined:
    """A near miss: the pattern fits, but `reason` forbids it.

    `--remarks` reports it, with a note at the op or value `see`.
    """

    __slots__ = ("reason", "see")

    def __init__(self, reason: str, see: Operation | Value | None = None) -> None:
        self.reason = reason
        self.see = see

    def __repr__(self) -> str:
        return f"Declined({self.reason!r})"


class Remarks:
    """Takes what one pass has to tell the user. `Remarks()` drops all of it.

    Test `enabled` before work that only serves a remark. Warnings and counts do not depend on it.
    """

    def __init__(
        self, report: Report | None = None, *, enabled: bool = True, pass_name: str = ""
    ) -> None:
        self.enabled = enabled and report is not None
        self.counts: dict[str, int] = {}
        self.assumed: dict[Value, range] = {}
        """What the pass took on its user's word, which a check of the pass must honour."""
        self._report = report
        self._suffix = f" [{pass_name}]" if pass_name else ""

    def remark(self, op: Operation, message: str, see: Operation | Value | None = None) -> None:
        """Report `message` at `op`, under `--remarks`."""
        if self.enabled:
            self._say("remark", op, message, see)

    def show(self, op: Operation, message: str) -> None:
        """A remark that the input itself asks for, so it does not depend on `enabled`."""
        self._say("remark", op, message, None)

    def declined(self, op: Operation, miss: Declined) -> None:
        self.remark(op, f"left alone: {miss.reason}", miss.see)

    def warn(self, op: Operation, message: str, see: Operation | Value | None = None) -> None:
        """Report a warning at `op`, whatever the flags."""
        self._say("warning", op, message, see)

    def unchecked(self, op: Operation, message: str, see: Operation | Value | None = None) -> None:
        """Warn that the pass could not check or do what it was asked to: `irtool` exits with 3."""
        self._say("warning", op, message, see, is_unchecked=True)

    def count(self, what: str, amount: int = 1) -> None:
        """Add to one of the counts that `--mlir-pass-statistics` reports."""
        self.counts[what] = self.counts.get(what, 0) + amount

    def _say(
        self,
        severity: Severity,
        op: Operation,
        message: str,
        see: Operation | Value | None,
        is_unchecked: bool = False,
    ) -> None:
        if self._report is None:
            return
        diagnostic = Diagnostic(severity, message + self._suffix, op.origin)
        diagnostic.is_unchecked = is_unchecked
        if isinstance(see, BlockArgument):
            if see.origin is not None:
                diagnostic.note("see this argument", see.origin)
        else:
            other = see.producer if isinstance(see, Value) else see
            if other is not None and other.origin not in (None, op.origin):
                diagnostic.note(f"see this '{other.name}'", other.origin)
        self._report(diagnostic)
