"""Outcomes as a Markdown table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from benchmarks.model import Against, AtMost, Faster, Row
from benchmarks.timing import Outcome
from benchmarks.tools import TOOLS, Cost, RunFailed

_NOUNS = {"wall": "time", "cpu": "CPU time", "memory": "memory"}


def header() -> str:
    titles = ["row", "work", *TOOLS, "ratios and targets"]
    return f"{_line(titles)}\n{_line(['---'] * len(titles))}"


def line(row: Row, outcomes: Sequence[Outcome]) -> str:
    """`outcomes` are those of `row.runs`."""
    ours, *others = outcomes
    cells: dict[str, list[str]] = {tool: [] for tool in TOOLS}
    cells[row.runs[0].tool].append(_figures(ours))
    ratios = []
    for against, theirs in zip(row.against, others, strict=True):
        if theirs is not None:
            label = f"{against.label}: " if against.label else ""
            cells[against.tool].append(label + _figures(theirs))
        if isinstance(ours, Cost) and isinstance(theirs, Cost):
            for measure in row.measures:
                ratio = getattr(ours, measure) / getattr(theirs, measure)
                ratios.append(_comparison(ratio, _NOUNS[measure], against))
    return _line([row.name, row.work, *map("<br>".join, [*cells.values(), ratios])])


def failures(row: Row, outcomes: Sequence[Outcome]) -> list[str]:
    return [
        f"{row.name}: {' '.join([run.tool, *run.flags.split()])} failed: {outcome}"
        for run, outcome in zip(row.runs, outcomes, strict=True)
        if isinstance(outcome, RunFailed)
    ]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _figures(outcome: Outcome) -> str:
    if isinstance(outcome, Cost):
        return f"{outcome.wall:.3f} s, {outcome.cpu:.3f} s CPU, {outcome.memory / 1e6:.0f} MB"
    return "" if outcome is None else "**failed**"


def _comparison(ratio: float, noun: str, against: Against) -> str:
    """`ratio` is irtool's cost over the other's."""
    other = against.label or against.tool
    if any(isinstance(target, Faster) for target in against.targets):
        text = f"{1 / ratio:.2f} times as fast as {other}"
    else:
        text = f"{ratio:.2f} times the {noun} of {other}"
    verdicts = "; ".join(_verdict(ratio, target) for target in against.targets)
    return f"{text} ({verdicts})" if verdicts else text


def _verdict(ratio: float, target: AtMost | Faster) -> str:
    if isinstance(target, Faster):
        bound, is_met = "at least", ratio * target.times <= 1
    else:
        bound, is_met = "at most", ratio <= target.times
    return f"{bound} {target.times:g}: {'met' if is_met else '**missed**'}"
