"""What a comparison found. This module does not load NumPy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from irtool.ir.source import Origin

Verdict = Literal["equal", "different", "not checked"]
PROVED = "proved for all inputs"


class Finding(NamedTuple):
    """The `verdict` on one function: "equal", "different" or "not checked"."""

    function: str
    """As in `@main`, or `@inner::@main` in a nested module."""
    verdict: Verdict
    detail: str
    """How many inputs counted, the first difference, or why the function was not checked."""
    origin: Origin | None = None
    inputs: Mapping[str, Any] | None = None
    """The arrays that show a difference, as `irtool-run --inputs` reads them."""
    step: str | None = None
    """The pass whose work was checked."""
    is_exact: bool = True
    """False if it took a tolerance to find the function equal."""
    is_proved: bool = False
    is_costly: bool = False
    """True if the function is so long that it got only a few inputs, or ran as machine code."""

    def __str__(self) -> str:
        after = f" after '{self.step}'" if self.step else ""
        return f"{self.function}{after}: {self.verdict}: {self.detail}"


class Report:
    """The `findings` of a comparison. `equal`, `different` and `not_checked` list those of each
    verdict.

    It is true if there was code to compare, and all of it was checked and found equal. If a proof
    was asked for, all of it must have been proved.
    """

    def __init__(self, findings: Iterable[Finding] = (), *, needs_proof: bool = False) -> None:
        self.findings = list(findings)
        self._needs_proof = needs_proof

    def _with(self, verdict: Verdict) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == verdict]

    @property
    def equal(self) -> list[Finding]:
        return self._with("equal")

    @property
    def different(self) -> list[Finding]:
        return self._with("different")

    @property
    def not_checked(self) -> list[Finding]:
        return self._with("not checked")

    @property
    def proved(self) -> list[Finding]:
        """Those of `equal` that hold for all inputs."""
        return [finding for finding in self.equal if finding.is_proved]

    def __bool__(self) -> bool:
        """Whether something was compared, and all of it was found equal, or proved if need be."""
        return 0 < len(self.proved if self._needs_proof else self.equal) == len(self.findings)

    def summary(self) -> str:
        counts = len(self.equal), len(self.different), len(self.not_checked), len(self.proved)
        return "{} equal, {} different, {} not checked; {} proved".format(*counts)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.findings), self.summary()])
