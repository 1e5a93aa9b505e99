"""Runs two versions of a function on one input, and tells whether they agree.

# What must agree

The two versions must agree on their results, on the memory behind memref and pointer arguments, on
the mutable globals that both have, and on what they print. Testing compares only contents. It does
not see which memrefs share memory, or a leak.

Values must agree bit for bit, so -0.0 is not 0.0. But any NaN may stand for any other. An element
that is undefined in the original may become anything. A defined element must stay defined, and new
undefined behaviour is a difference.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress, zip_longest
from typing import NamedTuple

import numpy as np

from irtool.check.compare.agreement import disagreements, has_moved, largest_error
from irtool.check.compare.external_stubs import SeededStubs
from irtool.check.compare.output import as_data, is_same_course, output_difference, printing_error
from irtool.check.compare.search import STYLES, hints_in
from irtool.check.compare.variables import (
    may_change,
    overwrite,
    shared_globals,
    starts_late,
    unwatched_global,
)
from irtool.check.coverage.evidence import describe_fault
from irtool.check.functions import reachable
from irtool.check.pairing import Observable, Pair, Pairing, Trace
from irtool.dialects import tt
from irtool.interp.buffer_views import array_signature
from irtool.interp.conventions import convention_of
from irtool.interp.faults import Fault, LimitReached, OutOfContract, Undefined, Unsupported
from irtool.interp.machine import Machine, Observer
from irtool.interp.nondeterminism import Nondeterminism
from irtool.interp.options import CheckOptions
from irtool.interp.outcomes import observe
from irtool.interp.parameters import Inputs
from irtool.interp.program import Program
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, holds_floats
from irtool.interp.values.printing import first_difference
from irtool.ir.source import Origin
from irtool.ir.symbols import FunctionLike

_PERTURBED_RUNS = 6
_ELEMENTS_DRAWN_PER_STEP = 64


class Version(NamedTuple):
    program: Program
    function: FunctionLike


class Difference(NamedTuple):
    text: str
    origin: Origin | None = None


class DoesNotCount(Exception):
    def __init__(self, why: str, fault: Fault | None = None) -> None:
        super().__init__(why)
        self.fault = fault


class Agreement(NamedTuple):
    traces: tuple[Trace, Trace]
    compared: list[Data]
    """What the original gave."""
    made: list[Data]
    """That, without the memory that it left as it came."""
    error: float | None
    """The largest error that took a tolerance, or None if all agreed bit for bit."""


class Trials:
    """With `has_stubs`, some callees lack their real bodies, so calls answer with any value."""

    def __init__(
        self, name: str, before: Version, after: Version, options: CheckOptions, has_stubs: bool
    ) -> None:
        self._name = name
        self.versions = before, after
        self._options = options
        used = [reachable(version.function, version.program.lookup) for version in self.versions]
        self.hints = hints_in(inner for ops in used for op in ops for inner in op.walk())
        self._has_stubs = has_stubs
        self._watched = shared_globals(
            before.function, after.function, (before.program, after.program), used
        )
        self._variables = [before.program.once(may_change, op) for op in self._watched[0]]
        old, new = before.function, after.function
        self._conventions = convention_of(old, new), convention_of(new, old)
        was = array_signature(old, like=array_signature(new))
        first, second = self._conventions
        self.signatures = (
            first.signature if first else was,
            second.signature if second else array_signature(new, like=was),
        )
        """Each as it was before any lowering to LLVM's types or to buffer views."""
        self.pairing = Pairing(*self.signatures, self._watched[0])
        self.unwatched = unwatched_global(used)
        self.steps = 0
        self.depends_on_seed = any(self._variables)

    def circumstances(self, inputs: Inputs) -> str:
        """What a difference on `inputs` needs besides their values, as the end of a sentence."""
        is_late = any(self._variables) and starts_late(inputs.seed)
        shared = " and ".join(map(str, inputs.overlaps))
        overlap = f", when arguments overlap ({shared}; --no-alias rules that out)"
        return ", once its globals have been written" * is_late + overlap * bool(shared)

    def _stubs(self, seed: int) -> SeededStubs:
        return SeededStubs(seed, STYLES, self.hints) if self._has_stubs else SeededStubs(seed)

    def trace(
        self,
        side: int,
        inputs: Inputs,
        perturbation: int | None = None,
        *,
        observer: Observer | None = None,
        steps: int | None = None,
        in_lanes: bool = False,
        taints: bool = False,
    ) -> Trace:
        """One run of one version. With `in_lanes`, each scalar is an array of many inputs."""
        program, function = self.versions[side]
        nondeterminism, stubs, progress = (
            Nondeterminism(
                perturbation, is_whole=not in_lanes and _is_whole(inputs), taints=taints
            ),
            self._stubs(inputs.seed),
            self._options.progress,
        )
        limits = self._options.limits
        m = Machine(
            program,
            limits._replace(steps=min(limits.steps, steps or limits.steps)),
            nondeterminism=nondeterminism,
            stubs=stubs,
            progress=progress and (lambda text: progress(f"{self._name}: {text}")),
        )
        m.observer, m.in_lanes = observer, in_lanes
        # MLIR regroups the parts of an affine expression at will, so new overflow is no fault.
        m.forgives_affine_overflow = bool(side)
        watched = self._watched[side]
        try:
            if starts_late(inputs.seed):
                overwrite(m, compress(watched, self._variables), stubs)
            outcome = observe(
                m, function, inputs, watched, self._options.assumed, self._conventions[side]
            )
            choices = (
                nondeterminism.was_used,
                nondeterminism.overshoot,
                nondeterminism.approximations,
            )
            return Trace(outcome, stubs.calls, m.entered, *choices)
        finally:
            self.steps += m.steps
            self.depends_on_seed |= stubs.has_answered

    def run(
        self, inputs: Inputs, observer: Observer | None = None, steps: int | None = None
    ) -> Agreement | Difference:
        """`observer` sees one run of each version. The original may take at most `steps`."""
        self.steps += sum(array.size for array in inputs.arrays) // _ELEMENTS_DRAWN_PER_STEP
        try:
            before = self.trace(0, inputs, observer=observer, steps=steps)
        except (Undefined, LimitReached) as fault:
            raise DoesNotCount(describe_fault(fault), fault) from None
        try:
            after = self.trace(1, inputs, observer=observer)
        except OutOfContract as fault:
            raise DoesNotCount(describe_fault(fault), fault if fault.sizes else None) from None
        except Undefined as fault:
            self._perturbed(0, inputs, before)
            text = f"the original is defined, but now {fault.diagnostic.message}"
            text += "".join(f" ({note})" for note in fault.diagnostic.notes)
            return Difference(text, fault.diagnostic.origin)
        if difference := _compare_calls(before, after):
            self._perturbed(0, inputs, before)
            return difference
        traces, pairs = (before, after), list(self.pairing.pairs(before, after))
        suspects = [pair for pair in pairs if _compare(pair, traces)]
        tolerance = self._options.tolerance
        if beyond := [pair for pair in suspects if _compare(pair, traces, tolerance)]:
            # Each run can only widen the allowance, so they stop once it is wide enough.
            old_runs: list[Trace] = []
            for run in self._each_perturbed(0, inputs, before):
                old_runs.append(run)
                beyond = [p for p in beyond if _compare(p, traces, tolerance, (old_runs, []))]
                if not beyond:
                    break
            perturbed = old_runs, self._perturbed(1, inputs, after) if old_runs and beyond else []
            for pair in beyond:
                if difference := _compare(pair, traces, tolerance, perturbed):
                    return difference
        printed = before.outcome.printed, after.outcome.printed
        is_inexact = output_difference(*printed) is not None
        if is_inexact and (difference := self._compare_output(inputs, before, after)):
            return difference
        if difference := self._new_approximation(inputs, before, after):
            return difference
        compared = [data for pair in pairs if (data := pair.before.of(before))]
        compared += as_data(printed[0])
        untouched = [
            data
            for number, data in before.outcome.arguments.items()
            if data and _holds(data, inputs.arrays[number])
        ]
        made = [data for data in compared if not any(data is each for each in untouched)]
        errors = [largest_error(p.before.of(before), p.after.of(after)) for p in suspects]
        errors += [printing_error(*printed)] if is_inexact else []
        return Agreement(traces, compared, made, max(errors, default=None))

    def _new_approximation(self, inputs: Inputs, before: Trace, after: Trace) -> Difference | None:
        """An output of a kernel that only the new version leaves to a GPU's approximations."""
        are_kernels = all(isinstance(version.function, tt.Func) for version in self.versions)
        if not are_kernels or after.approximations in (0, before.approximations):
            return None
        cause = "depends on an approximate division or square root, but did not in the original"
        try:
            old, new = (self.trace(side, inputs, taints=True) for side in (0, 1))
        except Fault as fault:
            # A pass may turn a select into a branch, so this counts only if the original is exact.
            if isinstance(fault, Undefined) and fault.op and not before.approximations:
                return Difference(f"'{fault.op.name}' now {cause}", fault.op.origin)
            return None
        for pair in self.pairing.pairs(old, new):
            was, now = pair.before.of(old), pair.after.of(new)
            if was and now and np.any(tainted := now.mask & ~was.mask):
                where, _, _ = first_difference(was, now, tainted, pair.element)
                return Difference(f"{pair.label}{where} now {cause}")
        return None

    def _compare_output(self, inputs: Inputs, before: Trace, after: Trace) -> Difference | None:
        old_runs = self._perturbed(0, inputs, before)
        new_runs = self._perturbed(1, inputs, after) if old_runs else []
        old, new = ([run.outcome.printed for run in runs] for runs in (old_runs, new_runs))
        printed, tolerance = (
            (before.outcome.printed, after.outcome.printed),
            self._options.tolerance,
        )
        text = output_difference(*printed, tolerance, (old, new))
        return Difference(text) if text else None

    def _perturbed(self, side: int, inputs: Inputs, plain: Trace) -> list[Trace]:
        return list(self._each_perturbed(side, inputs, plain))

    def _each_perturbed(self, side: int, inputs: Inputs, plain: Trace) -> Iterator[Trace]:
        """Runs that take other choices. They must take the same course, or nothing follows."""
        for perturbation in range(_PERTURBED_RUNS * plain.is_open):
            try:
                trace = self.trace(side, inputs, perturbation)
            except Fault as fault:
                raise DoesNotCount(f"with other roundings, {describe_fault(fault)}") from None
            if trace.callees != plain.callees:
                raise DoesNotCount("with other roundings, it makes other calls")
            if not is_same_course(trace.outcome.printed, plain.outcome.printed):
                raise DoesNotCount("with other roundings, it prints other text")
            yield trace


