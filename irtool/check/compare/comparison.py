"""Compares two versions of a function by running both on the same inputs.

Seeded inputs come first. Then others are aimed at what those left out.
"""

from __future__ import annotations

import numpy as np

from irtool.check.aiming.exact_sums import ExactSums
from irtool.check.aiming.lanes import Lanes, fits_lanes
from irtool.check.aiming.ranks import try_other_ranks
from irtool.check.aiming.rare_values import (
    RareValues,
    every_input,
    try_in_arrays,
    try_in_integers,
    try_narrow_integers,
)
from irtool.check.aiming.steering import Steering
from irtool.check.compare.attempts import Attempt, Attempts, Found
from irtool.check.compare.kernel_search import KernelSearch, asked_axes, small_grids
from irtool.check.compare.search import Search, styles_for
from irtool.check.compare.trials import Trials, Version
from irtool.check.coverage.evidence import describe_fault
from irtool.check.reports import PROVED, Finding
from irtool.dialects import cf
from irtool.interp.faults import Fault, LimitReached, Undefined, Unsupported
from irtool.interp.kernels import is_kernel
from irtool.interp.machine import ELEMENTS_PER_STEP
from irtool.interp.options import CheckOptions
from irtool.interp.parameters import Inputs
from irtool.interp.program import indices_as_in
from irtool.syntax.data_layout import index_width

_SPARE_ATTEMPTS = 80
# A function stops at this many inputs, once it has taken this many steps in all.
_FEW_TRIALS = 9
_AMPLE_STEPS = 60_000
# It stops at this many once they took what one run may, and at any number after 3 times that.
_FEWEST_TRIALS = 4
_MOST_LIMITS = 3
_LANES_PER_TRIAL = 256
_MOST_ALONE = 1024


def compare_functions(
    name: str, before: Version, after: Version, options: CheckOptions, *, has_stubs: bool = False
) -> Finding:
    """With `has_stubs`, some callees lack their real bodies, so calls answer with any value."""
    origin = before.function.origin
    try:
        with indices_as_in(before.function), np.errstate(all="ignore"):
            if index_width(after.function) != index_width(before.function):
                raise Unsupported("has an index of another width in the new version")
            trials = Trials(name, before, after, options, has_stubs)
            attempts = Attempts(name, trials, options)
            try:
                if options.trials or options.inputs is not None:
                    _Comparison(attempts).run()
                finding = _conclude(name, attempts, has_stubs)
            except Found as found:
                text = found.difference.text + trials.circumstances(found.inputs)
                inputs = found.inputs.named(attempts.parameters)
                return Finding(name, "different", text, found.difference.origin or origin, inputs)
    except Fault as fault:
        return Finding(name, "not checked", describe_fault(fault), origin)
    return finding._replace(origin=origin)


def _conclude(name: str, attempts: Attempts, has_stubs: bool) -> Finding:
    """What testing showed, and then what the solver adds to it."""
    evidence, options = attempts.evidence, attempts.options
    is_tested = bool(attempts.count)
    verdict, detail = evidence.verdict() if is_tested else ("not checked", "no input was tried")
    has_few = evidence.count < min(options.trials, _FEW_TRIALS)
    is_costly = has_few and attempts.trials.steps > options.limits.steps
    finding = Finding(name, verdict, detail, is_exact=not evidence.inexact, is_costly=is_costly)
    is_in_doubt = is_tested and (evidence.obstacle or evidence.doubt)
    if is_in_doubt or not options.proof_budget or options.inputs is not None:
        return finding
    why: str | None
    if evidence.inexact:
        why = "the results are not the same bit for bit"
    elif has_stubs:
        why = "its calls go too deep"
    else:
        from irtool.check.prove.proving import why_no_proof

        why = why_no_proof(attempts)
    if why is None:
        return Finding(name, "equal", PROVED, is_proved=True)
    if is_tested and verdict != "equal":
        return finding
    return finding._replace(detail=f"{detail}; no proof: {why}")


def _mismatched_sizes(attempt: Attempt) -> tuple[int, int] | None:
    fault = attempt.fault
    if not isinstance(fault, Undefined):
        return None
    return attempt.readings.unequal if isinstance(fault.op, cf.Assert) else fault.sizes


