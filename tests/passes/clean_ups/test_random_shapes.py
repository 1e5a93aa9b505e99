"""`--canonicalize` keeps the meaning of random chains of ops on tensors and on memrefs."""

import pytest
from support.command import run_irtool
from support.equivalence import checked_passes
from support.generators.shapes import MemRefs, Tensors
from support.programs import run_mlir_opt

PIPELINE = "builtin.module(canonicalize{test-convergence},cse)"
PROGRAMS = [(Tensors, 150), (MemRefs, 60)]


@pytest.mark.parametrize(("kind", "count"), PROGRAMS)
def test_meaning_is_kept(kind, count):
    for seed in range(count):
        checked_passes(kind(seed).text, PIPELINE, trials=2, seed=seed)


@pytest.mark.parametrize(("kind", "count"), PROGRAMS)
def test_mlir_opt_accepts_the_results(kind, count):
    text = "\n// -----\n".join(kind(seed).text for seed in range(count, count + 50))
    after = run_irtool(text, "--split-input-file", "--canonicalize").stdout
    assert len(run_mlir_opt(after, "--split-input-file").stdout.split("// -----")) == 50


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
