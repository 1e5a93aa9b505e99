"""What the inputs tried so far amount to, if none of them showed a difference.

An input counts if the original is defined on it and both versions could be run. It may be that only
trivial inputs count, such as empty tensors or those on which no loop runs. That is not "equal".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from irtool.check.reports import Verdict
from irtool.dialects.linalg import Structured
from irtool.interp.faults import Fault, LimitReached
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.ir.core import Block
from irtool.ir.field_rules import counted
from irtool.ir.interfaces import LoopLike
from irtool.ir.symbols import FunctionLike


def describe_fault(fault: Fault) -> str:
    message, place = fault.diagnostic.message, fault.diagnostic.place
    if fault.op is None:
        return f"it {message}"
    return f"{message} (at {place.file}:{place.line}:{place.column})" if place else message


class Evidence:
    def __init__(self) -> None:
        self.count = 0
        self.obstacle: str | None = None
        """Why the verdict cannot be "equal", whatever else is seen."""
        self.omission: str | None = None
        """Describes code that no input has covered."""
        self.is_exhaustive = False
        """Whether every input was tried."""
        self._largest_error = 0.0
        self._first_refusal: str | None = None
        self._missed: dict[Block, str] = {}
        """Code that a refused run stopped in, or just before, and why it stopped."""
        self._entered: set[Block] = set()
        self.inexact = 0
        """How many inputs agreed only within a tolerance."""
        self._has_values = self._has_elements = self._has_defined = self._has_undefined = False

    def refuse(self, why: str, fault: Fault | None) -> None:
        self._first_refusal = self._first_refusal or why
        for block in _work_at(fault) if fault else ():
            self._missed.setdefault(block, why)

    def accept(
        self,
        entered: set[Block],
        compared: Sequence[Data],
        made: Sequence[Data],
        error: float | None,
    ) -> None:
        """The original ran the blocks in `entered`, and gave `compared`.

        `made` is that without the memory that it left as it came. `error` took a tolerance.
        """
        self.count += 1
        self._entered |= entered
        self.inexact += error is not None
        self._largest_error = max(self._largest_error, error or 0.0)
        self._has_values |= bool(compared)
        self._has_elements |= any(0 not in data.shape for data in compared)
        self._has_defined = self._has_defined or not all(np.all(data.mask) for data in made)
        self._has_undefined = self._has_undefined or any(np.any(data.mask) for data in made)

    def accept_lanes(self, results: Sequence[Data], count: int, errors: Array) -> None:
        """Many inputs ran at once. There is an error for each that took a tolerance."""
        self.count += count
        self.inexact += len(errors)
        self._largest_error = float(np.max(errors, initial=self._largest_error))
        self._has_defined = self._has_defined or not all(np.all(data.mask) for data in results)

    @property
    def doubt(self) -> str | None:
        """Why the inputs that counted show too little."""
        if not self.count:
            return f"no input counted: {self._first_refusal}"
        for block, why in self._missed.items():
            if block not in self._entered and not self.is_exhaustive:
                return f"only inputs that skip some of its work counted: {why}"
        if self._first_refusal and self._has_values and not self._has_elements:
            return f"only inputs with empty results counted: {self._first_refusal}"
        if self._has_undefined and not self._has_defined:
            return "the original gives only poison or uninitialized values"
        return None

    def verdict(self) -> tuple[Verdict, str]:
        if reason := self.obstacle or self.doubt or self.omission:
            return "not checked", reason
        detail = "on every input" if self.is_exhaustive else f"on {counted(self.count, 'input')}"
        if self.inexact:
            share = "some" if self.is_exhaustive else self.inexact
            error = f"; the largest error was {self._largest_error:.2g}" * bool(self._largest_error)
            detail += f" ({share} of them within a tolerance, not bit for bit{error})"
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
