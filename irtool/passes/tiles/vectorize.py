"""`--linalg-vectorize` and `--hoist-accumulators`."""

from __future__ import annotations

from irtool.dialects import linalg, scf
from irtool.ir.core import Operation
from irtool.rewrite import Builder, Declined, Pass, Remarks, option
from irtool.transforms.hoisting import hoist_accumulators
from irtool.transforms.vectorization import vectorize


class LinalgVectorize(Pass, name="linalg-vectorize"):
    """Turn each small structured op of a static shape into ops on vectors.

    A sum or a product of floats stays, unless its reduced loops run once: tile those by 1 first.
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

    The read moves before the loop, and the write after it. Their indices must be defined outside
    of the loop, so run `--canonicalize` and `--loop-invariant-code-motion` first.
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
