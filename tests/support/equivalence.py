"""Asserts, by running both in this process, that two versions of a program do the same."""

from irtool.driver.comparing import compare
from irtool.driver.hooks.equivalence import EquivalenceCheck
from irtool.driver.hooks.measuring import Timing
from irtool.driver.hooks.verifying import VerifyEach
from irtool.driver.running import as_module
from irtool.interp.options import CheckOptions
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.rewrite.manager import PassManager
from irtool.rewrite.pipeline_text import parse_pipeline
from irtool.syntax import print_op

TRIALS = 8
"""Enough for one input of each main style; a property test has many programs instead."""


def assert_equivalent(before, after, *, trials=TRIALS, seed=0):
    """`before` and `after` are modules or their texts. Returns the report."""
    report = compare(before, after, CheckOptions(trials=trials, seed=seed))
    _require_equal(report, before, after)
    return report


def checked_passes(text, pipeline, *, trials=TRIALS, seed=0):
    """The module after `pipeline`, as in "builtin.module(cse)"; no pass may change its meaning."""
    module = as_module(text)
    _require_equal(passes_and_report(module, pipeline, trials, seed), text, module)
    return module


def passes_and_report(module, pipeline, trials=TRIALS, seed=0):
    """Runs passes in place, and fails on a difference. The caller sees to what was not checked."""
    steps = parse_pipeline(Source("<pipeline>", pipeline))
    report = check_passes(module, steps, CheckOptions(trials=trials, seed=seed))
    inputs = "".join(f"{finding.inputs}\n" for finding in report.different)
    assert not report.different, f"{pipeline}\n{report}\n{inputs}\nafter:\n{print_op(module)}"
    return report


def check_passes(module, pipeline, options):
    """Run passes on `module` in place; a finding for each function that each of them changed."""
    check = EquivalenceCheck(options)
    with room_for_ir():
        PassManager(hooks=[check, VerifyEach(Timing())]).run(pipeline, module)
    return check.report


def _require_equal(report, before, after):
    if report.different or report.not_checked:
        old, new = (each if isinstance(each, str) else print_op(each) for each in (before, after))
        inputs = "".join(f"{finding.inputs}\n" for finding in report.different)
        raise AssertionError(f"{report}\n{inputs}\nbefore:\n{old}\nafter:\n{new}")
