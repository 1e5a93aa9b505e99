"""The remark that says why an operand did not keep its buffer."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import Diagnostic
from irtool.passes.bufferize.analysis.groups import Span
from irtool.passes.bufferize.analysis.interface import Use
from irtool.passes.bufferize.analysis.plan import Copy
from irtool.rewrite import Remarks


def explain(use: Use, copy: Copy, is_copied: bool, remarks: Remarks) -> None:
    operand = use.value.name or f"operand #{use.index}"
    done = f"copied {operand}" if is_copied else f"took a new buffer for {operand}"
    if copy.cause == "option":
        remarks.remark(use.op, f"{done}, because of 'copy-before-write'")
        return
    if copy.cause == "yield":
        remarks.remark(use.op, f"{done}, because the next iteration needs a buffer of its own")
        return
    write, victim = copy.cause
    writer = f"this '{write.op.name}'" if write.op is use.op else _located(write.op)
    if not isinstance(victim, Span):
        remarks.remark(use.op, f"{done}, because {writer} would write to read-only memory", victim)
    elif victim.use.kind == "view" and victim.use.pins and victim.is_during:
        reason = f"{writer} would write to a slice whose stride may be 0, or to its source"
        remarks.remark(use.op, f"{done}, because {reason}", victim.use.op)
    elif victim.is_for_threads:
        remarks.remark(use.op, f"{done}, because {writer} may run in several threads", write.op)
    else:
        reader, value = victim.use.op, victim.use.value.name or "a tensor"
        if reader is write.op:
            need = "it still reads"
        else:
            need = f"{_located(reader)} {'hands out' if victim.use.pins else 'reads later'}"
        remarks.remark(
            use.op, f"{done}, because {writer} would overwrite {value}, which {need}", reader
        )


def _located(op: Operation) -> str:
    place = Diagnostic("note", "", op.origin).place
    return f"the '{op.name}'" + (f" on line {place.line}" if place else "")
