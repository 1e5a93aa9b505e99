"""What the inputs tried so far amount to, if none of them showed a difference.

Inputs that count may all be idle ones, such as empty tensors or loops without a turn, because the
others were refused. That is no ground for "equal".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from irtool.check.reports import Verdict
from irtool.dialects.linalg import Structured
from irtool.interp.faults import Fault, LimitReached
from irtool.interp.values.data import Data
from irtool.ir.core import Block
from irtool.ir.field_rules import counted
from irtool.ir.interfaces import LoopLike
from irtool.ir.symbols import FunctionLike


def describe_fault(fault: Fault) -> str:
    message, place = fault.diagnostic.message, fault.diagnostic.place
    if fault.op is None:
        return f"it {message}"
    return f"{message} (at {place.file}:{place.line}:{place.column})" if place else message


class Coverage:
    def __init__(self) -> None:
        self.count = 0
        self.obstacle: str | None = None
        """Why the verdict cannot be "equal", whatever else is seen."""
        self._excuse: str | None = None
        self._missed: dict[Block, str] = {}
        """Code that a refused run stopped in, or just before, and why it stopped."""
        self._entered: set[Block] = set()
        self.inexact = 0
        """How many inputs agreed only within a tolerance."""
        self._has_values = self._has_elements = self._has_defined = self._has_undefined = False

    def refuse(self, why: str, fault: Fault | None) -> None:
        self._excuse = self._excuse or why
        for block in _work_at(fault) if fault else ():
            self._missed.setdefault(block, why)

    def accept(
        self, entered: set[Block], compared: Sequence[Data], made: Sequence[Data], is_exact: bool
    ) -> None:
        """The original ran the blocks in `entered`, and gave `compared`.

        `made` is that without the memory that it left as it came.
        """
        self.count += 1
        self._entered |= entered
        self.inexact += not is_exact
        self._has_values |= bool(compared)
        self._has_elements |= any(0 not in data.shape for data in compared)
        self._has_defined = self._has_defined or not all(np.all(data.mask) for data in made)
        self._has_undefined = self._has_undefined or any(np.any(data.mask) for data in made)

    @property
    def doubt(self) -> str | None:
        """Why the inputs that counted show too little."""
        if not self.count:
            return f"no input counted: {self._excuse}"
        for block, why in self._missed.items():
            if block not in self._entered:
                return f"only inputs that skip some of its work counted: {why}"
        if self._excuse and self._has_values and not self._has_elements:
            return f"only inputs with empty results counted: {self._excuse}"
        if self._has_undefined and not self._has_defined:
            return "the original gives only poison or uninitialized values"
        return None

    def verdict(self) -> tuple[Verdict, str]:
        if reason := self.obstacle or self.doubt:
            return "not checked", reason
        detail = f"on {counted(self.count, 'input')}"
        if self.inexact:
            detail += f" ({self.inexact} of them within a tolerance, not bit for bit)"
        return "equal", detail


def _work_at(fault: Fault) -> Iterator[Block]:
    """The bodies of the loops at and around a fault.

    A branch that is undefined whenever it runs may be meant so, but one that is too costly is not.
    """
    if fault.op is None:
        return
    if (
        isinstance(fault, LimitReached)
        and fault.op.parent
        and not isinstance(fault.op, FunctionLike)
    ):
        yield fault.op.parent
    for op in (fault.op, *fault.op.ancestors()):
        if isinstance(op, LoopLike | Structured):
            yield op.regions[0].entry
