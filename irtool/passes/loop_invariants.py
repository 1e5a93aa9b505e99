"""`--loop-invariant-code-motion`."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.effects import effects_of, is_speculatable
from irtool.ir.interfaces import LoopLike
from irtool.ir.traits import HasParent
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Declined, Pass, Remarks


class LoopInvariantCodeMotion(Pass, name="loop-invariant-code-motion"):
    """Move ops that compute the same value in every iteration to before their loop.

    An op moves out of as many `scf` and `affine` loops as it can. The loop might never have run it,
    so the op must have no effects and be defined for all operands. A `linalg` op on static tensors
    moves if every op in its body could.

    # What it leaves alone

    - A load stays, and so does a foreign op.
    - A division stays unless its divisor is a constant that is safe to divide by.
    - An `scf.if` stays, because a branch on poison is undefined.
    - Elementwise arithmetic on two tensors stays if their sizes may disagree.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        misses: dict[Operation, Declined] = {}
        for loop in reversed(root.walk()[1:]):
            if isinstance(loop, LoopLike):
                misses |= hoist_invariants(loop, remarks)
        for op in root.walk() if misses else ():
            if op in misses:
                remarks.declined(op, misses[op])


def hoist_invariants(loop: LoopLike, remarks: Remarks) -> dict[Operation, Declined]:
    """Returns the ops that do not vary, and yet must stay."""
    blocks = [block for region in loop.loop_regions for block in region.blocks]
    inside = {block for region in loop.regions for block in region.blocks}
    misses = {}
    for op in [op for block in blocks for op in block]:
        if not op.results or isinstance(op, HasParent):
            continue
        if any(value.block in inside for value in op.all_operands()):
            continue
        if is_speculatable(op):
            op.move_before(loop)
            remarks.count("ops hoisted")
        elif remarks.enabled:
            misses[op] = Declined(_obstacle(op))
    return misses


def _obstacle(op: Operation) -> str:
    effects = effects_of(op)
    if effects is None:
        unknown = next((inner for inner in op.walk() if isinstance(inner, UnknownOp)), op)
        return f"'{unknown.name}' may have any effect"
    if effects:
        return f"it may {effects[0].kind} memory"
    return "it is not known to be defined for all operands, and the loop may not run it"
