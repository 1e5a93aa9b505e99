"""Random programs keep their results under each Quidditch pass, and under all in a row."""

import pytest
from support.generators.snitch import BufferProgram, KernelProgram, PromotableProgram
from support.random_programs import check_programs, same_results

from irtool.driver.running import as_module
from irtool.syntax import print_op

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
    generator, passes, mark = CASES[name]

    def check(program):
        outcome = same_results(program, ",".join(passes), trials=2)
        text = outcome.after
        assert "tensor.microkernel" not in text and "tensor_copy" not in text
        assert print_op(as_module(text)) == text
        # Bufferization changes every program, so only the mark of the pass under test counts.
        return outcome._replace(is_changed=mark in text)

    check_programs(generator, check, count=8, changed=0.75, checked=1)
