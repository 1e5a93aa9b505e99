"""The words for what the analysis finds."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
    is_view,
)
from irtool.passes.consumer_release.analysis.releases import Early, Releases
from irtool.passes.consumer_release.analysis.steps import Kernel
from irtool.rewrite import Remarks


def warn_of_unchecked(releases: Releases, remarks: Remarks) -> None:
    for op, why in releases.unchecked.items():
        remarks.unchecked(op, f"cannot check this '{op.name}': {why.reason}", why.see)


def early_release_error(kernel: Kernel, release: Operation, early: Early) -> IRError:
    """With notes from the buffer, through its views, to the last reader."""
    race = early.races[-1]
    reader = race.read.op
    when = "while '{}' may still be reading it" if race.is_in_flight else "before '{}' has read it"
    error = release.error(f"releases a slot {when.format(reader.name)}")
    buffer, *views = kernel.flow.chain(race.read.root, race.read.value)
    owner = buffer.producer or (buffer.block.parent_op if buffer.block else None)
    error.note("the slot belongs to this buffer", owner.origin if owner else None)
    for view in (value.producer for value in views if value.producer):
        error.note(_passage(view), view.origin)
    if is_opaque(reader):
        return error.note(f"'{reader.name}' is unknown, so it counts as a reader", reader.origin)
    until = ", and may go on reading until a wait for it" if race.read.queue else ""
    return error.note(f"'{reader.name}' reads the slot here{until}", reader.origin)


def _passage(op: Operation) -> str:
    if is_opaque(op):
        return f"'{op.name}' is unknown, so its result may alias the slot"
    if is_view(op):
        return f"'{op.name}' is a view, and reads nothing"
    return f"'{op.name}' passes the slot on"
