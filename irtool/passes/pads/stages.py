"""The order in which both passes apply their rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

from irtool.ir.core import Operation
from irtool.rewrite import Builder, Declined, Outcome, Pattern, Remarks, rewrite
from irtool.transforms.analyses import Analyses


@contextmanager
def tensor_twins(
    root: Operation, remarks: Remarks, *, fold_into_convolutions: bool = False
) -> Iterator[None]:
    """Meanwhile, StableHLO's pads, slices and concatenations are ops of the tensor dialect."""
    if not any(name.startswith("stablehlo.") for name in {op.name for op in root.walk()}):
        yield
        return
    from irtool.passes.pads.stablehlo.twins import Twins

    twins = Twins(root, remarks)
    yield
    if fold_into_convolutions:
        twins.fold_into_convolutions()
    twins.restore()


def rewrite_in_stages(
    root: Operation,
    early: Sequence[Pattern[Any]],
    rules: Sequence[Pattern[Any]],
    known: Analyses,
    remarks: Remarks,
    *,
    top_down: bool = True,
) -> None:
    """One sweep of the `early` rules from the top, then all `rules` until nothing changes."""
    early = [*map(_without_misses, early)] if remarks.enabled else early
    rewrite(root, early, remarks, max_iterations=1, erase_unused=False)
    known.refresh()
    rewrite(
        root, rules, remarks, None, after_sweep=known.refresh, top_down=top_down, erase_unused=False
    )


def _without_misses(rule: Pattern[Any]) -> Pattern[Any]:
    """Only what is still a near miss at the end deserves a remark."""

    @wraps(rule.function)
    def quiet(op: Operation, build: Builder) -> Outcome:
        outcome = rule(op, build)
        return None if isinstance(outcome, Declined) else outcome

    return Pattern(quiet, rule.kind)
