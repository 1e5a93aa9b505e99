"""Compares two versions of a function by running both on the same inputs."""

from __future__ import annotations

from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from irtool.dialects.memref import Global
from irtool.interp.agreement import disagreements
from irtool.interp.faults import Fault, LimitReached, Undefined, Unsupported
from irtool.interp.functions import reachable
from irtool.interp.kernel_search import KernelSearch, small_grid
from irtool.interp.kernels import is_kernel
from irtool.interp.leeway import Leeway
from irtool.interp.machine import Machine, Program
from irtool.interp.options import CheckOptions
from irtool.interp.outcomes import observe
from irtool.interp.outside import SeededOutside
from irtool.interp.pairing import Pair, Pairing, Trace
from irtool.interp.parameters import Inputs
from irtool.interp.reports import Finding, Verdict
from irtool.interp.search import Search, hints_in
from irtool.interp.spelling import first_difference
from irtool.interp.values import Data
from irtool.ir.source import Origin
from irtool.ir.symbols import FunctionLike

_SHAKEN_RUNS = 6
_SPARE_ATTEMPTS = 80
# A costly function stops at this many inputs, once it has taken this many steps in all.
_FEWEST_TRIALS = 8
_AMPLE_STEPS = 60_000
_ELEMENTS_DRAWN_PER_STEP = 64


class Version(NamedTuple):
    program: Program
    function: FunctionLike


class _Difference(NamedTuple):
    text: str
    origin: Origin | None = None


class _DoesNotCount(Exception):
    def __init__(
        self, why: str, sizes: tuple[int, int] | None = None, is_limit: bool = False
    ) -> None:
        super().__init__(why)
        self.sizes = sizes
        self.is_limit = is_limit


def compare_functions(name: str, before: Version, after: Version, options: CheckOptions) -> Finding:
    try:
        return _Comparison(name, before, after, options).run()
    except Fault as fault:
        return Finding(name, "not checked", _story(fault), before.function.origin)


def _story(fault: Fault) -> str:
    message, place = fault.diagnostic.message, fault.diagnostic.place
    if fault.op is None:
        return f"it {message}"
    return f"{message} (at {place.file}:{place.line}:{place.column})" if place else message


