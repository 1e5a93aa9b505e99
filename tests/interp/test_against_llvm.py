"""The interpreter gives, bit for bit, what LLVM's code for the same program gives."""

import numpy as np
import pytest
from support.generators.numerics import NumericProgram
from support.llvm import run_with_llvm

from irtool.check.compare.agreement import disagreements
from irtool.driver.running import run
from irtool.interp.values.data import Data

STYLES = ("edges", "wide", "small", "plain")


@pytest.mark.parametrize("seed", range(6))
def test_random_programs(seed):
    program = NumericProgram(seed, steps=24)
    inputs = program.inputs(STYLES[seed % len(STYLES)])
    ours, theirs = run(program.text, inputs).results, run_with_llvm(program.text, inputs)
    for number, (result, array) in enumerate(zip(ours, theirs, strict=True)):
        wrong = disagreements(result.data, Data(array))
        assert not np.any(wrong), f"result {number}: {result}, not {array}\n{program.text}"
    assert sum(result.undefined is None for result in ours) > len(ours) / 2
