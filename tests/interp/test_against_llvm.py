"""The interpreter gives, bit for bit, what LLVM's code for the same program gives."""

from functools import partial

import numpy as np
from support.generators.numerics import NumericProgram
from support.llvm import run_with_llvm
from support.random_programs import Outcome, check_programs

from irtool.check.compare.agreement import disagreements
from irtool.driver.running import run
from irtool.interp.values.data import Data

STYLES = ("edges", "wide", "small", "plain")


def check(program):
    inputs = program.inputs(STYLES[program.seed % len(STYLES)])
    ours, theirs = run(program.text, inputs).results, run_with_llvm(program.text, inputs)
    for number, (result, array) in enumerate(zip(ours, theirs, strict=True)):
        wrong = disagreements(result.data, Data(array))
        assert not np.any(wrong), f"result {number}: {result}, not {array}"
    is_defined = sum(result.undefined is None for result in ours) > len(ours) / 2
    return Outcome(program.text, is_changed=True, is_checked=is_defined)


def test_random_programs():
    check_programs(partial(NumericProgram, steps=24), check, count=6, changed=1, checked=1)