class _Comparison:
    def __init__(self, attempts: Attempts) -> None:
        self._attempts = attempts
        self._trials, self._options = attempts.trials, attempts.options
        self._evidence = attempts.evidence

    def run(self) -> None:
        attempts, options, evidence = self._attempts, self._options, self._evidence
        if options.inputs is not None:
            given = Inputs.read(options.inputs, attempts.parameters, options.grid)
            attempts.run(given._replace(overlaps=()) if options.no_alias else given)
            return
        self._try_seeded()
        if not self._has_one_input() and (evidence.count or not evidence.obstacle):
            self._try_aimed()
            if not evidence.is_exhaustive:
                evidence.omission = next(map(str, attempts.code.omissions), None)
        if found := attempts.aliasing.search():
            raise Found(*found)
        narrowing = self._trials.pairing.narrowing or self._trials.unwatched
        evidence.obstacle = evidence.obstacle or narrowing or attempts.aliasing.obstacle

    def _has_one_input(self) -> bool:
        return not (self._attempts.parameters or self._trials.depends_on_seed)

    def _try_seeded(self) -> None:
        options, evidence, trials = self._options, self._evidence, self._trials
        search = self._search()
        for turn in range(2 * options.trials + _SPARE_ATTEMPTS):
            obstacle = evidence.obstacle
            attempt = self._attempts.run(search.propose())
            fault = attempt.fault
            search.hear(attempt.counted, _mismatched_sizes(attempt))
            if not evidence.count and isinstance(fault, Unsupported) and turn > 3:
                break
            is_hopeless = turn > 8 or not search.has_choices or evidence.obstacle != obstacle
            if not evidence.count and isinstance(fault, LimitReached) and is_hopeless:
                break
            limit = options.limits.steps
            is_ample = evidence.count >= _FEW_TRIALS and trials.steps > _AMPLE_STEPS
            is_ample |= evidence.count >= _FEWEST_TRIALS and trials.steps > max(limit, _AMPLE_STEPS)
            is_enough = (is_ample or evidence.count >= options.trials) and not evidence.doubt
            if is_enough or self._has_one_input() or trials.steps > _MOST_LIMITS * limit:
                break

    def _search(self) -> Search:
        options, function = self._options, self._trials.versions[0].function
        common = self._trials.hints, options.seed, options.limits
        if not is_kernel(function):
            parameters = self._attempts.parameters
            return Search(parameters, *common, styles_for(parameters), self._attempts.divisors)
        axes = asked_axes(self._attempts.code.controls[0].ops)
        grids = [options.grid] if options.grid else small_grids(axes)
        return KernelSearch(function, *common, grids, options.assumed)

    def _try_aimed(self) -> None:
        """What decides the verdict may take long. The rest gets a share of the steps so far."""
        attempts, count, limit = self._attempts, self._options.trials, self._options.limits.steps
        seeded, steering = self._trials.steps, Steering(attempts)
        with attempts.allowance(4 * count + _SPARE_ATTEMPTS, 2 * limit, limit):
            steering.pass_assertions()
            try_other_ranks(attempts)
            steering.cover()
        if not attempts.kept:
            return
        usual = sorted(attempt.steps for attempt in attempts.kept)[len(attempts.kept) // 2]
        share, each = max(seeded // 8, _AMPLE_STEPS // 4), max(4 * usual, _AMPLE_STEPS // 12)
        ops = [op for control in attempts.code.controls for op in control.ops]
        rare = RareValues(ops, self._trials.hints, self._options.seed)
        if has_lanes := fits_lanes(attempts):
            self._try_lanes(rare, usual, each)
        if self._evidence.is_exhaustive:
            return
        if usual < share:
            with attempts.allowance(2 * count, 4 * share, 4 * each):
                steering.visit_boundaries()
        if usual < share and not has_lanes:
            with attempts.allowance(4 * count, share, each):
                try_in_arrays(attempts, rare)
            with attempts.allowance(count, 2 * share, each):
                try_in_integers(attempts, rare)
            with attempts.allowance(4 * count, share, each):
                try_narrow_integers(attempts)
        if inexact := [attempt for attempt in attempts.kept if not attempt.is_exact]:
            start = max(inexact, key=lambda attempt: attempt.steps).inputs
            with attempts.allowance(max(8 * count, 256), max(seeded // 3, limit // 3), limit):
                ExactSums(attempts, start).run()

    def _try_lanes(self, rare: RareValues, usual: int, each: int) -> None:
        attempts, count, limit = self._attempts, self._options.trials, self._options.limits.steps
        elements = [parameter.element for parameter in attempts.parameters]
        affordable = limit // 2 * ELEMENTS_PER_STEP // max(usual, 1)
        if (whole := every_input(elements)) and len(whole[0]) <= affordable:
            with attempts.allowance(min(16 * count, _MOST_ALONE), limit, each):
                is_whole = Lanes(attempts, whole).run(4 * count)
                self._evidence.is_exhaustive = is_whole and not self._trials.depends_on_seed
        else:
            rows = min(_LANES_PER_TRIAL * count, affordable // 4)
            with attempts.allowance(count, limit // 4, each):
                Lanes(attempts, rare.table(elements, rows)).run(count)
