"""Random programs of pads, slices, concats and elementwise ops, under each pad pass."""

import re
from functools import partial
from itertools import count

import numpy as np
import pytest
from support import run_irtool
from support.generators.mixed_pads import Mixed
from support.generators.pads import Chain, StableHloChain
from support.random_programs import (
    assert_mlir_opt_accepts,
    check_programs,
    compared_otherwise,
    same_results,
)

from irtool.driver.running import run

each_pass = pytest.mark.parametrize("flag", ["--merge-pads", "--propagate-pads"])


def assert_same_bits(program, inputs, expected):
    results = run(program, [np.asarray(value) for value in inputs]).results
    for got, wanted in zip(results, expected, strict=True):
        assert (got.array.shape, got.array.tobytes()) == (wanted.shape, wanted.tobytes()), program


def matches_numpy_and_settles(program, flag):
    text = run_irtool(program.text, flag).stdout
    assert_same_bits(text, program.inputs, program.expected)
    assert run_irtool(text, flag).stdout == text
    return compared_otherwise(program, text)


@each_pass
def test_the_equivalence_check_passes(flag):
    check = partial(same_results, passes=flag.removeprefix("--"), trials=4)
    check_programs(partial(Mixed, has_fixed_sizes=True), check, count=150, changed=0.7, checked=1)


@each_pass
def test_results_match_numpy_settle_and_suit_mlir_opt(flag):
    check = partial(matches_numpy_and_settles, flag=flag)
    assert_mlir_opt_accepts(
        check_programs(Mixed, check, count=40, first=20_000, changed=0.8, checked=1)
    )


def test_chains_of_stablehlo_pads_match_numpy():
    check = partial(matches_numpy_and_settles, flag="--merge-pads")
    check_programs(StableHloChain, check, count=100, changed=0.7, checked=1)


def test_interior_padding_is_interpreted():
    text = """func.func @main(%t: tensor<3xf32>) -> tensor<6xf32> {
      %f = stablehlo.constant dense<9.0> : tensor<f32>
      %r = stablehlo.pad %t, %f, low = [-2], high = [1], interior = [2]
        : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
      return %r : tensor<6xf32>
    }"""
    assert_same_bits(text, [np.float32([1, 2, 3])], [np.float32([9, 2, 9, 9, 3, 9])])


@each_pass
def test_a_long_run_needs_no_recursion(irtool, flag):
    step = (
        "%p{0} = tensor.pad %v{0} low[1] high[0] {{ ^bb0(%i: index): tensor.yield %fill : f32 }}"
        " : tensor<?xf32> to tensor<?xf32>\n"
        "%v{1} = linalg.transpose ins(%p{0} : tensor<?xf32>) outs(%p{0} : tensor<?xf32>)"
        " permutation = [0]\n"
    )
    head = "func.func @f(%v0: tensor<?xf32>, %fill: f32) -> tensor<?xf32> {\n"
    steps = "".join(step.format(n, n + 1) for n in range(1100))
    merged = irtool(head + steps + "return %v1100 : tensor<?xf32>\n}", flag).stdout
    assert merged.count("tensor.pad") == 1
    assert "low[1100] high[0]" in merged


@each_pass
@pytest.mark.parametrize("generator", [Mixed, Chain])
def test_no_negative_amount_becomes_static(irtool, flag, generator):
    """LLVM 22 lowers such a pad wrongly, and LLVM 24 refuses it."""

    def hidden(seed):
        programs = map(generator, count(seed << 16))
        program = next(each for each in programs if NEGATIVE_PAD.search(each.text))
        program.text = amounts_as_constants(program.text)
        return program

    def check(program):
        after = irtool(program.text, flag).stdout
        assert not NEGATIVE_PAD.search(program.text + after), after
        return compared_otherwise(program, after)

    check_programs(hidden, check, count=35, changed=0.9, checked=1)


NEGATIVE_PAD = re.compile(r"(low|high)\[[^\]]*-\d")


def amounts_as_constants(text):
    """With each negative amount of a pad in an `arith.constant`."""
    lines = []
    for place, line in enumerate(text.splitlines()):
        if "tensor.pad" in line:
            for number in sorted(set(re.findall(r"(?<=[\[ ])-(\d+)(?=[,\]])", line))):
                name = f"%minus{number}_{place}"
                lines.append(f"{name} = arith.constant -{number} : index")
                line = re.sub(rf"(?<=[\[ ])-{number}(?=[,\]])", name, line)
        lines.append(line)
    return "\n".join(lines)


@pytest.mark.parametrize("shifts", [(1 << 62, 1 << 62), (2 - (1 << 63), 2 - (1 << 63)), (1, -2)])
def test_huge_amounts_that_cancel_do_not_overflow(irtool, shifts):
    pad = (
        "%v{1} = tensor.pad %v{0} low[%low{0}] high[%high{0}]"
        " {{ ^bb0(%i: index): tensor.yield %fill : f32 }} : tensor<?xf32> to tensor<?xf32>"
    )
    text = f"""func.func @main(%v0: tensor<?xf32>, %low0: index, %high0: index,
                               %low1: index, %high1: index) -> tensor<?xf32> {{
      %fill = arith.constant 9.0 : f32
      {pad.format(0, 1)}
      {pad.format(1, 2)}
      return %v2 : tensor<?xf32>
    }}"""
    merged = irtool(text, "--merge-pads").stdout
    assert merged.count("tensor.pad") == 1
    amounts = [amount for shift in shifts for amount in (shift, -shift)]
    expected = [2, 3, 4, 9, 9] if shifts == (1, -2) else [9] * 5
    assert_same_bits(merged, [np.float32([1, 2, 3, 4, 5]), *amounts], [np.float32(expected)])
