"""Measures work in Python calls, since seconds would make a test flaky."""

import cProfile
import pstats

from irtool.rewrite import Remarks


def calls_in(function, *args):
    """How many calls `function(*args)` makes, and its result."""
    profile = cProfile.Profile()
    result = profile.runcall(function, *args)
    return pstats.Stats(profile).total_calls, result


def calls_to_run(module, *passes):
    profile = cProfile.Profile()
    for step in passes:
        profile.runcall(step.run, module, Remarks())
    return pstats.Stats(profile).total_calls
