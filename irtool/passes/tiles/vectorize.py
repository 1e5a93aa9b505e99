"""`--linalg-vectorize` and `--hoist-accumulators`."""

from __future__ import annotations

from irtool.dialects import linalg, scf
from irtool.ir.core import Operation
from irtool.rewrite import Builder, Declined, Pass, Remarks, option
from irtool.transforms.hoisting import hoist_accumulators
from irtool.transforms.vectorization import vectorize


class LinalgVectorize(Pass, name="linalg-vectorize"):
    """Turn each small structured op of a static shape into ops on vectors.

    Larger ops can be cut to size with `--linalg-tile` first.

    # What it leaves alone

    - A sum or a product of floats stays, because a vector reduction may take its terms in another
      order and round differently. Tile the loops that reduce by 1 first, so that they run only
      once.
    - An op stays if a loop is empty or has no static size, or if an operand has an encoding.
    - It stays if an index is more than one loop counter or a constant, as in a convolution.
    - It stays if an op in its body has regions or effects, or does not take vectors.
    - A reduction stays if its body does more with the running total than update it.
    - An op on memrefs stays if it may read elements that it has written.
    - Elements such as `i1` and `i4` stay scalars, because a vector packs them more tightly than
      memory does. So do complex numbers, and integers with a sign in their type.
    """

    max_lanes: int = option(1024, "Leave alone an op whose loops have more points than this.")

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk():
            if isinstance(op, linalg.Structured) and op.parent is not None:
                outcome = vectorize(op, Builder(op, remarks), most_lanes=self.max_lanes)
                if isinstance(outcome, Declined):
                    remarks.declined(op, outcome)
                else:
                    remarks.remark(op, "vectorized")
                    remarks.count("ops vectorized")


class HoistAccumulators(Pass, name="hoist-accumulators"):
    """Let an `scf.for` carry the vector or slice that each iteration reads and writes back.

    The read moves before the loop, and the write after it. Their indices must be defined outside of
    the loop, so run `--canonicalize` and `--loop-invariant-code-motion` first.

    # What it leaves alone

    - A memref is not hoisted if the loop makes it, or if another op in the loop may touch the same
      memory.
    - A tensor is not hoisted unless the loop carries it and has no other use for it.
    - Nothing moves if the loop may not run and the indices may then be out of bounds.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in reversed(root.walk()):
            if isinstance(op, scf.For):
                loop, count, miss = hoist_accumulators(op, Builder(op, remarks))
                if count:
                    remarks.remark(loop, "now carries what it read and wrote back")
                    remarks.count("accumulators hoisted", count)
                if miss:
                    remarks.declined(loop, miss)
