"""The passes on what JAX emits, judged by XLA and by mlir-opt."""

import numpy as np
import pytest
from support import run_irtool
from support.jax_programs import jax, xla_results
from support.programs import run_mlir_opt

import irtool

jnp, lax = jax.numpy, jax.lax
X = np.random.default_rng(0).integers(-4, 5, (3, 6)).astype(np.float32)


def padding(x):
    twice = jnp.pad(jnp.maximum(jnp.pad(x, 1), 0), ((2, 0), (0, 1)))
    image = jnp.pad(x, 1)[None, None]
    kernel = jnp.ones((2, 1, 2, 2))
    return (
        twice[1:, :-2],
        jnp.concatenate([x, -x], 1)[:, 4:],
        lax.conv(image, kernel, (1, 2), "VALID"),
    )


def control(x):
    total, rows = lax.scan(lambda sum, row: (sum + row, sum * 2), x[0], x)
    return total, rows, lax.switch(x[0, 0].astype(int), [jnp.abs, jnp.negative, jnp.sign], x)


def ordering(x):
    return jnp.argsort(x), *lax.top_k(x, 2), jnp.argmax(x, 1), jnp.cumsum(x, 1)


def batched(x):
    picked = x[:, jnp.array([4, 0])].at[:, 1].add(2)
    pooled = lax.reduce_window(x, -np.inf, lax.max, (1, 2), (1, 2), "SAME")
    bits = lax.bitcast_convert_type(x, jnp.uint8) // 3
    return picked, pooled, bits, jnp.sort(x, 0), x.reshape(-1, 2)[1:], (x.T @ x)[::-1]


@pytest.mark.parametrize("function", [padding, control])
def test_xla_computes_the_same_after_each_pass(function):
    text = jax.jit(function).lower(X).as_text()
    wanted = xla_results(text, X)
    for flags in ("--merge-pads", "--propagate-pads", "--inline --canonicalize --cse --symbol-dce"):
        after = run_irtool(text, *flags.split()).stdout
        for got, want in zip(xla_results(after, X), wanted, strict=True):
            assert got.tobytes() == want.tobytes() and got.shape == want.shape


@pytest.mark.parametrize("function", [padding, control, ordering, batched])
def test_a_legalized_export_with_a_dynamic_batch_gives_what_jax_does(function):
    shape = jax.export.symbolic_shape("b, 6", constraints=["b >= 2"])
    exported = jax.export.export(jax.jit(function))(jax.ShapeDtypeStruct(shape, X.dtype))
    after = run_irtool(exported.mlir_module(), "--stablehlo-legalize-to-linalg").stdout
    assert "stablehlo." not in run_mlir_opt(after).stdout
    for got, want in zip(
        irtool.evaluate(after, X, entry="main"), function(jnp.array(X)), strict=True
    ):
        np.testing.assert_array_equal(got, want)
