"""`--merge-pads`."""

from __future__ import annotations

from typing import Any

from irtool.ir.core import Operation
from irtool.passes.pads.analyses import Analyses
from irtool.passes.pads.runs import Runs
from irtool.rewrite import Pass, Pattern, Remarks, pattern, rewrite


class MergePads(Pass, name="merge-pads"):
    """Turn each run of pads and slices into at most one slice and one pad."""

    def run(self, root: Operation, remarks: Remarks) -> None:
        runs = Runs(Analyses())
        rules: list[Pattern[Any]] = [pattern(runs.merge_run), pattern(runs.explain)]
        rewrite(root, rules, remarks, max_iterations=None, erase_unused=False)