def _is_whole(inputs: Inputs) -> bool:
    """Whether there are floats, and each is 0, 1 or 2. Sums of those do not cancel."""
    floats = [array for array in inputs.arrays if holds_floats(array)]
    # The first few elements settle it for nearly all inputs.
    parts = (each for array in floats for each in (array.flat[:8], array))
    return bool(floats) and all(np.all((a == 0) | (a == 1) | (a == 2)) for a in parts)


def _holds(data: Data, array: Array) -> bool:
    return not np.any(data.mask) and data.array.tobytes() == array.tobytes()


def _compare(
    pair: Pair,
    traces: tuple[Trace, Trace],
    tolerance: float = 0.0,
    perturbed: tuple[list[Trace], list[Trace]] = ([], []),
) -> Difference | None:
    expected, found = pair.before.of(traces[0]), pair.after.of(traces[1])
    if expected is None:
        return None
    if found is None:
        return Difference(f"{pair.label} is now freed, or out of scope")

    def variants_of(
        plain: Data, place: Observable, runs: list[Trace]
    ) -> Iterator[tuple[Data, Data]]:
        for other in map(place.of, runs):
            if other is None or other.shape != plain.shape:
                raise DoesNotCount(f"with other roundings, {pair.label} has another shape")
            yield plain, other

    variants = list(variants_of(expected, pair.before, perturbed[0]))
    # Only the original can grant nondeterminism: a pass may not excuse itself by adding `fastmath`.
    if any(has_moved(*variant) for variant in variants):
        variants += variants_of(found, pair.after, perturbed[1])
    if expected.shape != found.shape:
        old, new = list(expected.shape), list(found.shape)
        return Difference(f"{pair.label} had the shape {old}, and now has {new}")
    wrong = disagreements(expected, found, tolerance, variants)
    if not np.any(wrong):
        return None
    where, was, now = first_difference(expected, found, wrong, pair.element)
    return Difference(f"{pair.label}{where} was {was}, and is now {now}")


def _compare_calls(before: Trace, after: Trace) -> Difference | None:
    for number, (old, new) in enumerate(zip_longest(before.calls, after.calls)):
        was, now = (f"@{call.function.sym_name}" if call else "nothing" for call in (old, new))
        if was != now:
            return Difference(f"external call {number} went to {was}, and now goes to {now}")
        if old.function.signature is not new.function.signature:
            raise Unsupported(f"calls {was}, which has no body and changed its type")
    return None
