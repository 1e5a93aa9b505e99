"""`--merge-pads`."""

from __future__ import annotations

from typing import Any

from irtool.ir.core import Operation
from irtool.passes.pads.concats import Concats
from irtool.passes.pads.runs import Runs
from irtool.passes.pads.sinking import Sinking
from irtool.passes.pads.stages import rewrite_in_stages, tensor_twins
from irtool.rewrite import Pass, Pattern, Remarks, pattern
from irtool.transforms.analyses import Analyses


class MergePads(Pass, name="merge-pads"):
    """Turn each run of pads and slices into at most one slice and one pad.

    Also sees through concats, and across elementwise ops where a pad disappears by it. In
    StableHLO, it sees through `jnp.pad`'s functions, and folds zero pads into convolutions.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        known = Analyses()
        runs, concats = Runs(known), Concats(known)
        slices: Pattern[Any] = pattern(concats.slice_from_operands)
        # A lone pad waits for the second stage, as it may yet lose the users that hold it up.
        early: list[Pattern[Any]] = [pattern(runs.merge_with_readers), slices]
        rules: list[Pattern[Any]] = [
            pattern(runs.merge_run),
            slices,
            pattern(runs.explain),
            pattern(concats.flatten_concats),
            pattern(concats.pad_for_filled_operands),
            pattern(concats.one_pad_for_padded_operands),
            pattern(Sinking(known).move_pads_down),
        ]
        # Slices go first: what they leave unread needs no other work.
        with tensor_twins(root, remarks, fold_into_convolutions=True):
            rewrite_in_stages(root, early, rules, known, remarks)
