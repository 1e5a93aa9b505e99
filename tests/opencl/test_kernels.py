"""Triton's kernels, run on PoCL, against irtool-run and NumPy."""

import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, run_irtool
from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl, pocl_environment

CONVERT = "--convert-triton-to-llvm"
SHRINK = "--shrink-reduction-tiles"
CORNERS = (ROOT / "tests/opencl/corners.ttir").read_text()
SPARE = "tt.func public @spare(%n: i32) { tt.return }"
HELPER_IN_A_LOOP = (ROOT / "tests/opencl/helper_in_a_loop.ttir").read_text()


def kernel(name):
    return (ROOT / f"tests/passes/reduction_tiles/kernels/{name}.ttir.3.6.0.ttir").read_text()


def numbers(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def blank(*shape):
    return np.full(shape, 7, np.float32)


def cases():
    """By name: a kernel's text, its launches, the passes, and how close irtool-run must be."""
    adding = [
        Launch("vector_add", [*numbers(2, n), blank(n + 9), np.int32(n)], (-(-n // 1024),))
        for n in (1, 1024, 2500)
    ]
    softmax = [
        Launch("softmax", [numbers(3, n) * 9, blank(3, n), np.int32(n)], (3,))
        for n in (1, 100, 781, 1024)
    ]
    combine = [
        Launch("combine", [numbers(5, 4, 128), numbers(5, 4), blank(5, 128), blank(5)], (5,))
    ]
    statistics = [
        Launch("row_statistics", [numbers(4, n), blank(4), blank(4), *np.int32([n, 3])], (2, 2))
        for n in (1, 64, 300)
    ]
    count = np.arange(64, dtype=np.int32)
    flags, top = count % 3 == 0, np.int32(2**31 - 1)
    corners = [
        *(Launch("pointers", [count, -count, flags, np.bool_(each)]) for each in (0, 1)),
        *(Launch("control", [count, np.int32(case), top]) for case in (0, 2, 5)),
        Launch("sums", [count.astype(np.float64), count.astype(np.int8), np.float16(0.5)]),
        Launch("rounds", [count, np.int32(3)]),
        *(Launch("puns", [count, count / 3, flags, np.bool_(each)]) for each in (0, 1)),
    ]
    return {
        "vector_add": (kernel("vector_add"), adding, [CONVERT], 0),
        "softmax": (kernel("softmax"), softmax, [CONVERT], 1e-5),
        "combine": (kernel("combine_4of64"), combine, [CONVERT], 1e-4),
        "shrunk": (kernel("combine_4of64"), combine, [SHRINK, CONVERT], 1e-4),
        "helper": (HELPER_IN_A_LOOP, statistics, [f"{CONVERT}=num-warps=1"], 1e-5),
        "corners": (CORNERS, corners, [f"{CONVERT}=num-warps=1 threads-per-warp=8"], 0),
    }


CASES = cases()


@pytest.fixture(scope="module")
def runs():
    """For each case, the arguments of each launch and its arrays afterwards. PoCL starts slowly."""
    programs = [compiled(text, launches, *passes) for text, launches, passes, _ in CASES.values()]
    return {
        name: [(launch.arguments, arrays) for launch, arrays in zip(case[1], results, strict=True)]
        for (name, case), (_, results) in zip(CASES.items(), on_pocl(programs), strict=True)
    }


@pytest.mark.parametrize("name", CASES)
def test_results_are_those_of_irtool_run(runs, name):
    text, launches, _, tolerance = CASES[name]
    for launch, (_, arrays) in zip(launches, runs[name], strict=True):
        assert_as_interpreted(text, launch, arrays, tolerance)


def test_vector_add(runs):
    for (x, y, _, _), arrays in runs["vector_add"]:
        assert np.array_equal(arrays[2], [*(x + y), *blank(9)])


def test_softmax(runs):
    for (x, _, _), arrays in runs["softmax"]:
        powers = np.exp(x.astype(np.float64))
        assert np.allclose(arrays[1], powers / powers.sum(1, keepdims=True), rtol=1e-5, atol=0)


@pytest.mark.parametrize("name", ["combine", "shrunk"])
def test_combine(runs, name):
    text, _, passes, _ = CASES[name]
    assert ("<64x" in run_irtool(text, *passes[:-1]).stdout) == (name == "combine")
    [((parts, logs, _, _), arrays)] = runs[name]
    weights = np.exp(logs.astype(np.float64))
    total = weights.sum(1)
    mixed = np.einsum("rs,rsd->rd", weights, parts) / total[:, None]
    assert np.allclose(arrays[2], mixed, atol=1e-6)
    assert np.allclose(arrays[3], np.log(total), atol=1e-6)


def test_a_helper_in_a_loop(runs):
    for (x, *_), arrays in runs["helper"]:
        assert np.allclose(arrays[1], [*(x[:3] ** 2).sum(1), 7], rtol=1e-5)
        assert np.array_equal(arrays[2], [*(x[:3] ** 2).max(1), 7])


def test_the_list_decides_which_kernels_load():
    dialect = run_irtool(
        kernel("vector_add").replace("module {", "").rstrip()[:-1] + SPARE, CONVERT
    ).stdout
    head, _, tail = dialect.rpartition(", triton_gen.opencl_kernels")
    both, first = (
        run_irtool(text, "--emit=llvm", "--opencl-metadata=spir").stdout
        for text in (dialect, head + tail)
    )
    assert "define spir_kernel void @spare" in first
    x, y = numbers(2, 100)
    launch = ("vector_add", [x, y, blank(100), np.int32(100)], (1,), 128, 0)
    (all_names, _), (names, [arrays]) = on_pocl([(both, []), (first, [launch])], version=3)
    assert (all_names, names) == (["vector_add", "spare"], ["vector_add"])
    assert np.array_equal(arrays[2], x + y)


def test_the_example(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "examples/opencl_softmax.py"],
        env=pocl_environment(7, tmp_path),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert float(done.stdout.split()[-1]) < 1e-6
