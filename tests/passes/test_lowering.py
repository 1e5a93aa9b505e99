"""Each lowering keeps the meaning of random programs."""

from functools import partial

import pytest
from support.command import run_irtool
from support.generators.loop_nests import Nest
from support.generators.scalars import Expressions, Program
from support.generators.tensor_updates import TensorProgram
from support.generators.vectors import Vectors
from support.generators.views import MemRefs
from support.random_programs import Outcome, assert_mlir_opt_accepts, check_programs

from irtool.check.compare.search import Search
from irtool.check.functions import functions_in
from irtool.driver.comparing import compare
from irtool.driver.running import as_module, entry_label
from irtool.interp.options import CheckOptions, Limits
from irtool.interp.parameters import Parameter
from irtool.syntax import print_op

BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"
TO_LLVM = f"{BUFFERIZE},convert-linalg-to-loops,lower-affine,convert-to-llvm"


def same_on_one_input(program, passes):
    """A whole check would spend long on covering the blocks of lowered loops."""
    module = as_module(program.text)
    before = print_op(module)
    function = functions_in(module)[label := entry_label(module, None)]
    parameters = [Parameter.of(type) for type in function.signature.inputs]
    inputs = Search(parameters, [], program.seed, Limits(), ("small",)).propose().named(parameters)
    after = run_irtool(before, f"--pass-pipeline=builtin.module({passes})").stdout
    report = compare(before, after, CheckOptions(inputs=inputs), entry=label)
    assert not report.different, f"{report}\n{after}"
    return Outcome(after, after.strip() != before.strip(), not report.not_checked)


@pytest.mark.parametrize(
    ("generator", "passes"),
    [
        (partial(Expressions, lanes=3), "convert-elementwise-to-linalg"),
        (TensorProgram, f"{BUFFERIZE},convert-linalg-to-loops"),
        (Nest, "lower-affine"),
        (MemRefs, "expand-strided-metadata"),
        (Program, "convert-scf-to-cf"),
        (Nest, "lower-affine,convert-scf-to-cf"),
        (Program, "convert-to-llvm"),
        (MemRefs, TO_LLVM),
        (Vectors, TO_LLVM),
    ],
)
def test_a_lowering_keeps_the_results(generator, passes):
    check = partial(same_on_one_input, passes=passes)
    assert_mlir_opt_accepts(check_programs(generator, check, count=4, changed=0.5, checked=0.5))
