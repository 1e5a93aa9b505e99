"""Checks on irtool's own work: after each pass, and on a trip through text."""

from __future__ import annotations

from irtool.driver.hooks.measuring import Timing
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source
from irtool.ir.unknown import ForeignOp, UnknownOp
from irtool.ir.verifier import verify
from irtool.rewrite.manager import Hook
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks
from irtool.syntax import PrintOptions, parse, print_op


class VerifyEach(Hook):
    """Verifies what each pass ran on.

    A pass on a nested op can break the ops around it, so the root is verified once at the end. An
    unknown op that uses outer values cannot be verified alone, and waits until then.
    """

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._is_root_verified = True

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        if step.counts_every_change and not remarks.counts:
            return
        self._is_root_verified = op.parent is None
        if isinstance(op, UnknownOp) and (op.operands or any(r.captures() for r in op.regions)):
            return
        self._verify(op, f"the pass '{step.name}'")

    def finished(self, root: Operation) -> None:
        if not self._is_root_verified:
            self._is_root_verified = True
            self._verify(root, "a nested pipeline")

    def _verify(self, op: Operation, culprit: str) -> None:
        try:
            with self._timing.phase("Verifier"):
                verify(op)
        except IRError as error:
            error.diagnostic.message += f" (after {culprit})"
            raise


def verify_roundtrip(root: Operation) -> None:
    """Raise unless each printed form of `root` reads back as the same IR."""
    has_generic_form = not any(isinstance(op, ForeignOp) for op in root.walk())
    # The custom form hides ops, such as implicit terminators, and so loses their locations.
    _check_form(root, "custom", PrintOptions(), PrintOptions(generic=has_generic_form))
    if has_generic_form:
        exact = PrintOptions(generic=True, debug_info=True)
        _check_form(root, "generic", exact, exact)


def _check_form(root: Operation, form: str, trip: PrintOptions, compared: PrintOptions) -> None:
    failure = IRError(f"the {form} form does not read back as the same IR", root.origin)
    source = Source(f"<{form} form>", print_op(root, trip))
    try:
        copy = parse(source, allow_unregistered=True, implicit_module=False)
        verify(copy)
    except IRError as error:
        raise failure.note(error.diagnostic.message, error.diagnostic.origin) from None
    before, after = (print_op(op, compared).split("\n") for op in (root, copy))
    for old, new in zip(before, after, strict=True):
        if old != new:
            raise failure.note(f"`{old.strip()}` became `{new.strip()}`")
