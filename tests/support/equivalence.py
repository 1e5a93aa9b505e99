"""Asserts, by running both in this process, that two versions of a program do the same."""

from irtool.api.equivalence import check_passes, compare
from irtool.api.running import as_module
from irtool.interp.options import CheckOptions
from irtool.syntax import print_op

TRIALS = 8
"""Enough for one input of each main style; a property test has many programs instead."""


def assert_equivalent(before, after, *, trials=TRIALS, seed=0, allow_unchecked=False):
    """`before` and `after` are modules or their texts. Returns the report."""
    report = compare(before, after, CheckOptions(trials=trials, seed=seed))
    _require_equal(report, before, after, allow_unchecked)
    return report


def checked_passes(text, pipeline, *, trials=TRIALS, seed=0, allow_unchecked=False):
    """The module after `pipeline`, as in "builtin.module(cse)"; no pass may change its meaning."""
    module = as_module(text)
    report = check_passes(module, pipeline, CheckOptions(trials=trials, seed=seed))
    _require_equal(report, text, module, allow_unchecked)
    return module


def _require_equal(report, before, after, allow_unchecked):
    if report.different or (report.not_checked and not allow_unchecked):
        old, new = (each if isinstance(each, str) else print_op(each) for each in (before, after))
        inputs = "".join(f"{finding.inputs}\n" for finding in report.different)
        raise AssertionError(f"{report}\n{inputs}\nbefore:\n{old}\nafter:\n{new}")
