"""Asks z3. Work is counted in its `rlimit`, so an answer does not depend on the machine's load."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.smt.logic.integers import cancellations
from irtool.smt.logic.scripts import Script, precisions_for
from irtool.smt.logic.terms import FALSE, NoProof, OutOfBudget, Term, all_of, subterms

# z3's default tactics hold timers.
_SIMPLIFY = ("simplify", "propagate-values", "solve-eqs", "fpa2bv", "simplify")
_FINITE = ("propagate-values", "solve-eqs", "simplify", "ackermannize_bv", "bit-blast", "sat")
# These parts of nonlinear arithmetic do much work that they do not count.
_UNCOUNTED = {"arith.nl.nra": False, "arith.nl.optimize_bounds": False}
_COST_PER_TERM = 20
# Some of z3's algorithms count too little of their work. A timer ends those, and is so generous
# that no other query meets it: z3 takes about a million steps a second.
_SPARE_MILLISECONDS, _STEPS_PER_MILLISECOND = 30_000, 50


class Undecided(OutOfBudget):
    reason = "the solver cannot decide it"


class Solver:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        """What is left of it."""
        self._context: Any = None
        self._count = 0

    def is_impossible(self, claims: Sequence[Term], share: int = 1) -> bool:
        """Whether the claims cannot all hold. This may take one `share`-th of the budget."""
        if all_of(claims) is FALSE:
            return True
        terms = subterms(claims)
        precisions, claims = precisions_for(terms), [*claims, *cancellations(terms)]
        for precision in precisions[:-1]:
            if self._check(Script(claims, (), precision), 2 * share)[0] == "unsat":
                return True
        answer, solver = self._check(Script(claims, (), precisions[-1]), share)
        if answer == "unknown":
            raise Undecided if "incomplete" in solver.reason_unknown() else OutOfBudget
        return answer == "unsat"

    def example(
        self, claims: Sequence[Term], wanted: Sequence[Term], share: int = 1
    ) -> dict[Term, int] | None:
        """A value of each wanted term where the claims hold. That of a float is its bits."""
        answer, solver = self._check(Script(claims, wanted, "exact"), share)
        if answer != "sat":
            return None
        model = solver.model()
        values = {each.name(): model[each] for each in model.decls() if not each.arity()}
        return {term: _number(values.get(f"w{n}"), term) for n, term in enumerate(wanted)}

    def _check(self, script: Script, share: int) -> tuple[str, Any]:
        import z3

        text = str(script)
        self.budget -= _COST_PER_TERM * text.count("\n")
        if self.budget < share:
            raise OutOfBudget
        self._context = context = self._context or z3.Context()
        general = z3.With(z3.Tactic("smt", context), **_UNCOUNTED)
        solver = z3.Then(
            *_SIMPLIFY, *(_FINITE if script.is_finite else [general]), ctx=context
        ).solver()
        steps = min(self.budget // share, 2**32 - 1)
        solver.set(rlimit=steps, timeout=_SPARE_MILLISECONDS + steps // _STEPS_PER_MILLISECOND)
        try:
            solver.from_string(text)
            answer = str(solver.check())
        except z3.Z3Exception as error:
            raise NoProof(f"the solver failed: {error}") from None
        if answer == "unknown" and "interrupted" in solver.reason_unknown():
            raise KeyboardInterrupt
        if answer == "unknown" and "timeout" in solver.reason_unknown():
            self.budget = 0
            raise Undecided
        count = dict(list(solver.statistics())).get("rlimit count", self._count)
        self.budget -= int(count - self._count) % 2**32
        self._count = count
        return answer, solver


def _number(value: Any, term: Term) -> int:
    import z3

    if value is None or term.sort.kind == "opaque":
        return 0
    if term.sort.kind == "Bool":
        return int(z3.is_true(value))
    if term.sort.kind == "Int" and z3.is_bv(value):
        return int(value.as_signed_long())
    if term.sort.kind == "float":
        if value.isNaN():
            return (1 << sum(term.sort.detail) - 1) - 1
        value = z3.simplify(z3.fpToIEEEBV(value, value.ctx))
    return int(value.as_long())
