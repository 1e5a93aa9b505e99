"""Random programs keep their results under each Quidditch pass, and under all in a row.

`IRTOOL_PROGRAMS=2000 pytest tests/passes/quidditch` runs that many for each test.
"""

import os

import pytest
from support.equivalence import checked_passes
from support.generators.snitch import BufferProgram, KernelProgram, PromotableProgram

from irtool.driver.running import as_module
from irtool.syntax import print_op

SEEDS = range(int(os.environ.get("IRTOOL_PROGRAMS", 8)))
BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"
FORM = "quidditch-form-microkernels"
OPERANDS, ALLOCS, PADS = (f"quidditch-promote-{x}-to-l1" for x in ("operands", "allocs", "pads"))
FORALL, PLACE = "quidditch-lower-forall-op", "quidditch-lower-l1-allocations"
KERNEL, TRANSFER = "memref.microkernel", "dma.start_transfer"
CORE, VIEW = "compute_core_index", "l1_memory_view"

CASES = {
    "form": (PromotableProgram, [FORM, BUFFERIZE], KERNEL),
    "operands": (PromotableProgram, [OPERANDS, BUFFERIZE], TRANSFER),
    "allocs": (PromotableProgram, [ALLOCS, BUFFERIZE], "l1_encoding"),
    "pads": (PromotableProgram, [PADS, BUFFERIZE], "start_zero_mem_transfer"),
    "bufferize": (KernelProgram, [BUFFERIZE, "canonicalize"], KERNEL),
    "canonicalize": (KernelProgram, ["canonicalize", "cse", OPERANDS, BUFFERIZE], TRANSFER),
    "forall": (BufferProgram, [f"{FORALL}{{compute-cores=3}}", "canonicalize"], CORE),
    "place": (BufferProgram, [PLACE], VIEW),
    "forall-and-place": (BufferProgram, [f"func.func({FORALL}, {PLACE})"], VIEW),
    "all": (PromotableProgram, [FORM, PADS, OPERANDS, ALLOCS, BUFFERIZE, FORALL, PLACE], VIEW),
}


@pytest.mark.parametrize("name", CASES)
def test_results_are_kept(name):
    program, passes, mark = CASES[name]
    fired = 0
    for seed in SEEDS:
        pipeline = f"builtin.module({', '.join(passes)})"
        text = print_op(checked_passes(program(seed).text(), pipeline, trials=2))
        assert "tensor.microkernel" not in text and "tensor_copy" not in text
        assert print_op(as_module(text)) == text
        fired += mark in text
    assert fired >= len(SEEDS) // 5
