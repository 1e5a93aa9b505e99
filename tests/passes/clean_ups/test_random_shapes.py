"""`--canonicalize` keeps the meaning of random chains of ops on tensors and on memrefs."""

import pytest
from support.command import run_irtool
from support.equivalence import checked_passes
from support.programs import run_mlir_opt
from support.shaped_programs import MemRefs, Tensors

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
