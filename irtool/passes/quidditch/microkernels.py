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
    """Wrap each linalg op on tensors in a microkernel, and wait for its results.

    A microkernel is a piece of code that a Snitch core starts, and that runs until the core waits
    for it. Each op gets a `quidditch_snitch.tensor.microkernel`, followed by a `sync_tensor`. An op
    whose body has effects is left alone. The promotions to L1 may run before or after this pass.

    # How `--one-shot-bufferize` treats microkernels

    - A `tensor.microkernel` becomes a `memref.microkernel`. That is isolated from above, so each
      value that it captures becomes one operand.
    - Its results become the buffers that they alias. The allocations and views that they need are
      made before the kernel. If only the running kernel knows a result's buffer, as when an
      `scf.if` chooses it, the result is copied out and must have a static shape.
    - A `sync_tensor` becomes a `microkernel_fence`. Nothing may overwrite the kernel's buffers
      before that, so either the writer gets a new buffer or the kernel gets a fence at once.
    - A kernel also gets a fence at once if no `sync_tensor` is sure to follow, or if anything but
      another microkernel uses a result before it.
    - A `pipeline` loses its `inits` and results. A stage that writes to any other tensor from
      outside gets a buffer of its own. Like a loop, a pipeline needs
      `allow-return-allocs-from-loops` if it may hand on another buffer than it was given. It then
      keeps its `inits` as memrefs, which Quidditch's own op does not accept.

    # How `--canonicalize` treats them

    It sinks constants into a `memref.microkernel`, and drops its unused and repeated operands. It
    also reduces the values that one stage of a pipeline hands to the next.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if not isinstance(op, linalg.Structured) or is_inside_compute(op):
                continue
            if not op.results:
                remarks.declined(op, Declined("microkernels are formed on tensors, not on buffers"))
            elif not is_effect_free(op):
                remarks.declined(
                    op, Declined("its body has effects, and a microkernel may run them later")
                )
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
