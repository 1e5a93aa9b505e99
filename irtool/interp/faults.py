"""The ways in which a run stops early.

# Undefined behaviour

Undefined behaviour stops a run with an error at the op. These are the cases:

- **Bounds.** An index, slice or view lies outside its tensor, memref or allocation, or a size is
  negative.
- **Shapes.** Dynamic sizes disagree, or a cast states a size, stride or offset that the value does
  not have.
- **Arithmetic.** An integer is divided by zero, or the most negative one by -1. An affine
  subscript, bound or condition overflows, or an affine run-time divisor is not positive.
- **Memory.** Memory is used after it is freed or after its scope ends. It is freed twice, or
  through a view. A constant is written, or a copy goes between memrefs that overlap.
- **Poison.** A branch condition, a divisor, an index or a size is poison.
- **Control.** A `cf.assert` fails, `ub.unreachable` is reached, or a loop's step is not positive.
- **Races.** Two parallel tasks [race](#data-races) for an element.

A negative pad amount is defined, and crops the tensor. `affine.delinearize_index` ignores its
outer bound, as its lowering does. A `memref.dma_start` ends as soon as it starts.

# What cannot run

The [table of dialects](dialects.md) shows which ops run, and a plugin can give more ops a meaning.
Of the core dialects, only the three `linalg.winograd_*` transforms do not run, because MLIR leaves
their matrices open. Each of these stops a run with an error that names the op:

- an op that has no meaning in irtool, or a call to a function without a body;
- the types f80, f128 and tf32, scalable vectors, tensors of vectors, and memrefs of memrefs;
- more than 32 dimensions or loops in one op;
- a strided DMA, or a scale whose type is not f8E8M0FNU;
- an `unrealized_conversion_cast` that is not a step of the lowering to LLVM.
"""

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


class Unsupported(Fault):
    """The interpreter does not know what this op or type means."""


class LimitReached(Fault):
    """The run needs more steps or memory than it may use."""


class Divergent(Exception):
    """A body cannot run for all of its points at once, so it must run point by point."""
