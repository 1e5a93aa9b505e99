"""Runs a function of scalars on thousands of inputs at once, each in a lane of its own.

A lane that seems to differ is run again as an ordinary input, and that run decides.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.check.compare.agreement import disagreements, errors
from irtool.check.compare.attempts import Attempts
from irtool.interp.faults import Divergent, Fault, Undefined
from irtool.interp.machine import Machine
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.ir.core import Operation
from irtool.ir.traits import Elementwise

_SUSPECTS = 4
_MOST_GROUPS = 16
_FEWEST_LANES = 3
_PERTURBED_RUNS = 4


def fits_lanes(attempts: Attempts) -> bool:
    signatures = [version.function.signature for version in attempts.trials.versions]
    types = [type for each in attempts.trials.signatures for type in (*each.inputs, *each.results)]
    is_alike = signatures[0] is signatures[1] and bool(attempts.parameters)
    return is_alike and not attempts.divisors and all(Parameter.of(t).is_scalar for t in types)


class Lanes:
    """`columns` hold one input in each row."""

    def __init__(self, attempts: Attempts, columns: Sequence[Array]) -> None:
        self._attempts, self._columns = attempts, columns
        self._last: tuple[Operation, list[object]] | None = None
        self._singles: list[Array] = []
        self._is_complete = True

    def run(self, most_runs: int) -> bool:
        """Returns whether each row was seen to agree, or to be undefined in the original."""
        pending = [np.arange(len(self._columns[0]))]
        for turn in range(most_runs):
            if not pending:
                break
            self._attempts.require_steps()
            pending.sort(key=len)
            parts = self._run_together(pending.pop(), turn)
            pending += [rows for rows in parts if len(rows) >= _FEWEST_LANES]
            self._singles += [rows for rows in parts if len(rows) < _FEWEST_LANES]
        rest = np.concatenate([np.arange(0), *self._singles, *pending])
        for row in np.random.default_rng(self._attempts.options.seed).permutation(rest):
            self._run_alone(row)
        return self._is_complete

    def _run_alone(self, row: int) -> None:
        arrays = [column[row : row + 1].reshape(()) for column in self._columns]
        attempt = self._attempts.aim(Inputs(arrays))
        self._is_complete &= attempt.counted or isinstance(attempt.fault, Undefined)

    def _observe(self, m: Machine, op: Operation) -> None:
        self._last = op, m.all(op.operands)

    def _results(
        self, side: int, rows: Array, perturbation: int | None = None
    ) -> tuple[list[Data], bool]:
        inputs = Inputs([column[rows] for column in self._columns])
        trace = self._attempts.trials.trace(
            side, inputs, perturbation, observer=self._observe, in_lanes=True
        )
        results = [data.broadcast(rows.shape) for data in trace.outcome.results if data]
        return results, trace.is_open

    def _run_together(self, rows: Array, turn: int) -> list[Array]:
        """Returns the groups of rows that are still to run."""
        side = 0
        try:
            expected, is_open = self._results(0, rows)
            side = 1
            found, _ = self._results(1, rows)
        except Divergent:
            return self._by_branch(rows)
        except Undefined as fault:
            return self._without_undefined(rows, fault, side, turn)
        except Fault:
            self._singles.append(rows)
            return []
        pairs = list(zip(expected, found, strict=True))
        differs = _in_any(rows, [disagreements(*pair) for pair in pairs])
        sizes = np.max([np.zeros(len(rows)), *(errors(*pair) for pair in pairs)], axis=0)
        wrong = differs
        if differs.any():
            try:
                runs = [self._results(0, rows, n)[0] for n in range(_PERTURBED_RUNS * is_open)]
            except (Divergent, Fault):
                runs = []
            tolerance = self._attempts.options.tolerance
            wrong = _in_any(
                rows,
                [
                    disagreements(old, new, tolerance, [(old, run[n]) for run in runs])
                    for n, (old, new) in enumerate(pairs)
                ],
            )
        suspects = rows[wrong][np.argsort(-sizes[wrong], kind="stable")]
        for row in [*suspects[:_SUSPECTS], *suspects[_SUSPECTS:][-_SUSPECTS:]]:
            self._run_alone(row)
        self._is_complete &= len(suspects) <= 2 * _SUSPECTS
        made = [data[~wrong] for data in expected]
        self._attempts.evidence.accept_lanes(made, int(np.sum(~wrong)), sizes[differs & ~wrong])
        return []

    def _operands(self, rows: Array) -> list[Data]:
        """Those of the op that stopped the run, if they have a lane for each row."""
        operands = self._last[1] if self._last else []
        return [each for each in operands if isinstance(each, Data) and each.shape == rows.shape]

    def _by_branch(self, rows: Array) -> list[Array]:
        for data in self._operands(rows):
            kinds, kind_of = np.unique(data.array, return_inverse=True)
            if 1 < len(kinds) <= _MOST_GROUPS:
                return [rows[kind_of == kind] for kind in range(len(kinds))]
        self._singles.append(rows)
        return []

    def _without_undefined(self, rows: Array, fault: Fault, side: int, turn: int) -> list[Array]:
        """The usual cause is poison or zero as the last operand: a divisor or an assertion."""
        op, operands = self._last or (None, [])
        last = operands[-1] if operands else None
        if op is fault.op and isinstance(last, Data) and last.shape == rows.shape:
            bad = last.mask if np.any(last.mask) else last.array == 0
            if bad.any() and not bad.all():
                return [rows[bad], rows[~bad]]
            if bad.all() and (len(operands) == 1 or isinstance(op, Elementwise)):
                self._run_alone(rows[0])
                self._is_complete &= not side
                return []
        column = self._columns[turn % len(self._columns)][rows]
        return np.array_split(rows[np.argsort(column, kind="stable")], 2)


def _in_any(rows: Array, marks: Sequence[Array]) -> Array:
    return np.any([np.zeros(rows.shape, bool), *marks], axis=0)
