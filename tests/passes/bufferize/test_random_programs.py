"""Random programs on tensors keep their results on buffers."""

import random

import pytest
from support.equivalence import checked_passes
from support.generators.tensor_updates import TensorProgram
from support.random_programs import check_programs, same_results

from irtool.syntax import print_op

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
    def check(program):
        outcome = same_results(program, PIPELINES[name], trials=1)
        assert "tensor." not in outcome.after
        return outcome

    first = 40 * list(PIPELINES).index(name)
    check_programs(TensorProgram, check, count=40, first=first, changed=1, checked=1)


def test_any_filter_of_dialects_keeps_results():
    def check(program):
        pick = random.Random(program.seed)
        dialects = pick.sample(["arith", "bufferization", "cf", "linalg", "scf", "tensor"], 3)
        options = f"{pick.choice([_ALL, _LOOPS])} dialect-filter={','.join(dialects)}"
        return same_results(program, f"one-shot-bufferize{{{options}}}", trials=1)

    check_programs(TensorProgram, check, count=60, changed=0.9, checked=1)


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