class _Comparison:
    def __init__(self, name: str, before: Version, after: Version, options: CheckOptions) -> None:
        self._name = name
        self._versions = before, after
        self._options = options
        used = [reachable(version.function, version.program.lookup) for version in self._versions]
        self._hints = hints_in(inner for ops in used for op in ops for inner in op.walk())
        names = {op.sym_name for ops in used for op in ops if isinstance(op, Global)}
        pairs = [
            [version.program.lookup(version.function, name) for version in self._versions]
            for name in sorted(names)
        ]
        shared = [
            (old, new)
            for old, new in pairs
            if isinstance(old, Global) and isinstance(new, Global)
            if not old.constant and old.type is new.type
        ]
        self._watched = [old for old, _ in shared], [new for _, new in shared]
        self._pairing = Pairing(before.function, after.function, self._watched[0])
        self._steps = 0
        self._is_open = False
        self._depends_on_seed = False

    def run(self) -> Finding:
        options, parameters = self._options, self._pairing.parameters
        given = (
            None
            if options.inputs is None
            else Inputs.read(options.inputs, parameters, options.grid)
        )
        search = self._search()
        counted, excuse, obstacle = 0, None, None
        for attempt in range(2 * options.trials + _SPARE_ATTEMPTS):
            if options.progress:
                options.progress(f"{self._name}: input {attempt + 1}")
            inputs = given or search.propose()
            self._steps += sum(array.size for array in inputs.arrays) // _ELEMENTS_DRAWN_PER_STEP
            try:
                difference = self._try(inputs)
            except _DoesNotCount as failure:
                search.hear(False, failure.sizes)
                excuse = excuse or str(failure)
                if failure.is_limit and not counted and (attempt > 8 or not search.has_choices):
                    break
            except (Unsupported, LimitReached) as fault:
                # Other inputs may get around the obstacle and still show a difference.
                search.hear(False)
                obstacle = obstacle or _story(fault)
                if not counted and (attempt > 3 or isinstance(fault, LimitReached)):
                    break
            else:
                if difference:
                    finding = self._finding("different", difference.text, difference.origin)
                    return finding._replace(inputs=inputs.named(parameters))
                search.hear(True)
                counted += 1
            is_only_input = given or not (parameters or self._depends_on_seed)
            is_ample = counted >= _FEWEST_TRIALS and self._steps > _AMPLE_STEPS
            is_spent = self._steps > 3 * options.limits.steps
            if counted >= options.trials or is_only_input or is_ample or is_spent:
                break
        if obstacle or not counted:
            return self._finding("not checked", obstacle or f"no input counted: {excuse}")
        return self._finding("equal", f"on {counted} input{'s' * (counted > 1)}")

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

    def _trace(self, side: int, inputs: Inputs, shake: int | None = None) -> Trace:
        program, function = self._versions[side]
        leeway, outside, progress = (
            Leeway(shake),
            SeededOutside(inputs.seed),
            self._options.progress,
        )
        m = Machine(
            program,
            self._options.limits,
            leeway=leeway,
            outside=outside,
            progress=progress and (lambda text: progress(f"{self._name}: {text}")),
        )
        try:
            outcome = observe(m, function, inputs, self._watched[side], self._options.assumed)
            return Trace(outcome, outside.calls)
        finally:
            self._steps += m.steps
            self._is_open |= leeway.was_used
            self._depends_on_seed |= outside.has_answered

    def _try(self, inputs: Inputs) -> _Difference | None:
        self._is_open = False
        try:
            before = self._trace(0, inputs)
        except Undefined as fault:
            raise _DoesNotCount(_story(fault), fault.sizes) from None
        except LimitReached as fault:
            raise _DoesNotCount(_story(fault), is_limit=True) from None
        try:
            after = self._trace(1, inputs)
        except Undefined as fault:
            self._shaken(0, inputs, before)
            text = f"the original is defined, but now {fault.diagnostic.message}"
            return _Difference(text, fault.diagnostic.origin)
        if difference := _compare_calls(before, after):
            self._shaken(0, inputs, before)
            return difference
        pairs = self._pairing.pairs(before, after)
        suspects = [pair for pair in pairs if self._compare(pair, (before, after))]
        if not suspects:
            return None
        shaken = self._shaken(0, inputs, before), self._shaken(1, inputs, after)
        differences = (self._compare(pair, (before, after), shaken) for pair in suspects)
        return next(filter(None, differences), None)

    def _shaken(self, side: int, inputs: Inputs, plain: Trace) -> list[Trace]:
        """Runs that take other choices. They must take the same course, or nothing follows."""
        try:
            traces = [self._trace(side, inputs, n) for n in range(_SHAKEN_RUNS * self._is_open)]
        except Fault as fault:
            raise _DoesNotCount(f"with other roundings, {_story(fault)}") from None
        if any(trace.callees != plain.callees for trace in traces):
            raise _DoesNotCount("with other roundings, it makes other calls")
        return traces

    def _compare(
        self,
        pair: Pair,
        traces: tuple[Trace, Trace],
        shaken: tuple[list[Trace], list[Trace]] = ([], []),
    ) -> _Difference | None:
        expected, found = pair.before.of(traces[0]), pair.after.of(traces[1])
        if expected is None:
            return None
        if found is None:
            return _Difference(f"{pair.label} is now freed, or out of scope")
        variants: list[tuple[Data, Data]] = []
        for plain, place, others in (
            (expected, pair.before, shaken[0]),
            (found, pair.after, shaken[1]),
        ):
            for other in map(place.of, others):
                if other is None or other.shape != plain.shape:
                    raise _DoesNotCount(f"with other roundings, {pair.label} has another shape")
                variants.append((plain, other))
        if expected.shape != found.shape:
            old, new = list(expected.shape), list(found.shape)
            return _Difference(f"{pair.label} had the shape {old}, and now has {new}")
        wrong = disagreements(expected, found, self._options.tolerance, variants)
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
