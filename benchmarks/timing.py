"""Measures a row: its programs take turns, so that a busy moment costs them all alike."""

from __future__ import annotations

import shlex
from contextlib import suppress
from pathlib import Path
from statistics import median

from benchmarks import sources
from benchmarks.model import Row, Run
from benchmarks.tools import TOOLS, Cost, RunFailed, execute, find

Outcome = Cost | RunFailed | None
"""None for a tool that is not installed."""


class Bench:
    """Keeps its input files in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[sources.Source, Path] = {}

    def warm_up(self) -> None:
        """Let each tool fill its caches. If one cannot run, its rows will say so."""
        for tool in TOOLS:
            with suppress(RunFailed):
                self._execute(Run(tool, "", sources.small, None))

    def measure(self, row: Row, rounds: int) -> list[Outcome]:
        """The medians for each of `row.runs`. One failure leaves a run without any figure."""
        costs: dict[Run, list[Cost]] = {run: [] for run in row.runs if find(run.tool)}
        outcomes: dict[Run, Outcome] = {}
        for _ in range(rounds):
            for run in list(costs):
                try:
                    costs[run].append(self._execute(run))
                except RunFailed as failure:
                    outcomes[run] = failure
                    del costs[run]
        for run, samples in costs.items():
            outcomes[run] = Cost(*map(median, zip(*samples, strict=True)))
        return [outcomes.get(run) for run in row.runs]

    def _execute(self, run: Run) -> Cost:
        return execute(run.tool, [str(self._file(run.source)), *shlex.split(run.flags)], run.cores)

    def _file(self, source: sources.Source) -> Path:
        if source not in self._files:
            path = self._folder / f"input{len(self._files)}.mlir"
            try:
                source(path)
            except (RunFailed, OSError) as failure:
                raise RunFailed(f"its input could not be made ({failure})") from None
            self._files[source] = path
        return self._files[source]
