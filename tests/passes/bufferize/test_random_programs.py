"""Random programs on tensors keep their results on buffers.

`IRTOOL_PROGRAMS=10000 pytest tests/passes/bufferize/test_random_programs.py` runs more of them.
"""

import os
import random

import pytest
from support.equivalence import checked_passes
from support.generators.tensor_updates import tensor_program

from irtool.syntax import print_op

COUNT = int(os.environ.get("IRTOOL_PROGRAMS", 240))
_LOOPS = "allow-return-allocs-from-loops"
_ALL = f"bufferize-function-boundaries {_LOOPS}"
_IDENTITY = "function-boundary-type-conversion=identity-layout-map"
_NOT_LINALG = "dialect-filter=arith,bufferization,cf,scf,tensor"
PIPELINES = {
    "plain": f"one-shot-bufferize{{{_ALL}}}",
    "in-place": f"build-in-place,one-shot-bufferize{{{_ALL}}}",
    "identity": f"one-shot-bufferize{{{_ALL} {_IDENTITY}}},drop-equivalent-buffer-results",
    "tensor-signatures": f"one-shot-bufferize{{{_LOOPS}}}",
    "copy-before-write": f"one-shot-bufferize{{{_ALL} copy-before-write}}",
    "in-two-steps": f"one-shot-bufferize{{{_ALL} {_NOT_LINALG}}},one-shot-bufferize{{{_ALL}}}",
}


@pytest.mark.parametrize("name", PIPELINES)
def test_results_are_kept(name):
    for seed in range(list(PIPELINES).index(name), COUNT, len(PIPELINES)):
        pipeline = f"builtin.module({PIPELINES[name]})"
        text = print_op(checked_passes(tensor_program(seed), pipeline, trials=1))
        assert "tensor." not in text


def test_any_filter_of_dialects_keeps_results():
    for seed in range(COUNT // 4):
        pick = random.Random(seed)
        dialects = pick.sample(["arith", "bufferization", "cf", "linalg", "scf", "tensor"], 3)
        options = f"{pick.choice([_ALL, _LOOPS])} dialect-filter={','.join(dialects)}"
        pipeline = f"builtin.module(one-shot-bufferize{{{options}}})"
        checked_passes(tensor_program(seed), pipeline, trials=1)


@pytest.mark.parametrize("dialects", ["tensor,bufferization", "scf", "scf,tensor"])
def test_a_forall_and_its_updates_go_together(dialects):
    text = """func.func @f(%in: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
      %r = scf.forall (%i) in (8) shared_outs(%o = %out) -> tensor<8xf32> {
        %s = tensor.extract_slice %in[%i] [1] [1] : tensor<8xf32> to tensor<1xf32>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
        }
      }
      return %r : tensor<8xf32>
    }"""
    pipeline = f"builtin.module(one-shot-bufferize{{dialect-filter={dialects}}})"
    assert ("shared_outs" in print_op(checked_passes(text, pipeline))) == (dialects != "scf,tensor")
