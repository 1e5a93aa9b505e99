"""Lines up what two versions of a function give, though their signatures may differ.

# Changed signatures

A signature may change in two ways. A tensor may become a memref, and a result may be dropped if a
memref argument holds it at the end. The new version may overwrite a tensor argument that became a
memref. It may also overwrite a memref that `to_tensor` declared writable.

If an argument now takes fewer shapes than before, those shapes are tried, but the verdict is at
best "not checked".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from irtool.check.compare.agreement import disagreements
from irtool.check.compare.external_stubs import Call
from irtool.interp.faults import Unsupported
from irtool.interp.outcomes import Outcome
from irtool.interp.parameters import Parameter
from irtool.interp.values.data import Data
from irtool.interp.variables import Variable
from irtool.ir.core import Block
from irtool.ir.types import AnyMemRef, FunctionType, Type, element_of

_ROUGH_TOLERANCE = 1e-2


class Trace(NamedTuple):
    outcome: Outcome
    calls: list[Call]
    entered: set[Block]
    is_open: bool
    """Whether the run had a choice of results."""
    overshoot: float
    approximations: int = 0
    """Both as in `Nondeterminism`."""

    @property
    def callees(self) -> list[str]:
        return [call.function.sym_name for call in self.calls]


class Observable(NamedTuple):
    """Where a trace keeps a value: in which of its fields, and under what key."""

    field: str
    key: int | str
    argument: int = 0

    def of(self, trace: Trace) -> Data | None:
        if isinstance(self.key, int) and self.field == "calls":
            return trace.calls[self.key].arguments[self.argument]
        data: Data | None = getattr(trace.outcome, self.field)[self.key]
        return data


class Pair(NamedTuple):
    label: str
    element: Type
    before: Observable
    after: Observable


def _fit(before: Type, after: Type) -> bool:
    """Whether values of these types can be compared. A size that differs is a difference."""
    old, new = Parameter.of(before), Parameter.of(after)
    return (old.element, old.is_scalar) == (new.element, new.is_scalar)


class Pairing:
    """A tensor may have become a memref, and a result that is one of the arguments may be gone."""

    def __init__(self, old: FunctionType, new: FunctionType, watched: Sequence[Variable]) -> None:
        self._old, self._new = old, new
        self._watched = watched
        pairs = zip(old.inputs, new.inputs, strict=False)
        met = [Parameter.of(a).meet(Parameter.of(b)) for a, b in pairs]
        self.parameters = [parameter for parameter in met if parameter]
        lines_up = len(old.inputs) == len(new.inputs) == len(self.parameters)
        if not lines_up or self._line_up_results(None, None) is None:
            raise Unsupported(f"changed its type from {old} to {new}")
        self.narrowing: str | None = None
        """How the new version takes fewer inputs. Only those can be tried."""
        for number, (was, now) in enumerate(zip(old.inputs, new.inputs, strict=True)):
            if Parameter.of(was) != self.parameters[number]:
                self.narrowing = f"argument {number} was {was}, and now takes only {now}"

    def pairs(self, before: Trace, after: Trace) -> Iterator[Pair]:
        """All that must agree. The two traces must have called the same functions."""
        for number, (old, new) in enumerate(zip(before.calls, after.calls, strict=True)):
            for argument, type in enumerate(old.function.signature.inputs):
                label = f"argument {argument} of call {number} (to @{new.function.sym_name})"
                place = Observable("calls", number, argument)
                yield Pair(label, element_of(type), place, place)
        for number, place in enumerate(self._line_up_results(before, after) or ()):
            element = element_of(self._old.results[number])
            yield Pair(f"result {number}", element, Observable("results", number), place)
        for number in before.outcome.arguments:
            if number in after.outcome.arguments and number not in before.outcome.scratch:
                place, element = Observable("arguments", number), self.parameters[number].element
                yield Pair(f"the memory of argument {number}", element, place, place)
        for op in self._watched:
            place = Observable("globals", op.sym_name)
            yield Pair(f"the global @{op.sym_name}", element_of(op.type), place, place)

    def _line_up_results(
        self, before: Trace | None, after: Trace | None
    ) -> list[Observable] | None:
        """Where each old result is now. Of several ways, the one with the most equal elements."""
        old, new = self._old, self._new
        dropped = len(old.results) - len(new.results)

        def misfit(number: int, place: Observable) -> float:
            if not (dropped and before and after):
                return 0.0
            expected, found = before.outcome.results[number], place.of(after)
            if expected is None or found is None or expected.shape != found.shape:
                return 2.0
            exact, rough = (disagreements(expected, found, t) for t in (0, _ROUGH_TOLERANCE))
            return float(np.sum(rough) + np.sum(exact) / 100) / max(np.size(exact), 1)

        # The best way found so far, by how many new results it has used.
        ways: dict[int, tuple[float, list[Observable]]] = {0: (0.0, [])}
        for number, type in enumerate(old.results):
            moves = [
                (used, 1, Observable("results", used)) for used in ways if _is_at(type, new, used)
            ]
            arguments = (
                [Observable("arguments", n) for n in _memrefs_like(type, new)] if dropped else []
            )
            if arguments:
                nearest = min(arguments, key=partial(misfit, number))
                moves += [(used, 0, nearest) for used in ways if number - used < dropped]
            longer: dict[int, tuple[float, list[Observable]]] = {}
            for used, step, place in moves:
                cost = ways[used][0] + misfit(number, place)
                if used + step not in longer or cost < longer[used + step][0]:
                    longer[used + step] = (cost, [*ways[used][1], place])
            ways = longer
        return ways[len(new.results)][1] if len(new.results) in ways else None


def _is_at(type: Type, signature: FunctionType, result: int) -> bool:
    return result < len(signature.results) and _fit(type, signature.results[result])


def _memrefs_like(type: Type, signature: FunctionType) -> list[int]:
    return [
        number
        for number, argument in enumerate(signature.inputs)
        if isinstance(argument, AnyMemRef) and Parameter.of(type).meet(Parameter.of(argument))
    ]
