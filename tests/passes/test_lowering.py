"""Each lowering keeps the meaning of random programs."""

from functools import partial

import pytest
from support.generators.loop_nests import Nest
from support.generators.numerics import NumericProgram
from support.generators.scalars import Expressions, Program
from support.generators.tensor_updates import TensorProgram
from support.generators.vectors import Vectors
from support.generators.views import MemRefs
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results

BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"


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
        (MemRefs, "convert-to-llvm"),
        (Vectors, "convert-to-llvm"),
    ],
)
def test_a_lowering_keeps_the_results(generator, passes):
    check = partial(same_results, passes=passes, trials=3)
    assert_mlir_opt_accepts(check_programs(generator, check, count=4, changed=0.5, checked=0.5))
