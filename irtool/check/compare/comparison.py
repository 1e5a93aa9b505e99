"""Compares two versions of a function by running both on the same inputs."""

from __future__ import annotations

from irtool.check.compare.aliasing import Aliasing
from irtool.check.compare.coverage import Coverage, describe_fault
from irtool.check.compare.kernel_search import KernelSearch, small_grid
from irtool.check.compare.search import Search
from irtool.check.compare.trials import Difference, DoesNotCount, Trials, Version
from irtool.check.reports import Finding, Verdict
from irtool.interp.faults import Fault, LimitReached, Undefined, Unsupported
from irtool.interp.kernels import is_kernel
from irtool.interp.machine import indices_as_in
from irtool.interp.options import CheckOptions
from irtool.interp.parameters import Inputs
from irtool.ir.source import Origin
from irtool.syntax.data_layout import index_width

_SPARE_ATTEMPTS = 80
# A costly function stops at this many inputs, once it has taken this many steps in all.
_FEWEST_TRIALS = 9
_AMPLE_STEPS = 60_000


def compare_functions(
    name: str, before: Version, after: Version, options: CheckOptions, *, has_stubs: bool = False
) -> Finding:
    """With `has_stubs`, some callees lack their real bodies, so calls answer with any value."""
    try:
        with indices_as_in(before.function):
            if index_width(after.function) != index_width(before.function):
                raise Unsupported("has an index of another width in the new version")
            return _Comparison(name, before, after, options, has_stubs).run()
    except Fault as fault:
        return Finding(name, "not checked", describe_fault(fault), before.function.origin)


class _Comparison:
    def __init__(
        self, name: str, before: Version, after: Version, options: CheckOptions, has_stubs: bool
    ) -> None:
        self._name = name
        self._options = options
        self._trials = Trials(name, before, after, options, has_stubs)
        self._coverage = Coverage()

    def run(self) -> Finding:
        options, parameters = self._options, self._trials.pairing.parameters
        given = (
            None
            if options.inputs is None
            else Inputs.read(options.inputs, parameters, options.grid)
        )
        if given and options.no_alias:
            given = given._replace(overlaps=())
        search, coverage = self._search(), self._coverage
        aliasing = Aliasing(self._trials, options)
        for attempt in range(2 * options.trials + _SPARE_ATTEMPTS):
            if options.progress:
                options.progress(f"{self._name}: input {attempt + 1}")
            inputs = given or search.propose()
            try:
                outcome = self._trials.run(inputs)
            except DoesNotCount as failure:
                cause = failure.fault
                search.hear(False, cause.sizes if isinstance(cause, Undefined) else None)
                coverage.refuse(str(failure), cause)
                is_hopeless = attempt > 8 or not search.has_choices
                if isinstance(cause, LimitReached) and not coverage.count and is_hopeless:
                    break
            except (Unsupported, LimitReached) as fault:
                # Other inputs may get around the obstacle and still show a difference.
                search.hear(False)
                coverage.obstacle = coverage.obstacle or describe_fault(fault)
                if not coverage.count and (attempt > 3 or isinstance(fault, LimitReached)):
                    break
            else:
                if isinstance(outcome, Difference):
                    return self._different(outcome, inputs)
                entered = outcome.traces[0].entered
                coverage.accept(entered, outcome.compared, outcome.made, outcome.error is None)
                search.hear(True)
                aliasing.hear(inputs, outcome)
            is_only_input = given or not (parameters or self._trials.depends_on_seed)
            is_ample = coverage.count >= _FEWEST_TRIALS and self._trials.steps > _AMPLE_STEPS
            is_enough = (is_ample or coverage.count >= options.trials) and not coverage.doubt
            if is_enough or is_only_input or self._trials.steps > 3 * options.limits.steps:
                break
        if not given:
            if found := aliasing.search():
                return self._different(*found)
            coverage.obstacle = (
                coverage.obstacle or self._trials.pairing.narrowing or aliasing.obstacle
            )
        return self._finding(*coverage.verdict())._replace(is_exact=not coverage.inexact)

    def _different(self, difference: Difference, inputs: Inputs) -> Finding:
        text = difference.text + self._trials.circumstances(inputs)
        finding = self._finding("different", text, difference.origin)
        return finding._replace(inputs=inputs.named(self._trials.pairing.parameters))

    def _search(self) -> Search:
        options, function = self._options, self._trials.versions[0].function
        common = self._trials.hints, options.seed, options.limits
        if not is_kernel(function):
            return Search(self._trials.pairing.parameters, *common)
        return KernelSearch(
            function, *common, options.grid or small_grid(function), options.assumed
        )

    def _finding(self, verdict: Verdict, detail: str, origin: Origin | None = None) -> Finding:
        return Finding(
            self._name, verdict, detail, origin or self._trials.versions[0].function.origin
        )
