"""Scalar ops against Python's own integers and fractions, at widths that LLVM's tests lack."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest

from irtool.check.compare.sampling import Sampler
from irtool.driver.running import run
from irtool.interp.arrays.special_functions import erf, erfc, fused_multiply_add
from irtool.ir.diagnostics import IRError
from irtool.ir.floats import FORMATS
from irtool.ir.types import F64, FloatType, IntegerType

WIDTHS = (1, 3, 8, 13, 32, 47, 64, 65, 128)


def applied(op, source, target, *arrays, scalar=False):
    """`op` has a `{}` for its operands and one for their type."""
    a, b = (source, target) if scalar else (f"tensor<?x{each}>" for each in (source, target))
    names = [f"%a{n}" for n in range(len(arrays))]
    arguments = ", ".join(f"{name}: {a}" for name in names)
    line = op.format(", ".join(names), a, b)
    return run(
        f"func.func @main({arguments}) -> {b} {{ %r = {line} return %r : {b} }}", arrays
    ).results[0]


def numbers(result):
    return [
        None if bad else int(x)
        for x, bad in zip(result.array.flat, result.data.mask.flat, strict=True)
    ]


def signed(number, width):
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def toward_zero(a, b):
    return int(Fraction(a, b))


def shifted(shift, width):
    return lambda a, b: shift(a, b % 2**width) if b % 2**width < width else None


def laws(width):
    def as_unsigned(law):
        return lambda a, b: law(a % 2**width, b % 2**width)

    def unless_wrapped(law, low):
        return lambda a, b: law(a, b) if low <= law(a, b) < low + 2**width else None

    half = 1 << width - 1
    return {
        "addi {}": operator.add,
        "subi {}": operator.sub,
        "muli {}": operator.mul,
        "xori {}": operator.xor,
        "maxsi {}": max,
        "minui {}": as_unsigned(min),
        "addi {} overflow<nsw>": unless_wrapped(operator.add, -half),
        "muli {} overflow<nsw>": unless_wrapped(operator.mul, -half),
        "subi {} overflow<nuw>": as_unsigned(unless_wrapped(operator.sub, 0)),
        "shli {}": shifted(operator.lshift, width),
        "shrsi {}": shifted(operator.rshift, width),
        "shrui {}": as_unsigned(shifted(operator.rshift, width)),
        "divsi {}": toward_zero,
        "divsi {} exact": lambda a, b: None if a % b else a // b,
        "remsi {}": lambda a, b: a - b * toward_zero(a, b),
        "floordivsi {}": operator.floordiv,
        "ceildivsi {}": lambda a, b: math.ceil(Fraction(a, b)),
        "divui {}": as_unsigned(operator.floordiv),
        "remui {}": as_unsigned(operator.mod),
        "ceildivui {}": as_unsigned(lambda a, b: math.ceil(Fraction(a, b))),
    }


def integer_samples(width, seed):
    sampler = Sampler(seed)
    arrays = [
        sampler.array(style, [20], IntegerType(width)) for style in ("edges", "wide", "small")
    ]
    return [signed(int(x), width) for array in arrays for x in array]


def check_integers(op, width, columns, expected):
    type = f"i{width}"
    expected = [None if x is None else x % 2**width for x in expected]
    found = numbers(applied(op, type, type, *[np.array(each, object) for each in columns]))
    alone = applied(op, type, type, *[np.array(each[0], object) for each in columns], scalar=True)
    for got, wanted in ((found, expected), (numbers(alone), expected[:1])):
        assert [None if x is None else x % 2**width for x in got] == wanted, op


@pytest.mark.parametrize("width", WIDTHS)
def test_integer_arithmetic(width):
    pairs = list(zip(integer_samples(width, 1), integer_samples(width, 2), strict=True))
    divisible = [(a, b) for a, b in pairs if b and (a, b) != (-(1 << width - 1), -1)]
    for op, law in laws(width).items():
        cases = divisible if "div" in op or "rem" in op else pairs
        check_integers(
            f"arith.{op} : {{}}", width, list(zip(*cases, strict=True)), [law(*c) for c in cases]
        )


@pytest.mark.parametrize("width", WIDTHS)
def test_bit_counts(width):
    values = integer_samples(width, 3)
    bits = [f"{x % 2**width:0{width}b}" for x in values]
    for op, expected in {
        "absi": map(abs, values),
        "ctpop": [text.count("1") for text in bits],
        "ctlz": [width - len(text.lstrip("0")) for text in bits],
        "cttz": [width - len(text.rstrip("0")) for text in bits],
    }.items():
        check_integers(f"math.{op} {{}} : {{}}", width, [values], list(expected))


@pytest.mark.parametrize("width", WIDTHS[1:])
def test_integer_powers(width):
    bases, powers = [3, -1, -1, 2, 0, -2], [3, -3, 2, -1, 0, 3]
    check_integers("math.ipowi {} : {}", width, [bases, powers], [27, -1, 1, 0, 1, -8])


@pytest.mark.parametrize("name", ["f32", "f16", "bf16", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ"])
def test_conversions_round_once(name):
    format = FORMATS[name]
    tie = 1 + 2.0**-format.precision
    doubles = [tie, tie + 2.0**-50, tie - 2.0**-50, *Sampler(4).array("wide", [50], F64), 1e300]
    whole = [int(tie * 2**60) + step for step in (-1, 0, 1)] + integer_samples(64, 5)
    for op, source, values in (("truncf", "f64", doubles), ("sitofp", "i64", whole)):
        found = applied(f"arith.{op} {{}} : {{}} to {{}}", source, name, np.array(values)).array
        expected = [format.decode(format.encode(value)) for value in values]
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("mode", "steps"),
    [
        ("to_nearest_even", [0, 0, 0]),
        ("downward", [0, -1, 0]),
        ("upward", [1, 0, 1]),
        ("toward_zero", [0, 0, 0]),
        ("to_nearest_away", [1, -1, 0]),
    ],
)
def test_rounding_modes(mode, steps):
    values = np.array([1 + 2**-8, -1 - 2**-8, 1 + 2**-9])
    found = applied(f"arith.truncf {{}} {mode} : {{}} to {{}}", "f32", "bf16", values).array
    assert found.tolist() == (np.sign(values) + np.array(steps) * 2**-7).tolist()


@pytest.mark.parametrize("name", ["f16", "bf16", "f32", "f64"])
def test_fma_rounds_once(name):
    format, sampler = FORMATS[name], Sampler(6)
    a, b = (sampler.array("plain", [60], FloatType(name)) for _ in range(2))
    c = np.where(np.arange(60) % 2, -a * b, b)
    found = applied("math.fma {} : {}", name, name, a, b, c).array
    for x, y, z, result in zip(*[each.astype(float) for each in (a, b, c, found)], strict=True):
        exact = Fraction(x) * Fraction(y) + Fraction(z)
        assert result == format.decode(format.round(exact < 0, *abs(exact).as_integer_ratio()))


def test_fma_does_not_overflow_on_the_way():
    with np.errstate(all="ignore"):
        found = fused_multiply_add(
            *np.array([[1e308, 1e308, -0.0], [2, 9, 1], [-1e308, -np.inf, -0.0]])
        )
    assert str(found.tolist()) == "[1e+308, -inf, -0.0]"


def test_error_functions():
    x = np.array([*np.linspace(-26, 26, 2001), 1e-300, 1e-5, np.inf, -np.inf, np.nan])
    np.testing.assert_allclose(erf(x), list(map(math.erf, x)), rtol=1e-15)
    np.testing.assert_allclose(erfc(x), list(map(math.erfc, x)), rtol=1e-15)


@pytest.mark.parametrize(
    ("op", "a", "b", "expected"),
    [
        ("arith.maximumf {}", -0.0, 0.0, "0.000000e+00"),
        ("arith.minimumf {}", 0.0, -0.0, "-0.000000e+00"),
        ("arith.maximumf {}", 1.0, np.nan, "0x7FC00000"),
        ("arith.maxnumf {}", np.nan, -1.0, "-1.000000e+00"),
        ("arith.addf {} fastmath<nnan>", np.nan, 1.0, "undef"),
        ("arith.mulf {} fastmath<ninf>", 1e30, 1e30, "undef"),
        ("math.powf {}", -np.inf, 0.5, "0x7F800000"),
    ],
)
def test_float_corners(op, a, b, expected):
    assert str(applied(op + " : {}", "f32", "f32", a, b, scalar=True)) == f"{expected} : f32"


def test_conversions_out_of_range_are_poison():
    values = np.array([-128.9, 127.9, 128, -129, np.nan, -0.5])
    result = applied("arith.fptosi {} : {} to {}", "f32", "i8", values)
    assert str(result) == "dense<[-128, 127, undef, undef, undef, 0]> : tensor<6xi8>"


@pytest.mark.parametrize(
    ("a", "b", "message"), [(1, 0, "divides by zero"), (-128, -1, "overflows")]
)
def test_undefined_divisions(a, b, message):
    with pytest.raises(IRError, match=f"'arith.divsi' op {message}"):
        applied("arith.divsi {} : {}", "i8", "i8", a, b, scalar=True)
