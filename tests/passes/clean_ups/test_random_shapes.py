"""`--canonicalize` keeps the meaning of random chains of ops on tensors and on memrefs."""

from functools import partial

import pytest
from support.command import run_irtool
from support.generators.shapes import Tensors
from support.generators.views import MemRefs
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results


@pytest.mark.parametrize(("generator", "count"), [(Tensors, 150), (MemRefs, 60)])
def test_meaning_is_kept_and_mlir_opt_accepts_the_results(generator, count):
    check = partial(same_results, passes="canonicalize{test-convergence},cse", trials=2)
    assert_mlir_opt_accepts(check_programs(generator, check, count=count, changed=0.95, checked=1))


def test_a_chain_of_unread_buffers_goes_in_one_sweep():
    lines = ["func.func @f() {", "%m0 = memref.alloc() : memref<f32>"]
    for link in range(1, 30):
        lines += [
            f"%m{link} = memref.alloc() : memref<f32>",
            f"%x{link} = memref.load %m{link - 1}[] : memref<f32>",
            f"memref.store %x{link}, %m{link}[] : memref<f32>",
            f"memref.dealloc %m{link - 1} : memref<f32>",
        ]
    text = "\n".join([*lines, "return }"])
    assert "memref" not in run_irtool(text, "--canonicalize=max-iterations=2").stdout
