"""What a row of the table is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from benchmarks.sources import Source
from benchmarks.tools import IRTOOL


class AtMost(NamedTuple):
    """irtool may cost this many times what the other run does."""

    times: float


class Faster(NamedTuple):
    """irtool must be at least this many times as fast as the other run."""

    times: float


class Run(NamedTuple):
    tool: str
    flags: str
    source: Source
    cores: int | None


class Against(NamedTuple):
    """A run to compare with, on the row's source unless it has its own.

    Without a target, only the ratio is shown. `label` says what a second run of irtool is.
    """

    tool: str
    targets: Sequence[AtMost | Faster] = ()
    flags: str = ""
    label: str = ""
    source: Source | None = None
    cores: int | None = None


class Row(NamedTuple):
    """irtool with `flags` on `source`. Ratios are of the `measures`."""

    name: str
    work: str
    source: Source
    against: Sequence[Against]
    flags: str = ""
    cores: int | None = None
    measures: Sequence[Literal["wall", "cpu", "memory"]] = ("wall",)

    @property
    def runs(self) -> list[Run]:
        """Its own run, then one for each of `against`."""
        others = [Run(a.tool, a.flags, a.source or self.source, a.cores) for a in self.against]
        return [Run(IRTOOL, self.flags, self.source, self.cores), *others]
