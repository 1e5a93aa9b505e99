"""`--quidditch-form-microkernels`."""

from __future__ import annotations

from irtool.dialects import linalg
from irtool.dialects import quidditch_snitch as snitch
from irtool.ir.core import Block, Operation, Region
from irtool.ir.effects import is_effect_free
from irtool.rewrite import Builder, Declined, Pass, Remarks


def is_inside_compute(op: Operation) -> bool:
    """Whether a microkernel or a linalg op is around it. No transfer or kernel may start there."""
    return any(isinstance(each, snitch.Microkernel | linalg.Structured) for each in op.ancestors())


class FormMicrokernels(Pass, name="quidditch-form-microkernels"):
    """Wrap each linalg op on tensors in a microkernel, and wait for its results."""

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if not isinstance(op, linalg.Structured) or is_inside_compute(op):
                continue
            if not op.results:
                remarks.declined(op, Declined("microkernels are formed on tensors, not on buffers"))
            elif not is_effect_free(op):
                remarks.declined(op, Declined("its body has effects, which a kernel may delay"))
            else:
                _wrap(op, Builder(op, remarks))
                remarks.count("microkernels")


def _wrap(op: Operation, build: Builder) -> None:
    block = Block()
    kernel = build.insert(snitch.TensorMicrokernel((), op.result_types, regions=[Region([block])]))
    for old, new in zip(op.results, kernel.results, strict=True):
        old.replace_uses(build.insert(snitch.SyncTensor.build(input=new)).result)
    inside = build.at_end(block)
    inside.move(op)
    inside.insert(snitch.MicrokernelYield.build(values=op.results))
