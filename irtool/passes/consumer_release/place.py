"""`--place-consumer-release`."""

from __future__ import annotations

from collections.abc import Iterator

from irtool.analysis.triton.deadlocks import may_deadlock
from irtool.analysis.triton.ops import Role, role_of
from irtool.analysis.triton.releases import Early, Releases
from irtool.analysis.triton.steps import Kernel, kernels_in
from irtool.dialects import scf
from irtool.ir.core import Operation
from irtool.ir.effects import is_effect_free
from irtool.passes.consumer_release.reports import warn_of_unchecked
from irtool.rewrite import Declined, Pass, Remarks

_ENDS_A_READ = (Role.RETIRE, Role.BARRIER_WAIT, Role.ACCESS)


class PlaceConsumerRelease(Pass, name="place-consumer-release"):
    """Move each early release of a Triton consumer to just after the last reader of its slot."""

    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        for kernel in kernels_in(root):
            releases = Releases(Kernel(kernel))
            while True:
                # Last first, so that releases which go to one place keep their order.
                refusals = {op: _place(releases, op, remarks) for op in reversed(releases.early)}
                if None not in refusals.values():
                    break
                releases = Releases(Kernel(kernel))
            warn_of_unchecked(releases, remarks)
            for op, refusal in reversed(refusals.items()):
                assert refusal is not None
                message = f"this release is early, but has no safe place: {refusal.reason}"
                remarks.warn(op, message, refusal.see)


def _place(releases: Releases, release: Operation, remarks: Remarks) -> Declined | None:
    """Move `release` to the first place at which the analysis finds no fault with it."""
    early = releases.early[release]
    if role_of(release) is Role.ACCESS:
        return Declined("it is a part of this op, and cannot move")
    refusal = None
    for unit in _movable_units(release, releases):
        outcome = _move(releases, early, release, unit)
        if isinstance(outcome, Operation):
            remarks.remark(release, f"moved after '{outcome.name}'", outcome)
            remarks.count("releases moved")
            return None
        refusal = refusal or outcome
    race = early.races[-1]
    if race.is_in_flight or race.read.queue is not None:
        reason = "no wait after it in its block retires the reader"
    else:
        reason = "the slot is read outside its block, or in a later iteration"
    return refusal or Declined(reason, race.read.op)


def _movable_units(release: Operation, releases: Releases) -> Iterator[Operation]:
    """The release, and then each `scf.if` around it that does nothing but early releases."""
    yield release
    for around in release.ancestors():
        if not isinstance(around, scf.If) or around.results:
            return
        if not all(op in releases.early or _is_idle(op) for op in around.walk()):
            return
        yield around


def _is_idle(op: Operation) -> bool:
    return isinstance(op, scf.If) or role_of(op) in (Role.INDEX, Role.VIEW) or is_effect_free(op)


def _move(
    releases: Releases, early: Early, release: Operation, unit: Operation
) -> Operation | Declined | None:
    """The op that `unit` now follows. None if no place in its block would help."""
    home = unit.next
    moved = [op for op in unit.walk() if op in releases.early]
    for anchor in _anchors(early, unit):
        passed = _ops_between(unit, anchor)
        unit.move_after(anchor)
        after = Releases(Kernel(releases.kernel.op), only=(early.link.consumer, early.link.empty))
        is_mended = release not in after.early and after.early.keys() <= releases.early.keys()
        assert home is not None
        unit.move_before(home)
        if is_mended:
            before = Kernel(releases.kernel.op)
            for op in passed:
                if any(may_deadlock(before, releases.early[r].link, r, op) for r in moved):
                    return Declined(f"after '{op.name}' it could deadlock", op)
            unit.move_after(anchor)
            return anchor
    return None


def _anchors(early: Early, unit: Operation) -> list[Operation]:
    """The last op after `unit` that holds a reader, and the later ones that may end a read."""
    readers = {op for race in early.races for op in (race.read.op, *race.read.op.ancestors())}
    is_async = any(race.read.queue for race in early.races)
    anchors: list[Operation] = []
    op = unit.next
    while op is not None and op.next is not None:
        if op in readers:
            anchors = [op]
        elif is_async and any(role_of(inner) in _ENDS_A_READ for inner in op.walk()):
            anchors.append(op)
        op = op.next
    if op is not None and op in readers and not op.is_terminator and not op.name.endswith("yield"):
        anchors = [op]
    return anchors


def _ops_between(unit: Operation, anchor: Operation) -> list[Operation]:
    """Those after `unit`, up to and with `anchor`, and all inside them."""
    ops: list[Operation] = []
    op = unit
    while op is not anchor and op.next is not None:
        op = op.next
        ops += op.walk()
    return ops
