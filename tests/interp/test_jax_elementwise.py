"""Elementwise ops and control flow give what JAX gives."""

import ml_dtypes
import numpy as np
import pytest
from support import ROOT
from support.jax_programs import as_jaxlib_prints, jax, run_both

lax = jax.lax
COMPARISONS = "eq ne lt le gt ge max min"
INEXACT = "exp expm1 log log1p sqrt rsqrt sin cos tan tanh sinh cosh"
INEXACT += " asin acos atan asinh acosh atanh"


def all_pairs(values):
    return [each.ravel() for each in np.meshgrid(values, values)]


def require_same(unary, binary, x, y, tolerance=0):
    def function(x, y):
        results = [getattr(lax, name)(x) for name in unary.split()]
        return results + [getattr(lax, name)(x, y) for name in binary.split()]

    names = f"{unary} {binary}".split()
    for name, found, wanted in zip(names, *run_both(function, x, y), strict=True):
        if tolerance:
            np.testing.assert_allclose(found, wanted, tolerance, 1e-13, err_msg=name)
        else:
            np.testing.assert_array_equal(found.astype(wanted.dtype), wanted, err_msg=name)


def test_jaxlib_prints_the_ops_as_the_lit_test_has_them():
    text = (ROOT / "tests/lit/dialects/stablehlo/printing.mlir").read_text()
    assert as_jaxlib_prints(text) == text[text.index("module") :]


@pytest.mark.parametrize("dtype", [np.int8, np.uint32, np.int64])
def test_integers_at_their_limits(dtype):
    info = np.iinfo(dtype)
    values = [0, 1, 2, 7, info.bits - 1, info.bits, info.max, info.min, info.max // 2 + 1]
    x, y = all_pairs(np.concatenate([np.array(values, dtype), np.array([-1, -3]).astype(dtype)]))
    shifts = "shift_left shift_right_logical shift_right_arithmetic"
    binary = f"add sub mul div rem bitwise_and bitwise_or bitwise_xor {shifts} {COMPARISONS}"
    require_same("neg sign bitwise_not population_count clz", binary, x, y)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16, np.float64])
def test_exact_float_ops(dtype):
    x, y = all_pairs(np.array([0, -0.0, 0.5, -1.5, 2.5, 100, np.inf, -np.inf, np.nan], dtype))
    require_same("neg abs sign floor ceil round is_finite", f"add mul rem {COMPARISONS}", x, y)


def test_real_functions():
    values = [0, 1e-9, 0.3, -0.7, 0.999, 1, -1, 3, -2.4, 9.5, 19, 25, np.inf, np.nan]
    x, y = all_pairs(np.array(values))
    unary = f"{INEXACT} cbrt logistic erf erfc erf_inv lgamma digamma bessel_i1e square"
    require_same(unary, "div pow atan2", x, y, 1e-10)
    x, y = all_pairs(np.array([0, 1, 2, 3, 0.5, 1.5, 12, -2.25]))
    require_same("", "zeta polygamma nextafter", x, y + 0.5, 1e-10)


def test_complex_functions():
    real, imag = all_pairs(np.array([1e-3, 0.4, -0.9, 2.5, -7]))
    x = real + 1j * imag
    unary = f"{INEXACT} neg abs sign real imag conj square logistic"
    require_same(unary, "add sub mul div pow eq ne", x, np.roll(x, 7), 1e-12)


def test_conversions():
    targets = [bool, np.int8, np.uint8, np.int32, np.uint64, np.float16, np.complex64]
    targets += [ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]

    def function(x, n):
        results = [lax.convert_element_type(each, to) for each in (x, n) for to in targets]
        results += [lax.reduce_precision(x, *bits) for bits in [(5, 10), (8, 1), (2, 23)]]
        return results + [lax.bitcast_convert_type(n, to) for to in (np.uint8, np.uint32)]

    x = np.array([0, -0.9, 1.75, -129, 255.5, 65520, 2**31, -3e19, 3e19, np.inf, np.nan], "f")
    n = np.array([0, -1, 200, -(2**31), 2**24 + 1], np.int32)
    for found, wanted in zip(*run_both(function, x, n), strict=True):
        np.testing.assert_array_equal(found.astype(complex), wanted.astype(complex))


def test_control_flow():
    def function(n, x):
        grown = lax.while_loop(lambda c: c[0] < n, lambda c: (c[0] + 1, c[1] * 2), (0, x))[1]
        chosen = lax.switch(n, [lambda x: x, lambda x: -x], lax.optimization_barrier(grown))
        return lax.cond(n > 2, lambda: lax.clamp(0.0, chosen, 3.0), lambda: chosen), lax.top_k(x, 3)

    for n in (0, 3):
        for found, wanted in zip(*run_both(function, n, np.array([1.0, -2, 1, 5])), strict=True):
            np.testing.assert_array_equal(found, wanted)
