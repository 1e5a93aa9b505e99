"""`python -m benchmarks.interpreter`: single structured ops, beside the same sums in plain NumPy,
and the ops a second of loops over scalars.

All are timed inside this process, as start-up would hide them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import timeit
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from irtool.driver.running import as_module, run
from irtool.interp.values.numerics import Array

_ROUNDS = 31
_TARGET = 3


class Row(NamedTuple):
    work: str
    op: str
    shapes: list[tuple[int, ...]]
    plain: Callable[[Array, Array, Array], Array]

    def program(self) -> str:
        a, b, c = (f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in self.shapes)
        return f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
          %r = linalg.{self.op} ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
          return %r : {c}
        }}"""


def _convolve(image: Array, filters: Array, init: Array) -> Array:
    windows = sliding_window_view(image[0], filters.shape[2:], axis=(1, 2))
    return init + np.tensordot(filters, windows, axes=([1, 2, 3], [0, 3, 4]))


ROWS = [
    Row("512x512x512 matmul", "matmul", [(512, 512)] * 3, lambda a, b, c: c + a @ b),
    Row(
        "3x3 convolution on 1x64x56x56, 64 filters",
        "conv_2d_nchw_fchw",
        [(1, 64, 56, 56), (64, 64, 3, 3), (1, 64, 54, 54)],
        _convolve,
    ),
]


def measure(row: Row) -> str:
    random = np.random.default_rng(0)
    arrays = [random.standard_normal(shape, np.float32) for shape in row.shapes]
    ours, plain = partial(run, as_module(row.program()), arrays), partial(row.plain, *arrays)
    np.testing.assert_allclose(ours().results[0].array, plain(), atol=1e-3)
    rounds = [(timeit(ours, number=1), timeit(plain, number=1)) for _ in range(_ROUNDS)]
    mine, theirs = map(median, zip(*rounds, strict=True))
    verdict = f"at most {_TARGET}: {'met' if mine <= _TARGET * theirs else '**missed**'}"
    times = f"{mine * 1e3:.1f} ms | {theirs * 1e3:.1f} ms"
    return f"| {row.work} | {times} | {mine / theirs:.2f} ({verdict}) |"


_SIZE = 64
_MATRIX = f"memref<{_SIZE}x{_SIZE}xf32>"
_LOOPS = f"""func.func @main(%a: {_MATRIX}, %b: {_MATRIX}, %c: {_MATRIX}) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant {_SIZE} : index
  scf.for %i = %zero to %size step %one {{
    scf.for %j = %zero to %size step %one {{
      scf.for %k = %zero to %size step %one {{
        %x = memref.load %a[%i, %k] : {_MATRIX}
        %y = memref.load %b[%k, %j] : {_MATRIX}
        %z = memref.load %c[%i, %j] : {_MATRIX}
        %product = arith.mulf %x, %y : f32
        %sum = arith.addf %z, %product : f32
        memref.store %sum, %c[%i, %j] : {_MATRIX}
      }}
    }}
  }}
  return
}}"""
_OPS_PER_TRIP = 7


def measure_loops() -> str:
    a, b, c = np.random.default_rng(0).standard_normal((3, _SIZE, _SIZE), np.float32)
    ours = partial(run, as_module(_LOOPS), [a, b, c])
    np.testing.assert_allclose(ours().memory[2].array, c + a @ b, atol=1e-3)
    rate = _OPS_PER_TRIP * _SIZE**3 / median(timeit(ours, number=1) for _ in range(5))
    return f"A {_SIZE}x{_SIZE}x{_SIZE} matmul in `scf.for` loops runs {rate:,.0f} ops a second."


if __name__ == "__main__":
    print("| work | interpreter | NumPy | ratio |\n| --- | --- | --- | --- |")
    print(*map(measure, ROWS), "", measure_loops(), sep="\n")
