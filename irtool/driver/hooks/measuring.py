"""Hooks that time passes and add up their statistics."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from irtool.ir.core import Operation
from irtool.rewrite.manager import Hook
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks


class Timing(Hook):
    """Wall time of each phase and of each place in the pipeline, summed over ops and chunks."""

    def __init__(self) -> None:
        self._seconds: dict[Pass | str, float] = {}
        self._job_start = self._pass_start = perf_counter()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
        finally:
            self._add(name, start)

    def before(self, step: Pass, op: Operation) -> None:
        self._pass_start = perf_counter()

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        self._add(step, self._pass_start)

    def _add(self, what: Pass | str, start: float) -> None:
        self._seconds[what] = self._seconds.get(what, 0.0) + perf_counter() - start

    def report(self) -> str:
        total = perf_counter() - self._job_start
        rows = [
            (k if isinstance(k, str) else type(k).__name__, s) for k, s in self._seconds.items()
        ]
        rows += [("Rest", total - sum(self._seconds.values())), ("Total", total)]
        lines = [
            f"  Total Execution Time: {total:.4f} seconds",
            "",
            "  ----Wall Time----  ----Name----",
        ]
        lines += [f"  {seconds:8.4f} ({seconds / total:6.1%})  {name}" for name, seconds in rows]
        return _report("Execution time report", lines)


class Statistics(Hook):
    """The counts of each place in the pipeline, summed over ops and chunks."""

    def __init__(self) -> None:
        self._counts: dict[Pass, dict[str, int]] = {}

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        counts = self._counts.setdefault(step, {})
        for what, amount in remarks.counts.items():
            counts[what] = counts.get(what, 0) + amount

    def report(self) -> str:
        lines = []
        for step, counts in self._counts.items():
            lines.append(type(step).__name__)
            lines += [f"  (S) {amount} {what}" for what, amount in sorted(counts.items())]
        return _report("Pass statistics report", lines)


def _report(title: str, lines: list[str]) -> str:
    rule = f"==={'-' * 73}==="
    return "\n".join([rule, f"{'':25}... {title} ...", rule, *lines, ""])
