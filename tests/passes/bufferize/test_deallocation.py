"""Each buffer is freed once, after its last use. The interpreter refuses any other order."""

import re

import numpy as np
import pytest
from support.generators.tensor_updates import TensorProgram
from support.random_programs import assert_mlir_opt_accepts, check_programs, compared_otherwise
from support.work import calls_to_run

import irtool
from irtool.driver.running import as_module, run
from irtool.interp.values.memory import Allocation
from irtool.passes.buffers.deallocation import BufferDeallocation
from irtool.syntax import print_op

_BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"
FREE = "buffer-deallocation-pipeline"
PLACE = "buffer-loop-hoisting,reuse-buffers"


class BufferProgram(TensorProgram):
    def __init__(self, seed):
        super().__init__(seed)
        module = as_module(re.sub(r"memref.global .*", r"\g<0> = dense<0>", self.text))
        irtool.run_passes(module, _BUFFERIZE)
        self.text = print_op(module)


@pytest.mark.parametrize(("passes", "first"), [(FREE, 0), (f"{PLACE},{FREE}", 1000)])
def test_results_are_kept_and_nothing_else(monkeypatch, passes, first):
    made, init = [], Allocation.__init__

    def recording(self, *args):
        init(self, *args)
        made.append(self)

    monkeypatch.setattr(Allocation, "__init__", recording)

    def check(program):
        module = as_module(program.text)
        wanted = run(module, entry="main", seed=program.seed).arrays()
        irtool.run_passes(module, passes)
        made.clear()
        found = run(module, entry="main", seed=program.seed).arrays()
        np.testing.assert_equal(found, wanted)
        after = print_op(module)
        head = next(line for line in after.splitlines() if "@main(" in line)
        left = sum(each.owner == "heap" and not each.dead for each in made)
        assert left == head.partition(") -> ")[2].count("memref<")
        return compared_otherwise(program, after)

    assert_mlir_opt_accepts(
        check_programs(BufferProgram, check, count=25, first=first, changed=0.9, checked=1)
    )


def test_time_is_linear():
    def chain(length):
        type = "memref<4xf32>"
        links = "".join(
            f"%m{n + 1} = memref.alloc() : {type}\n"
            f"memref.copy %m{n}, %m{n + 1} : {type} to {type}\n"
            for n in range(length)
        )
        return as_module(f"func.func @f(%m0: {type}) {{ {links} return }}")

    _, short, long = (calls_to_run(chain(n), BufferDeallocation()) for n in (2, 30, 300))
    assert long < 11 * short
