"""A binary search for the first version that differs, around the versions that cannot run."""

from __future__ import annotations

import gc
from itertools import pairwise
from typing import NamedTuple

from irtool.check.bisect.history import History
from irtool.check.bisect.ordinary_inputs import on_ordinary_inputs
from irtool.check.call_chains import Comparer
from irtool.check.functions import functions_in, is_visible
from irtool.check.modules import compare_all
from irtool.check.reports import Finding
from irtool.interp.options import CheckOptions
from irtool.interp.program import Program
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.verifier import verify
from irtool.syntax import parse

# After this many versions in a row that cannot run, those between them are taken not to either.
_MOST_GAPS = 32


class Stretch(NamedTuple):
    """What a search from one version on found. Each index is one of `History.versions`."""

    reference: int
    good: int
    """The last version that was found to do what the reference does, ahead of any that does not."""
    obstacle: str | None
    """Why the version after `good` could not be checked."""
    bad: int | None
    difference: Finding | None
    is_special: bool
    """Whether `bad` agrees with the reference on ordinary inputs."""


class Bisection(NamedTuple):
    stretches: list[Stretch]
    """Each but the last ends in a difference on special inputs, and the next one starts there."""
    skipped: list[Finding]
    """The public functions that could not be run even in the first reference."""


class Search:
    def __init__(self, history: History, options: CheckOptions, entry: str | None) -> None:
        self._history = history
        self._options = options
        self._entry = entry and "@" + entry.removeprefix("@")
        self._obstacles: dict[int, str] = {}
        self._difference: Finding | None = None

    def run(self) -> Bisection | str:
        """Returns the reason if no version runs."""
        count = len(self._history.versions)
        for start in range(min(count, _MOST_GAPS)):
            if runs := self._as_reference(start):
                break
        else:
            return self._obstacles.get(0, "it holds no dump of a program")
        reference, labels, skipped = runs
        stretches = []
        while True:
            self._difference = None
            good, bad = self._narrow(reference, labels, start)
            module = None if bad is None else self._if_ordinarily_right(reference, bad)
            obstacle, is_special = self._obstacles.get(good + 1), module is not None
            stretches.append(Stretch(start, good, obstacle, bad, self._difference, is_special))
            # A function that is gone from `module` could not be compared with the later ones.
            if bad is None or module is None or not functions_in(module).keys() >= set(labels):
                return Bisection(stretches, skipped)
            start, reference = bad, module

    def _narrow(self, reference: Operation, labels: list[str], good: int) -> tuple[int, int | None]:
        """The last version that does what the reference does, and the first that does not."""
        end = count = len(self._history.versions)
        index = count - 1 if good < count - 1 else None
        while index is not None:
            is_equal = self._probe(reference, labels, index)
            if is_equal:
                good = index
            elif is_equal is not None:
                end = index
            index = self._next_between(good, end)
        return good, end if end < count else None

    def _if_ordinarily_right(self, reference: Operation, index: int) -> Operation | None:
        """This version, which differs, if it agrees with the reference on ordinary inputs."""
        if self._difference is None or self._options.inputs is not None:
            return None
        if (module := self._module(index)) is None:
            return None
        if found := on_ordinary_inputs(reference, module, self._difference, self._options):
            self._difference = found
            return None
        return module

    def _next_between(self, good: int, end: int) -> int | None:
        """Versions that cannot run come in rows, so the ends of a row are sought first."""
        gaps = sorted(index for index in self._obstacles if good < index < end)
        spans = [(low, high) for low, high in pairwise([good, *gaps, end]) if high - low > 1]
        outer = [(low, high) for low, high in spans if low == good or high == end]
        if not outer and (not spans or len(gaps) >= _MOST_GAPS):
            return None
        return sum(outer[0] if outer else max(spans, key=lambda span: span[1] - span[0])) // 2

    def _module(self, index: int) -> Operation | None:
        gc.collect()  # The collector may be paused, and the last version is garbage now.
        if self._options.progress:
            dump, count = self._history.versions[index].dump, self._history.dump_count
            self._options.progress(f"dump {dump} of {count}")
        try:
            module = parse(self._history.program(index), allow_unregistered=True)
            verify(module)
        except IRError as error:
            self._obstacles[index] = error.diagnostic.message
            return None
        return module

    def _as_reference(self, index: int) -> tuple[Operation, list[str], list[Finding]] | None:
        """Private functions are left out, since a pass may specialize them for their callers."""
        module, twin = self._module(index), self._module(index)
        if module is None or twin is None:
            return None
        functions = functions_in(module)
        public = [label for label, op in functions.items() if is_visible(op)]
        comparer = Comparer((Program(), Program()), (functions, functions_in(twin)), self._options)
        labels = [label for label in functions if label == self._entry] if self._entry else public
        findings = [comparer.compare(label, in_full=True) for label in labels]
        skipped = [finding for finding in findings if finding.verdict != "equal"]
        if len(skipped) < len(findings):
            return module, [each.function for each in findings if each not in skipped], skipped
        lack = f"it has no function {self._entry}" if self._entry else "it has no public function"
        self._obstacles[index] = f"{skipped[0].function}: {skipped[0].detail}" if skipped else lack
        return None

    def _probe(self, reference: Operation, labels: list[str], index: int) -> bool | None:
        """Whether this version does what the reference does; None if that cannot be told."""
        if (module := self._module(index)) is None:
            return None
        checks = [(label, self._options) for label in labels]
        known = self._difference
        if known and known.inputs is not None:
            # It may have taken luck to find the input that shows the difference.
            checks.insert(0, (known.function, self._options._replace(inputs=known.inputs)))
        findings: list[Finding] = []
        for label, options in checks:
            findings += compare_all(reference, module, options, label)
            if findings[-1].verdict == "different":
                self._difference = findings[-1]
                return False
        unchecked = [finding for finding in findings if finding.verdict != "equal"]
        if unchecked and (len(checks) == len(labels) or findings[0] is unchecked[0]):
            self._obstacles[index] = f"{unchecked[0].function}: {unchecked[0].detail}"
            return None
        return True
