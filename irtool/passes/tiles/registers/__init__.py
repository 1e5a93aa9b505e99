"""`--linalg-tile-registers`."""

from __future__ import annotations

from irtool.dialects import linalg
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.passes.tiles.registers.nest import Nest
from irtool.passes.tiles.registers.plan import Target, choose, find_epilogue
from irtool.rewrite import Builder, Declined, Remarks


class TileRegisters(Target, name="linalg-tile-registers"):
    """Turn reductions and transpositions on tensors into loops over tiles that fit in registers.

    Each lane of a vector computes one element, in the order of the op, so no bit changes. An
    input that many rows share is first copied to a dense panel, and an elementwise user of a
    reduction is computed before the totals leave their registers.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not (64 <= self.vector_bits <= 2048 and 1 <= self.vector_registers <= 256):
            raise IRError("'vector-bits' goes from 64 to 2048, and 'vector-registers' up to 256")
        pending = [op for op in root.walk() if isinstance(op, linalg.Structured)]
        panels: set[Operation] = set()
        for op in pending:
            if op.parent is None or (plan := choose(op, self, is_panel=op in panels)) is None:
                continue
            if isinstance(plan, Declined):
                if op not in panels:
                    remarks.declined(op, plan)
                continue
            epilogue = find_epilogue(op, plan)
            done = [f"tiled with loop {plan.lane} in up to {plan.width} lanes"]
            done += [f"input #{number} in panels" for number in plan.packed]
            done += ["fused with its user"] * bool(epilogue)
            if op not in panels:
                remarks.remark(op, ", ".join(done))
                remarks.count("ops tiled")
            nest = Nest(op, plan, epilogue, self)
            nest.replace(Builder(op, remarks))
            pending += nest.copies
            panels.update(nest.copies)
