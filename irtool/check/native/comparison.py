"""Compares two versions of a function that are too long to interpret."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress, count
from time import monotonic
from typing import Any

import numpy as np

from irtool.check.compare.agreement import same_bits
from irtool.check.compare.search import Search, styles_for
from irtool.check.compare.trials import Agreement, Difference, DoesNotCount, Trials, Version
from irtool.check.compare.variables import starts_late
from irtool.check.coverage.evidence import Evidence, describe_fault
from irtool.check.functions import reachable
from irtool.check.native.running import FILLS, NativeFunction, seconds_of
from irtool.check.pairing import Trace
from irtool.check.reports import Finding
from irtool.dialects import memref
from irtool.dialects.arith.families import fastmath_flags
from irtool.interp.faults import Fault, LimitReached, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.options import CheckOptions
from irtool.interp.outcomes import Outcome
from irtool.interp.parameters import Inputs
from irtool.interp.program import indices_as_in
from irtool.interp.values.data import Data
from irtool.ir.core import Operation
from irtool.ir.types import F16, F32, F64, FloatType, element_of

_CAVEAT = "run natively, where poison, races, overlaps and coverage are not tracked"
_FEWEST_TRIALS = 4
_MOST_TRIALS = 16
_STRICT_DIALECTS = ("arith", "cf", "func", "index", "memref", "scf", "tensor")


def _is_strict(op: Operation) -> bool:
    """Whether it leaves no choice of roundings or of order."""
    is_ordered = "parallel" not in op.name and "atomic" not in op.name
    return op.name.partition(".")[0] in _STRICT_DIALECTS and is_ordered and not fastmath_flags(op)


def _rounds_in_software(ops: Iterable[Operation]) -> bool:
    elements = {element_of(type) for op in ops for type in op.result_types}
    return any(isinstance(type, FloatType) for type in elements - {F16, F32, F64})


class _NativeTrials(Trials):
    """Runs that round every float down, or up, show how far another order could move a result."""

    functions: tuple[NativeFunction, NativeFunction]
    is_open = False
    is_wary = True
    """Whether the original runs twice, to find the elements that it leaves unset."""

    def trace(self, side: int, inputs: Inputs, perturbation: int | None = None, **_: Any) -> Trace:
        rounding = None if perturbation is None else perturbation % 2
        if (side, rounding) not in self._traces:
            # A function that uses any other kind of global was not compiled.
            watched = [op for op in self._watched[side] if isinstance(op, memref.Global)]
            observe = partial(
                self.functions[side].observe,
                inputs,
                watched,
                contents=self._late_contents(side, inputs.seed),
                rounding=rounding,
            )
            outcome = observe(fill=self._fill)
            if self.is_wary and not side and rounding is None:
                outcome = _marked(outcome, observe(fill=self._fill ^ 0xFF))
            self._traces[side, rounding] = Trace(outcome, [], set(), self.is_open, 0.0)
        return self._traces[side, rounding]

    def _late_contents(self, side: int, seed: int) -> dict[memref.Global, Data]:
        """What earlier calls have left in the globals. The interpreter draws the same."""
        changed = compress(self._watched[side], self._variables) if starts_late(seed) else ()
        m, stubs = Machine(self.versions[side].program, self._options.limits), self._stubs(seed)
        return {
            op: stubs.contents(m, op.sym_name, op.type)
            for op in changed
            if isinstance(op, memref.Global)
        }

    def decide(self, inputs: Inputs, fills: Sequence[int]) -> Agreement | Difference:
        """Compare once for each of `fills`, the byte that new memory holds."""
        for fill in fills:
            self._fill = fill
            self._traces: dict[tuple[int, int | None], Trace] = {}
            outcome = self.run(inputs)
            if isinstance(outcome, Difference) and not self.is_wary:
                self.is_wary = True
                del self._traces[0, None]
                outcome = self.run(inputs)
            if isinstance(outcome, Difference):
                break
        return outcome


def _marked(outcome: Outcome, other: Outcome) -> Outcome:
    """An element that differs between two fills of new memory was never set: it is undefined."""

    def mark(data: Data | None, twin: Data | None) -> Data | None:
        if data is None or twin is None or data.shape != twin.shape:
            if data is not twin:
                raise DoesNotCount("what it gives depends on memory that it never set")
            return None
        return Data.marked(data.array, np.asarray(~same_bits(data.array, twin.array)))

    if str(outcome.printed) != str(other.printed):
        raise DoesNotCount("what it prints depends on memory that it never set")
    return outcome._replace(
        results=list(map(mark, outcome.results, other.results)),
        arguments={n: mark(data, other.arguments[n]) for n, data in outcome.arguments.items()},
        globals={name: mark(data, other.globals[name]) for name, data in outcome.globals.items()},
    )


def compare_natively(
    interpreted: Finding, before: Version, after: Version, options: CheckOptions
) -> Finding:
    """`interpreted` says that the functions went past the limit on steps."""
    try:
        with indices_as_in(before.function), np.errstate(all="ignore"):
            return _compare(interpreted.function, before, after, options)
    except Fault as fault:
        return interpreted._replace(detail=f"{interpreted.detail}; {describe_fault(fault)}")


def _compare(name: str, before: Version, after: Version, options: CheckOptions) -> Finding:
    trials, origin = _NativeTrials(name, before, after, options, False), before.function.origin
    ops = [op for f in reachable(before.function, before.program.lookup) for op in f.walk()]
    trials.is_open = not all(map(_is_strict, ops))
    with (
        NativeFunction(*before, options.limits, trials.signatures[0], keeps_unset=True) as old,
        NativeFunction(*after, options.limits, trials.signatures[1], keeps_unset=True) as new,
    ):
        trials.functions = old, new
        evidence = Evidence()
        found = _search(trials, evidence, options)
    if found is None:
        evidence.obstacle = evidence.obstacle or trials.pairing.narrowing or trials.unwatched
        verdict, detail = evidence.verdict()
        detail += f" ({_CAVEAT})"
        return Finding(name, verdict, detail, origin, is_exact=not evidence.inexact, is_costly=True)
    difference, inputs = found
    if trials.is_open and _rounds_in_software(ops):
        raise Unsupported(
            f"rounds narrow floats, which may explain that natively {difference.text}"
        )
    named = inputs.named(trials.pairing.parameters)
    text = f"{difference.text}{trials.circumstances(inputs)} ({_CAVEAT})"
    return Finding(name, "different", text, difference.origin or origin, named)


def _search(
    trials: _NativeTrials, evidence: Evidence, options: CheckOptions
) -> tuple[Difference, Inputs] | None:
    parameters = trials.pairing.parameters
    search = Search(parameters, trials.hints, options.seed, options.limits, styles_for(parameters))
    has_choice = options.inputs is None and (parameters or trials.depends_on_seed)
    wanted = min(options.trials, _MOST_TRIALS) if has_choice else 1
    deadline, refusals = monotonic() + seconds_of(options.limits), list[str]()
    while evidence.count < wanted and len(refusals) < wanted:
        if evidence.count >= _FEWEST_TRIALS and monotonic() > deadline:
            break
        tried = evidence.count + len(refusals)
        if options.progress:
            options.progress(f"natively: input {tried + 1}")
        inputs = (
            search.propose() if options.inputs is None else Inputs.read(options.inputs, parameters)
        )
        inputs = inputs._replace(overlaps=()) if options.no_alias else inputs
        if tried == 1 and trials.depends_on_seed:
            # There are too few inputs to leave it to chance that one finds the globals written.
            inputs = inputs._replace(seed=next(filter(starts_late, count(inputs.seed))))
        fills = FILLS if wanted == 1 else [FILLS[evidence.count % len(FILLS)]]
        try:
            outcome = trials.decide(inputs, fills)
        except DoesNotCount as failure:
            if isinstance(failure.fault, LimitReached):
                raise failure.fault from None
            refusals.append(str(failure))
            search.hear(False, None)
            continue
        if isinstance(outcome, Difference):
            return outcome, inputs
        search.hear(True, None)
        evidence.accept(set(), outcome.compared, outcome.made, outcome.error)
        trials.is_wary = False
    # Coverage is not tracked, and the few inputs that count may be those that skip all the work.
    if len(refusals) >= evidence.count:
        evidence.obstacle = f"too few inputs counted: {refusals[0]}"
    return None
