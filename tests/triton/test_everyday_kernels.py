"""What Triton makes of kernels/source.py gives NumPy's results: run, cleaned up, and on PoCL."""

from functools import cache

import ml_dtypes
import numpy as np
import pytest
from support import ROOT, run_irtool
from support.opencl import Launch, compiled, interpreted, on_pocl

FILES = {path.name.split(".")[0]: path for path in (ROOT / "tests/triton/kernels").glob("*.ttir")}
CLEAN_UPS = ["--inline", "--canonicalize", "--cse", "--loop-invariant-code-motion"]
CASES = {}
"""By name, a function that gives the arguments, the grid, and what some arguments must end as."""


def case(function):
    CASES[function.__name__] = function
    return function


def floats(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def integers(end, *shape, dtype=np.int32):
    return np.random.default_rng(shape).integers(end, size=shape).astype(dtype)


def zeros(*shape, dtype=np.float32):
    return np.zeros(shape, dtype)


@case
def flash():
    q, k, v = floats(3, 50, 16).astype(np.float16)
    scores = np.tril(np.exp(q.astype(float) @ k.T.astype(float) / 4))
    wanted = scores / scores.sum(1, keepdims=True) @ v
    return [q, k, v, zeros(50, 16), np.int32(50), np.float32(0.25)], 2, {3: wanted}


@case
def histogram():
    x = integers(16, 512)
    return [x, zeros(16, dtype=np.int32), np.int32(512)], 2, {1: np.bincount(x)}


@case
def sort():
    return [x := floats(4, 64), zeros(4, 64)], 1, {1: -np.sort(-x)}


@case
def topk():
    return [x := floats(64), zeros(8)], 1, {1: -np.sort(-x)[:8]}


@case
def cross_entropy():
    x, targets = floats(4, 200), np.int64([3, -100, 199, 0])
    losses = [np.log(np.exp(x[row]).sum()) - x[row, targets[row]] for row in (0, 2, 3)]
    return [x, targets, zeros(1), np.int32(200)], 4, {2: [sum(losses)]}


@case
def embedding_backward():
    rows, gradients, wanted = integers(5, 21), floats(21, 32), zeros(5, 32)
    np.add.at(wanted, rows, gradients)
    return [rows, gradients, zeros(5, 32), np.int32(21)], 3, {2: wanted}


@case
def int8_matmul():
    a, b = integers(256, 2, 32, 32, dtype=np.int8)
    return [a, b, zeros(32, 32, dtype=np.int32)], 1, {2: a.astype(int) @ b}


@case
def fp8_matmul():
    a, b = floats(2, 32, 32).astype(ml_dtypes.float8_e4m3fn)
    return [a, b, zeros(32, 32)], 1, {2: a.astype(float) @ b.astype(float)}


@case
def scaled():
    a, scales = integers(256, 32, 32, dtype=np.uint8), integers(5, 32, 2, dtype=np.uint8) + 125
    b = floats(64, 32).astype(ml_dtypes.float8_e5m2)
    numbers = np.stack([a & 15, a >> 4], -1).reshape(32, 64).view(ml_dtypes.float4_e2m1fn)
    wanted = numbers.astype(float) * np.repeat(2.0 ** (scales - 127.0), 32, 1) @ b.astype(float)
    return [a, scales, b.view(np.uint8), zeros(32, 32)], 1, {3: wanted}


@case
def quantize():
    x = floats(256)
    x[0] = 7
    small = (x * 64).astype(ml_dtypes.float8_e4m3fn).astype(float)
    cut = (x.view(np.int32) & -(1 << 13)).view(np.float32)
    return [x, zeros(256), zeros(256)], 1, {1: small, 2: cut + x.astype(ml_dtypes.float8_e5m2)}


@case
def rand():
    """Philox 4x32 with ten rounds."""
    c, key = [np.arange(256, dtype=np.uint64), *np.zeros((3, 256), np.uint64)], [42, 0]
    for _ in range(10):
        p, q = c[0] * 0xD2511F53, c[2] * 0xCD9E8D57
        c = [q >> 32 ^ c[1] ^ key[0], q % 2**32, p >> 32 ^ c[3] ^ key[1], p % 2**32]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    u, v = (np.abs(each.astype(np.int32) + 0.5) / 2**31 for each in c[:2])
    normal = np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * v)
    return [zeros(256), zeros(256), np.int32(42)], 1, {0: u, 1: normal}


@case
def lock():
    x = floats(6, 64)
    return (
        [zeros(1, dtype=np.int32), zeros(64), x, zeros(1)],
        6,
        {0: [0], 1: x.sum(0), 3: [x.max()]},
    )


@case
def recurrence():
    a, b = floats(2, 4, 128)
    wanted = b.copy()
    for n in reversed(range(127)):
        wanted[:, n] += a[:, n] * wanted[:, n + 1]
    return [a, b, zeros(4, 128), zeros(4, 128)], 1, {2: wanted, 3: np.cumprod(a, 0)}


@case
def pairs():
    return [x := floats(128, 2), zeros(128, 2), zeros(1)], 1, {1: x[:, ::-1], 2: [x.sum()]}


@case
def gather():
    x, places = floats(8, 32), integers(32, 8, 16)
    return [x, places, zeros(8, 16)], 1, {2: np.take_along_axis(x, places, 1)}


@case
def debug():
    x = np.abs(floats(16))
    wanted = x / 3 + x**0.5 + x / 7 + x[1] + 1 / (1 + np.exp(-x)) + x * x + x + x**-0.5 + np.rint(x)
    return [x, zeros(16), np.int32(1)], 1, {1: wanted}


@case
def desc():
    x, y = floats(2, 10, 32)
    return [x, y, np.int32(10)], 1, {1: x + y}


@case
def asm():
    return [x := floats(64), zeros(64)], 1, {1: np.tanh(x)}


@case
def mapped():
    return [x := floats(64), zeros(64)], 1, {1: np.where(x > 0, x, -2 * x)}


def launch(name):
    arguments, programs, _ = CASES[name]()
    return Launch("matmul" if "matmul" in name else name, arguments, (programs,))


def assert_results(name, arrays):
    slack = 2e-3 if name == "flash" else 1e-4
    for position, wanted in CASES[name]()[2].items():
        np.testing.assert_allclose(arrays[position], wanted, slack, slack)


@pytest.mark.parametrize("flags", [[], CLEAN_UPS], ids=["plain", "cleaned"])
@pytest.mark.parametrize("name", FILES)
def test_runs(name, flags):
    text = run_irtool(FILES[name].read_text(), *flags).stdout
    assert not (flags and "tt.call" in text)
    memory = interpreted(text, launch(name))
    assert all(result.undefined is None for result in memory.values())
    assert_results(name, {position: result.array for position, result in memory.items()})


# PoCL takes a second to build each, so those that the random kernels stand in for are left out.
LOWERED = ["cross_entropy", "debug", "flash", "int8_matmul", "lock", "mapped", "quantize", "scaled"]


@cache
def on_device():
    """Each kernel's arrays. PoCL is slow to start, so it gets all at once."""
    programs = []
    for name in LOWERED:
        lines = FILES[name].read_text().splitlines(keepends=True)
        text = "".join(line for line in lines if "tt.print" not in line)
        programs.append(compiled(text, [launch(name)]))
    return {name: results[0] for name, (_, results) in zip(LOWERED, on_pocl(programs), strict=True)}


@pytest.mark.parametrize("name", LOWERED)
def test_runs_on_pocl(name):
    assert_results(name, on_device()[name])
