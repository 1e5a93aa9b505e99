"""Tries one way of encoding after another, until one gives a proof or a difference."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from irtool.check.compare.attempts import Attempts
from irtool.check.functions import reachable
from irtool.check.prove.examples import Examples
from irtool.smt.functions import Version, any_call, encode_goal
from irtool.smt.logic.solver import Solver
from irtool.smt.logic.terms import TRUE, NoProof, OutOfBudget, Term, all_of, new_terms, subterms
from irtool.smt.proof import Proof, Strategy

_MOST_UNROLLED = 300_000
_MOST_SUSPICIONS = 2
_MANY_OPS = 2000
_NONLINEAR = ("bvmul", "bvsdiv", "bvudiv", "bvsrem", "bvurem")


def why_no_proof(attempts: Attempts) -> str | None:
    """None if it is proved. Raises `Found` if the interpreter confirms a counterexample."""
    budget = attempts.options.proof_budget
    is_long = len(attempts.trials.versions[0].function.walk()) > _MANY_OPS
    pending, reasons = [Strategy(bounds_points=is_long)], []
    for strategy in pending:
        proof = Proof(Solver(budget), strategy)
        with new_terms(min(budget // 40, _MOST_UNROLLED) if strategy.unrolls else budget):
            try:
                doubt = _prove(attempts, proof, pending)
            except NoProof as failure:
                reasons.append(str(OutOfBudget() if proof.was_cut_short else failure))
            except RecursionError:
                reasons.append("the formula is too large")
            else:
                if doubt or proof.bound is None:
                    return doubt
                return f"it holds up to {proof.bound} trips of each loop and reduction"
        if proof.has_loops and Strategy(unrolls=True) not in pending:
            pending.append(Strategy(unrolls=True))
    return reasons[0]


def _prove(attempts: Attempts, proof: Proof, pending: list[Strategy]) -> str | None:
    """Returns what stands in the way, even though the results agree.

    If the solver stalls, this adds to `pending` what may do better.
    """
    old, new = (
        Version(function, partial(program.lookup, function), reachable(function, program.lookup))
        for program, function in attempts.trials.versions
    )
    call = any_call(proof, old, new, no_alias=attempts.options.no_alias)
    budget = attempts.options.proof_budget
    try:
        goal = encode_goal(proof, old, new, call)
    except NoProof:
        solver = Solver(budget // 2)
        with suppress(NoProof):
            for suspicion in () if proof.was_cut_short else proof.suspicions[:_MOST_SUSPICIONS]:
                _replay(attempts, Examples(solver, proof, call, attempts.parameters), suspicion())
        raise
    examples = Examples(Solver(2 * budget), proof, call, attempts.parameters)
    assumed = list(proof.assumptions)
    failure = ~all_of(claim for claim in goal.claims if claim not in proof.assumptions)
    try:
        holds = proof.solver.is_impossible([*assumed, failure])
    except OutOfBudget:
        ops = {term.op for term in subterms([*assumed, failure])}
        if proof.strategy.numbers == "indices":
            has_conversions = "signed" in ops or any("int2bv" in op for op in ops)
            if has_conversions or not ops.isdisjoint(_NONLINEAR):
                pending.append(proof.strategy._replace(numbers="all"))
            if has_conversions:
                pending.append(proof.strategy._replace(numbers="none"))
        raise
    if not holds:
        _replay(attempts, examples, failure)
        raise NoProof("the solver suspects a difference that running does not show")
    if not proof.solver.is_impossible([*assumed, ~goal.leaks_no_more]):
        return "the new version may leak memory"
    if attempts.evidence.doubt:
        # Anything may stand for an original that is never defined.
        if inputs := examples.find(TRUE):
            attempts.replay(inputs)
        if attempts.evidence.doubt:
            return "no input was found on which the original is defined"
    return None


def _replay(attempts: Attempts, examples: Examples, failure: Term) -> None:
    """Arguments overlap only where the difference needs that."""
    for may_overlap in (False, True):
        if inputs := examples.find(failure, may_overlap=may_overlap):
            attempts.replay(inputs)
