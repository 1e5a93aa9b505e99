"""Runs a property test: from each seed a program, and on each program a check.

`IRTOOL_PROGRAMS=10000 pytest ...` sets how many programs each such test takes.
"""

import os
from copy import copy
from traceback import extract_tb
from typing import NamedTuple

from irtool.check.coverage.code import OMITTED
from irtool.check.reduce.search import Candidate, Reducer
from irtool.driver.running import as_module
from irtool.ir.diagnostics import IRError
from irtool.syntax import print_op
from support.equivalence import TRIALS, passes_and_report
from support.programs import run_mlir_opt

_MOST_TESTS = 100


class Outcome(NamedTuple):
    """What a check saw of a program in which it found no fault."""

    after: str
    """The text that the passes gave."""
    is_changed: bool
    is_checked: bool
    """Whether all that changed was compared with what it should be."""


def check_programs(generator, check, *, count, changed, checked, first=0):
    """Gives `check(generator(seed))` for each seed. A check raises, or returns an `Outcome`.

    `changed` is the least share of the programs that the passes must change, and `checked` the
    least share of those that must be checked. Set both a little under what `pytest -rP` shows.
    """
    assert changed > 0 and checked > 0, "a test without floors can pass by doing nothing"
    seeds = range(first, first + int(os.environ.get("IRTOOL_PROGRAMS", count)))
    outcomes = [check_program(generator(seed), check) for seed in seeds]
    counted = [outcome.is_checked for outcome in outcomes if outcome.is_changed]
    shares = f"of {len(seeds)} programs {len(counted)} changed, of those {sum(counted)} checked"
    print(shares)
    assert len(counted) >= changed * len(seeds), f"too few changed: {shares}"
    assert sum(counted) >= checked * len(counted), f"too few checked: {shares}"
    return outcomes


def check_program(program, check):
    """The one place where a failing program is reported, whether a check failed or irtool did."""
    text = program.text
    try:
        return check(program)
    except Exception as error:
        name = f"{type(program).__name__}({program.seed})"
        shown = f"reduced:\n{_reduced(program, check, error)}\nthe program:\n{text}"
        raise AssertionError(f"{name} fails: {error}\n{shown}") from error


def _reduced(program, check, error):
    """The smallest text found on which `check` raises the same kind of error at the same place."""

    def fails_alike(text):
        smaller = copy(program)
        smaller.text = text
        try:
            check(smaller)
        except Exception as other:
            return _kind_and_place(other) == _kind_and_place(error)
        return False

    try:
        start = Candidate.of(program.text)
    except IRError:
        return "nothing, as irtool refuses the program"
    reducer = Reducer(start, lambda texts: [*map(fails_alike, texts)], max_tests=_MOST_TESTS)
    return reducer.run().text


def _kind_and_place(error):
    last = extract_tb(error.__traceback__)[-1]
    return type(error), last.filename, last.lineno


def same_results(program, passes, trials=TRIALS):
    """The usual check: no pass of `passes`, as in "cse,inline", changes what the program does."""
    module = as_module(program.text)
    before = print_op(module)
    report = passes_and_report(module, f"builtin.module({passes})", trials, program.seed)
    after = print_op(module)
    # A generator writes code that cannot be reached, and not all of it provably so.
    has_run = all(each.detail.startswith(OMITTED) for each in report.not_checked)
    return Outcome(after, after != before, bool(report.findings) and has_run)


def compared_otherwise(program, after):
    """The outcome of a check that has itself compared `after` with what it should be."""
    return Outcome(after, after.strip() != print_op(as_module(program.text)).strip(), True)


def assert_mlir_opt_accepts(outcomes):
    """All in one run, as it is slow to start."""
    text = "\n// -----\n".join(outcome.after for outcome in outcomes)
    assert run_mlir_opt(text, "--split-input-file").stdout.count("// -----") == len(outcomes) - 1
