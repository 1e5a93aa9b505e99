"""Compares two versions of a function by running both on the same inputs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress, zip_longest
from typing import NamedTuple

import numpy as np

from irtool.check.compare.agreement import disagreements, has_moved
from irtool.check.compare.coverage import Coverage, describe_fault
from irtool.check.compare.external_stubs import SeededStubs
from irtool.check.compare.kernel_search import KernelSearch, small_grid
from irtool.check.compare.search import STYLES, Search, hints_in
from irtool.check.compare.variables import may_change, overwrite, shared_globals, starts_late
from irtool.check.functions import reachable
from irtool.check.pairing import Observable, Pair, Pairing, Trace
from irtool.check.reports import Finding, Verdict
from irtool.interp.faults import AffineOverflow, Fault, LimitReached, Undefined, Unsupported
from irtool.interp.kernels import is_kernel
from irtool.interp.machine import Machine, Program, indices_as_in
from irtool.interp.nondeterminism import Nondeterminism
from irtool.interp.options import CheckOptions
from irtool.interp.outcomes import observe
from irtool.interp.parameters import Inputs
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.interp.values.printing import first_difference
from irtool.ir.source import Origin
from irtool.ir.symbols import FunctionLike
from irtool.syntax.data_layout import index_width

_PERTURBED_RUNS = 6
_SPARE_ATTEMPTS = 80
# A costly function stops at this many inputs, once it has taken this many steps in all.
_FEWEST_TRIALS = 9
_AMPLE_STEPS = 60_000
_ELEMENTS_DRAWN_PER_STEP = 64


class Version(NamedTuple):
    program: Program
    function: FunctionLike


class _Difference(NamedTuple):
    text: str
    origin: Origin | None = None


class _DoesNotCount(Exception):
    def __init__(self, why: str, fault: Fault | None = None) -> None:
        super().__init__(why)
        self.fault = fault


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
        self._versions = before, after
        self._options = options
        used = [reachable(version.function, version.program.lookup) for version in self._versions]
        self._hints = hints_in(inner for ops in used for op in ops for inner in op.walk())
        self._has_stubs = has_stubs
        self._watched = shared_globals(
            before.function, after.function, (before.program, after.program), used
        )
        self._variables = [before.program.once(may_change, op) for op in self._watched[0]]
        self._coverage = Coverage()
        self._pairing = Pairing(before.function, after.function, self._watched[0])
        self._steps = 0
        self._depends_on_seed = any(self._variables)

    def run(self) -> Finding:
        options, parameters = self._options, self._pairing.parameters
        given = (
            None
            if options.inputs is None
            else Inputs.read(options.inputs, parameters, options.grid)
        )
        search, coverage = self._search(), self._coverage
        for attempt in range(2 * options.trials + _SPARE_ATTEMPTS):
            if options.progress:
                options.progress(f"{self._name}: input {attempt + 1}")
            inputs = given or search.propose()
            self._steps += sum(array.size for array in inputs.arrays) // _ELEMENTS_DRAWN_PER_STEP
            try:
                difference = self._try(inputs)
            except _DoesNotCount as failure:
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
                if difference:
                    return self._different(difference, inputs)
                search.hear(True)
            is_only_input = given or not (parameters or self._depends_on_seed)
            is_ample = coverage.count >= _FEWEST_TRIALS and self._steps > _AMPLE_STEPS
            is_enough = (is_ample or coverage.count >= options.trials) and not coverage.doubt
            if is_enough or is_only_input or self._steps > 3 * options.limits.steps:
                break
        if not given:
            coverage.obstacle = coverage.obstacle or self._pairing.narrowing
        return self._finding(*coverage.verdict())._replace(is_exact=not coverage.inexact)

    def _different(self, difference: _Difference, inputs: Inputs) -> Finding:
        text = difference.text
        if any(self._variables) and starts_late(inputs.seed):
            text += ", once its globals have been written"
        finding = self._finding("different", text, difference.origin)
        return finding._replace(inputs=inputs.named(self._pairing.parameters))

    def _search(self) -> Search:
        options, function = self._options, self._versions[0].function
        common = self._hints, options.seed, options.limits
        if not is_kernel(function):
            return Search(self._pairing.parameters, *common)
        return KernelSearch(
            function, *common, options.grid or small_grid(function), options.assumed
        )

    def _finding(self, verdict: Verdict, detail: str, origin: Origin | None = None) -> Finding:
        return Finding(self._name, verdict, detail, origin or self._versions[0].function.origin)

    def _stubs(self, seed: int) -> SeededStubs:
        return SeededStubs(seed, STYLES, self._hints) if self._has_stubs else SeededStubs(seed)

    def _trace(self, side: int, inputs: Inputs, perturbation: int | None = None) -> Trace:
        program, function = self._versions[side]
        nondeterminism, stubs, progress = (
            Nondeterminism(perturbation),
            self._stubs(inputs.seed),
            self._options.progress,
        )
        m = Machine(
            program,
            self._options.limits,
            nondeterminism=nondeterminism,
            stubs=stubs,
            progress=progress and (lambda text: progress(f"{self._name}: {text}")),
        )
        watched = self._watched[side]
        try:
            if starts_late(inputs.seed):
                overwrite(m, compress(watched, self._variables), stubs)
            outcome = observe(m, function, inputs, watched, self._options.assumed)
            return Trace(outcome, stubs.calls, m.entered, nondeterminism.was_used)
        finally:
            self._steps += m.steps
            self._depends_on_seed |= stubs.has_answered

    def _try(self, inputs: Inputs) -> _Difference | None:
        try:
            before = self._trace(0, inputs)
        except (Undefined, LimitReached) as fault:
            raise _DoesNotCount(describe_fault(fault), fault) from None
        try:
            after = self._trace(1, inputs)
        except AffineOverflow as fault:
            raise _DoesNotCount(describe_fault(fault)) from None
        except Undefined as fault:
            self._perturbed(0, inputs, before)
            text = f"the original is defined, but now {fault.diagnostic.message}"
            return _Difference(text, fault.diagnostic.origin)
        if difference := _compare_calls(before, after):
            self._perturbed(0, inputs, before)
            return difference
        traces, pairs = (before, after), list(self._pairing.pairs(before, after))
        suspects = [pair for pair in pairs if _compare(pair, traces)]
        tolerance = self._options.tolerance
        if beyond := [pair for pair in suspects if _compare(pair, traces, tolerance)]:
            old_runs = self._perturbed(0, inputs, before)
            perturbed = old_runs, self._perturbed(1, inputs, after) if old_runs else []
            for pair in beyond:
                if difference := _compare(pair, traces, tolerance, perturbed):
                    return difference
        compared = [data for pair in pairs if (data := pair.before.of(before))]
        untouched = [
            data
            for number, data in before.outcome.arguments.items()
            if data and _holds(data, inputs.arrays[number])
        ]
        made = [data for data in compared if not any(data is each for each in untouched)]
        self._coverage.accept(before.entered, compared, made, is_exact=not suspects)
        return None

    def _perturbed(self, side: int, inputs: Inputs, plain: Trace) -> list[Trace]:
        """Runs that take other choices. They must take the same course, or nothing follows."""
        try:
            traces = [self._trace(side, inputs, n) for n in range(_PERTURBED_RUNS * plain.is_open)]
        except Fault as fault:
            raise _DoesNotCount(f"with other roundings, {describe_fault(fault)}") from None
        if any(trace.callees != plain.callees for trace in traces):
            raise _DoesNotCount("with other roundings, it makes other calls")
        return traces


def _holds(data: Data, array: Array) -> bool:
    return not np.any(data.mask) and data.array.tobytes() == array.tobytes()


def _compare(
    pair: Pair,
    traces: tuple[Trace, Trace],
    tolerance: float = 0.0,
    perturbed: tuple[list[Trace], list[Trace]] = ([], []),
) -> _Difference | None:
    expected, found = pair.before.of(traces[0]), pair.after.of(traces[1])
    if expected is None:
        return None
    if found is None:
        return _Difference(f"{pair.label} is now freed, or out of scope")

    def variants_of(
        plain: Data, place: Observable, runs: list[Trace]
    ) -> Iterator[tuple[Data, Data]]:
        for other in map(place.of, runs):
            if other is None or other.shape != plain.shape:
                raise _DoesNotCount(f"with other roundings, {pair.label} has another shape")
            yield plain, other

    variants = list(variants_of(expected, pair.before, perturbed[0]))
    # Only the original can grant nondeterminism: a pass may not excuse itself by adding `fastmath`.
    if any(has_moved(*variant) for variant in variants):
        variants += variants_of(found, pair.after, perturbed[1])
    if expected.shape != found.shape:
        old, new = list(expected.shape), list(found.shape)
        return _Difference(f"{pair.label} had the shape {old}, and now has {new}")
    wrong = disagreements(expected, found, tolerance, variants)
    if not np.any(wrong):
        return None
    where, was, now = first_difference(expected, found, wrong, pair.element)
    return _Difference(f"{pair.label}{where} was {was}, and is now {now}")


def _compare_calls(before: Trace, after: Trace) -> _Difference | None:
    for number, (old, new) in enumerate(zip_longest(before.calls, after.calls)):
        was, now = (f"@{call.function.sym_name}" if call else "nothing" for call in (old, new))
        if was != now:
            return _Difference(f"external call {number} went to {was}, and now goes to {now}")
        if old.function.signature is not new.function.signature:
            raise Unsupported(f"calls {was}, which has no body and changed its type")
    return None
