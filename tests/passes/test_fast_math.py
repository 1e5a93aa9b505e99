"""The polynomials stay within the errors that their help states."""

import math
import re

import numpy as np
import pytest

import irtool
from irtool.driver.running import as_module, run
from irtool.passes.fast_math.polynomials import PolynomialApproximation

EXACT = {"exp": np.exp, "log": np.log, "tanh": np.tanh, "erf": np.vectorize(math.erf)}
POLYNOMIALS = "math-polynomial-approximation"
FMA = "math-uplift-to-fma{assume-contract}"


def _computed(body, inputs, *passes):
    type = f"tensor<{len(inputs[0])}xf32>"
    arguments = ", ".join(f"%x{n}: {type}" for n in range(len(inputs)))
    lines = "".join(f"{line} : {type}\n" for line in [*body, "return %y"])
    module = as_module(f"func.func @main({arguments}) -> {type} {{ {lines} }}")
    irtool.run_passes(module, *passes)
    return {op.name for op in module.walk()}, run(module, inputs).arrays()["out0"]


def largest_error(name, x, *passes):
    """In units in the last place. Results that are NaN, infinite or zero must be just that."""
    names, found = _computed([f"%y = math.{name} %x0"], [x], *passes)
    assert f"math.{name}" not in names
    with np.errstate(all="ignore"):
        exact = EXACT[name](x.astype(np.float64))
        rounded = exact.astype(np.float32)
    is_special = ~np.isfinite(rounded) | (exact == 0) | np.isinf(x)
    np.testing.assert_array_equal(found[is_special], rounded[is_special])
    assert (np.signbit(found) == np.signbit(exact))[~np.isnan(exact)].all()
    exact, found = exact[~is_special], found[~is_special]
    unit = np.maximum(np.ldexp(1.0, np.frexp(exact)[1] - 24), 2.0**-149)
    return np.max(np.abs(found - exact) / unit)


@pytest.mark.parametrize("passes", [[POLYNOMIALS], [POLYNOMIALS, FMA]])
@pytest.mark.parametrize("name", EXACT)
def test_errors_are_as_stated(name, passes):
    random = np.random.default_rng(0)
    edges = np.float32([0, np.inf, np.nan, 1e-45, 1e-38, 1, 3.92, 9, 88.72283, 88.72284, 104, 3e38])
    any_bits = random.integers(0, 1 << 32, 4000, np.uint32).view(np.float32)
    x = np.concatenate([edges, -edges, any_bits, random.normal(0, 3, 4000).astype(np.float32)])
    stated = re.search(rf"([\d.]+)\s+for\s+`{name}`", PolynomialApproximation.__doc__)[1]
    assert largest_error(name, x, *passes) <= float(stated)


@pytest.mark.parametrize("seed", range(10))
def test_fused_results_are_the_same_where_nothing_rounds(seed):
    random, values, body = np.random.default_rng(seed), ["%x0", "%x1", "%x2"], []
    for n in range(3):
        a, b = random.choice(values[:3], 2)
        terms = ", ".join(random.permutation([f"%p{n}", values[-1]]))
        values.append(f"%s{n}" if n < 2 else "%y")
        kind = random.choice(["addf", "subf"])
        body += [f"%p{n} = arith.mulf {a}, {b}", f"{values[-1]} = arith.{kind} {terms}"]
    inputs = list(random.integers(-99, 99, (3, 16)).astype(np.float32))
    names, found = _computed(body, inputs, FMA)
    assert "arith.mulf" not in names
    np.testing.assert_array_equal(found, _computed(body, inputs)[1])
