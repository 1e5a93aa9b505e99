"""The ways in which a run stops early."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError

STEP_LIMIT = "steps (--max-steps)"
"""Ends the message of a run that is too long to interpret."""


class Fault(IRError):
    """Raised with a message that continues "'name' op ..."; the machine adds the op."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.op: Operation | None = None
        self.printed = ""
        """What the program had printed by then."""
        self._complaint = message

    def blame(self, op: Operation) -> None:
        if self.op is None:
            self.op = op
            notes, self.diagnostic = self.diagnostic.notes, op.error(self._complaint).diagnostic
            self.diagnostic.notes = notes


class Undefined(Fault):
    """The program has no meaning on this input, or one of its assertions failed.

    `sizes` are a size or index that was found and one that would have done. They guide the search
    for inputs that count.
    """

    def __init__(self, message: str, sizes: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.sizes = sizes


class SizeMismatch(Undefined):
    """Two sizes that must agree do not."""

    def __init__(self, what: str, found: int, wanted: int) -> None:
        super().__init__(f"needs {what} to be {wanted}, but it is {found}", (found, wanted))


class OutOfContract(Undefined):
    """The compiler takes this never to happen, so it is not to blame for what follows."""


class AffineOverflow(OutOfContract):
    """A part of an affine expression leaves the range of an index. MLIR regroups parts at will."""


class Unsupported(Fault):
    """The interpreter does not know what this op or type means."""


class LimitReached(Fault):
    """The run needs more steps or memory than it may use."""


class Divergent(Exception):
    """A body cannot run for all of its points at once, so it must run point by point."""
