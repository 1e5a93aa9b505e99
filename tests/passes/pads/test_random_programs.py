"""Random programs of pads, slices, concats and elementwise ops, under each pad pass.

IRTOOL_PAD_PROGRAMS=10000 checks that many with `--check-equivalence`.
"""

import os
import random
import re

import numpy as np
import pytest
from support.generators.pads import Chain, Mixed, signed_pad

from irtool.driver.running import run

PROGRAMS = int(os.environ.get("IRTOOL_PAD_PROGRAMS", "150"))
BATCH = 50
each_pass = pytest.mark.parametrize("flag", ["--merge-pads", "--propagate-pads"])


def assert_same_bits(program, inputs, expected):
    results = run(program, [np.asarray(value) for value in inputs]).results
    for got, wanted in zip(results, expected, strict=True):
        assert (got.array.shape, got.array.tobytes()) == (wanted.shape, wanted.tobytes()), program


@each_pass
@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_the_equivalence_check_passes(irtool, flag, first):
    programs = (Mixed(seed, has_fixed_sizes=True).text for seed in range(first, first + BATCH))
    reports = [irtool(text, flag, "--check-equivalence", "--trials=4").stderr for text in programs]
    assert all(report.endswith(" 0 different, 0 not checked\n") for report in reports), reports
    assert sum(" 1 equal" in report for report in reports) > BATCH // 3


@each_pass
def test_results_match_numpy_settle_and_suit_mlir_opt(irtool, mlir_opt, flag):
    results = []
    for program in map(Mixed, range(20_000, 20_040)):
        results.append(text := irtool(program.text, flag).stdout)
        assert_same_bits(text, program.inputs, program.expected)
        assert irtool(text, flag).stdout == text
    mlir_opt("// -----\n".join(results), "--split-input-file")


def tensor_type(array):
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}f32>"


def test_chains_of_stablehlo_pads_match_numpy(irtool):
    for seed in range(100):
        pick = random.Random(seed)
        data = source = np.arange(1, 13, dtype=np.float32).reshape(3, 4)
        lines, fills = [], pick.choice([[0.0], [0.0, 0.0, -0.0]])
        for n in range(count := pick.randint(2, 6)):
            low = [pick.randint(-2, 3) for _ in range(2)]
            high = [max(pick.randint(-2, 3), -a - b) for a, b in zip(low, data.shape, strict=True)]
            before, data = data, signed_pad(data, low, high, fill := pick.choice(fills))
            lines += [
                f"%f{n} = stablehlo.constant dense<{fill}> : tensor<f32>",
                f"%v{n + 1} = stablehlo.pad %v{n}, %f{n}, low = {low}, high = {high},"
                f" interior = [0, 0] : ({tensor_type(before)}, tensor<f32>) -> {tensor_type(data)}",
            ]
        head = f"func.func @main(%v0: tensor<3x4xf32>) -> {tensor_type(data)} {{"
        text = "\n".join([head, *lines, f"return %v{count} : {tensor_type(data)}", "}"])
        merged = irtool(text, "--merge-pads").stdout
        assert_same_bits(merged, [source], [data])
        assert irtool(merged, "--merge-pads").stdout == merged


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
def test_no_negative_amount_becomes_static(irtool, flag):
    """LLVM 22 lowers such a pad wrongly, and LLVM 24 refuses it."""
    programs = [kind(seed).text for kind in (Mixed, Chain) for seed in range(PROGRAMS // 3)]
    hidden = [amounts_as_constants(text) for text in programs]
    assert sum(map(str.__ne__, programs, hidden)) > len(programs) // 4
    for text in hidden:
        assert not NEGATIVE_PAD.search(text)
        assert not NEGATIVE_PAD.search(irtool(text, flag).stdout), text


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
