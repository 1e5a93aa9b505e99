"""Kernels as Triton 3.6 compiles them, and the combine kernel in linalg, against NumPy."""

import re
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, run_command

from irtool.cli.run_command import command
from irtool.driver.comparing import compare

KERNELS = Path(__file__).with_name("kernels")
STAGES = ["ttir.3.6.0.ttir", "final.3.6.0.ttgir"]
SHRINK = "--shrink-reduction-tiles"
ROWS, HEAD = 8, 128
EQUAL = "check-equivalence: 1 equal, 0 different, 0 not checked; 0 proved\n"


def partial_results(splits):
    """Outputs and log-sum-exps. The first rows are all -inf, all NaN, and partly infinite."""
    random = np.random.default_rng(splits)
    out = random.standard_normal((ROWS, splits, HEAD), np.float32)
    lse = random.standard_normal((ROWS, splits), np.float32)
    lse[0], lse[1], lse[2, 0], lse[3, 0], out[4] = -np.inf, np.nan, np.inf, -np.inf, -0.0
    return out, lse


def combined(out, lse):
    with np.errstate(all="ignore"):
        top = np.fmax.reduce(lse, 1, initial=-np.inf)
        weights = np.exp(lse - top[:, None])
        total = weights.sum(1)
        return (weights[..., None] * out).sum(1) / total[:, None], top + np.log(total)


def save(path, arrays):
    np.savez(path, **{f"in{number}": array for number, array in enumerate(arrays)})
    return path


def run(text, inputs, *flags):
    outputs = inputs.with_name("outputs.npz")
    result = run_command(command, text, "-", "--inputs", inputs, "--outputs", outputs, *flags)
    assert result.status == 0, result.stderr
    return dict(np.load(outputs))


def assert_close(got, wanted):
    np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize(("kernel", "splits"), [("4of64", 4), ("Nof64", 3)])
def test_a_triton_combine_shrinks(irtool, tmp_path, kernel, splits, stage):
    text = (KERNELS / f"combine_{kernel}.{stage}").read_text()
    flag, counts = (f"{SHRINK}=max-extent=4", [splits]) if kernel == "Nof64" else (SHRINK, [])
    parts = partial_results(splits)
    blanks = [np.zeros(shape, np.float32) for shape in ((ROWS, HEAD), ROWS)]
    inputs = save(tmp_path / "inputs.npz", [*parts, *blanks, *counts])
    for flags in (["--trials=12"], ["--inputs", inputs, "--grid", ROWS]):
        _, shrunk, log = irtool(text, flag, "--check-equivalence", *flags)
        assert log == EQUAL
    assert not re.search("[<x]64x", shrunk) and "<4x128xf32" in shrunk
    layouts = re.compile(r"#ttg.blocked<.*?>")
    assert set(layouts.findall(shrunk)) == set(layouts.findall(text))
    memory = run(shrunk, inputs, "--grid", ROWS)
    for name, wanted in zip(("arg2", "arg3"), combined(*parts), strict=True):
        assert_close(memory[name], wanted)


@pytest.mark.parametrize("stage", STAGES)
def test_a_run_time_extent_needs_a_bound(irtool, stage):
    text = (KERNELS / f"combine_Nof64.{stage}").read_text()
    _, output, log = irtool(text, SHRINK, "--remarks")
    assert output == irtool(text).stdout and "nothing bounds the run-time extent" in log
    bound = """
    %c8 = arith.constant 8 : i32
    %is_few = arith.cmpi sle, %splits, %c8 : i32
    llvm.intr.assume %is_few : i1
    %row ="""
    flags = [SHRINK, "--check-equivalence", "--trials=6"]
    _, shrunk, log = irtool(text.replace("%row =", bound), *flags)
    assert log == EQUAL and not re.search("[<x]64x", shrunk) and "<8x128xf32" in shrunk


@pytest.mark.parametrize(("right", "wrong"), [("slt", "sle"), ("0xFF800000", "0xFF7FFFFF")])
def test_the_comparison_sees_a_slip_in_the_padding(right, wrong):
    text = (KERNELS / f"combine_Nof64.{STAGES[0]}").read_text()
    assert compare(text, text.replace(right, wrong)).different


def test_inputs_beyond_the_promise_do_not_count(irtool, tmp_path):
    text = (KERNELS / f"combine_Nof64.{STAGES[0]}").read_text()
    inputs = save(tmp_path / "inputs.npz", [*partial_results(5), np.zeros(HEAD), np.zeros(1), 5])
    flags = [f"{SHRINK}=max-extent=4", "--check-equivalence", "--inputs", inputs, "--grid=1"]
    status, _, log = irtool(text, *flags, check=False)
    assert status == 3
    assert "promised at most 4" in log and "0 equal, 0 different, 1 not checked" in log


def test_the_linalg_combine_shrinks(irtool, tmp_path):
    text = (ROOT / "examples" / "combine.mlir").read_text()
    out, lse = partial_results(4)
    inputs = save(tmp_path / "inputs.npz", [lse, out])
    for flags in (["--trials=8"], ["--inputs", inputs]):
        _, shrunk, log = irtool(text, SHRINK, "--check-equivalence", *flags)
        assert log == EQUAL
    assert not re.search("[<x]64x", shrunk)
    results = run(shrunk, inputs)
    assert results["out0"][0] == -np.inf and not results["out1"][0].any()
    for name, wanted in zip(("out1", "out0"), combined(out, lse), strict=True):
        assert_close(results[name][3:], wanted[3:])


def test_softmax_shrinks_to_the_promised_extent(irtool):
    text = (KERNELS / "softmax.ttir.3.6.0.ttir").read_text()
    _, shrunk, log = irtool(text, f"{SHRINK}=max-extent=100", "--check-equivalence", "--trials=12")
    assert log == EQUAL and set(re.findall(r"tensor<(\d+)x", shrunk)) == {"128"}


def test_each_program_of_a_grid_runs_and_stays_in_bounds(tmp_path):
    text = (KERNELS / "vector_add.ttir.3.6.0.ttir").read_text()
    x = np.arange(1500, dtype=np.float32)
    inputs = save(tmp_path / "inputs.npz", [x, x, np.zeros_like(x), len(x)])
    assert_close(run(text, inputs, "--grid=16")["arg2"], 2 * x)
    save(inputs, [x, x, x[:-1], len(x)])
    status, _, log = run_command(command, text, "-", "--inputs", inputs, "--grid=16")
    assert status == 1 and "'tt.store' op is out of bounds: element 1499 of argument 2" in log
