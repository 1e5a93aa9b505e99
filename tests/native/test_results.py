"""Native runs give what the interpreter, LLVM's own tools and PyTorch give."""

from importlib.util import find_spec

import numpy as np
import pytest
from support.generators.loop_nests import Nest
from support.generators.numerics import NumericProgram
from support.generators.scalars import Program
from support.generators.tensor_updates import TensorProgram
from support.generators.vectors import PrintedVectors, Vectors
from support.generators.views import MemRefs
from support.llvm import LOWERING, run_with_llvm
from support.models import MODEL_FOLDER, model_text
from support.programs import require, run_mlir_opt
from support.random_programs import Outcome, check_programs

from irtool.check.compare.search import Search
from irtool.check.functions import functions_in
from irtool.driver.running import as_module, entry_label, run
from irtool.interp.faults import Undefined
from irtool.interp.options import Limits
from irtool.interp.parameters import Parameter

require(find_spec("llvmlite"), "llvmlite")


def agrees_with_the_interpreter(program, *, and_llvm=False):
    module = as_module(program.text)
    function = functions_in(module)[entry_label(module, None)]
    parameters = [Parameter.of(type) for type in function.signature.inputs]
    inputs = Search(parameters, [], program.seed, Limits(), ("small",)).propose().named(parameters)
    try:
        expected = run(module, inputs)
    except Undefined:
        return Outcome("", True, False)
    found = run(module, inputs, native=True)
    assert found.printed == expected.printed or "undef" in expected.printed
    if arrays := expected.arrays():
        mismatch = found.mismatch(arrays, 1e-4)
        assert mismatch is None or "nothing was compared" in mismatch
    if and_llvm:
        given = [inputs[f"in{n}"] for n in range(len(parameters))]
        for theirs, ours, plain in zip(
            run_with_llvm(program.text, given), found.results, expected.results, strict=True
        ):
            defined = ~plain.data.mask
            np.testing.assert_allclose(ours.array[defined], theirs[defined], rtol=1e-4, atol=1e-5)
    return Outcome("", True, True)


@pytest.mark.parametrize(
    "generator", [Program, MemRefs, Nest, Vectors, PrintedVectors, TensorProgram]
)
def test_random_programs_agree_with_the_interpreter(generator):
    check_programs(generator, agrees_with_the_interpreter, count=2, changed=1, checked=0.5)


def test_random_tensor_programs_agree_with_mlir_runner_too():
    def check(program):
        return agrees_with_the_interpreter(program, and_llvm=True)

    check_programs(NumericProgram, check, count=2, changed=1, checked=0.5)


def test_a_model_matches_pytorch():
    arrays = dict(np.load(MODEL_FOLDER / "dynamic_pad_raw.npz"))
    assert run(model_text("dynamic_pad_raw"), arrays, native=True).mismatch(arrays, 1e-4) is None


@pytest.mark.parametrize("passes", [LOWERING, [*LOWERING[:7], "--finalize-memref-to-llvm"]])
def test_what_mlir_opt_has_lowered_runs(passes):
    text = """func.func @main(%x: f32, %i: index) -> f32 {
      %0 = tensor.splat %x : tensor<2x2xf32>
      %zero = arith.constant 0.0 : f32
      %1 = tensor.pad %0 low[1, 1] high[0, 0] {
      ^bb0(%a: index, %b: index):
        tensor.yield %zero : f32
      } : tensor<2x2xf32> to tensor<3x3xf32>
      %2 = math.sqrt %1 : tensor<3x3xf32>
      %3 = tensor.extract %2[%i, %i] : tensor<3x3xf32>
      return %3 : f32
    }"""
    lowered = run_mlir_opt(text, *passes).stdout
    assert run(lowered, [9.0, 2], native=True).results[0].array == 3


def test_a_function_may_have_the_name_of_an_outlined_loop_nest():
    copies = "memref.copy %a, %b : memref<f32> to memref<f32>\n" * 9
    text = f"""func.func private @nest.0() {{ return }}
      func.func @main(%a: memref<f32>) -> f32 {{
        %b = memref.alloc() : memref<f32>
        {copies}
        call @nest.0() : () -> ()
        %r = memref.load %b[] : memref<f32>
        return %r : f32
      }}"""
    assert run(text, [np.array(3, np.float32)], native=True).results[0].array == 3
