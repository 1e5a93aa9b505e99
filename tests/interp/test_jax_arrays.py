"""What JAX exports for its array operations prints as it came, and computes what JAX does."""

from functools import partial

import numpy as np
import pytest
from support.jax_programs import jax

import irtool
from irtool.ir.unknown import UnknownOp

lax, jnp = jax.lax, jax.numpy
RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def complexes(*shape):
    return floats(*shape) + 1j * floats(*shape)


def ints(limit, *shape, dtype=np.int32):
    return RANDOM.integers(0, limit, shape).astype(dtype)


def grads(function):
    return jax.grad(lambda args: (function(*args) ** 2).sum())


def conv(strides, padding, **more):
    return partial(lax.conv_general_dilated, window_strides=strides, padding=padding, **more)


def max_pool(x):
    return lax.reduce_window(x, -np.inf, lax.max, (1, 3, 2), (1, 2, 1), ((0, 0), (2, 1), (0, 1)))


def attention(q, k, v):
    scores = jnp.where(jnp.tri(5, dtype=bool), jnp.einsum("bqhd,bkhd->bhqk", q, k), -1e9)
    return jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v)


def random_bits(algorithm):
    def draw(key):
        kinds = [((), np.uint32), ((3, 5), np.uint32), ((3, 4, 2), np.uint8), ((7,), np.uint16)]
        return [lax.rng_bit_generator(key, *kind, algorithm=algorithm) for kind in kinds]

    return draw, np.array([7, 2**31 + 9, 2**32 - 2, 2**32 - 1], np.uint32)


CHANNELS_LAST = ("NHWC", "HWIO", "NHWC")
CASES = {
    "attention": (grads(attention), [floats(2, 5, 2, 3) for _ in range(3)]),
    "grouped convolution": (
        grads(conv((2, 1), ((1, -1), (2, 0)), feature_group_count=2, rhs_dilation=(1, 2))),
        [floats(2, 4, 7, 6), floats(6, 2, 2, 3)],
    ),
    "transposed convolution": (
        grads(conv((1, 1), ((2, 2), (0, 1)), lhs_dilation=(2, 3), dimension_numbers=CHANNELS_LAST)),
        [floats(2, 3, 4, 2), floats(3, 2, 2, 5)],
    ),
    "batch groups": (conv((1,), "SAME", batch_group_count=2), floats(4, 3, 5), floats(6, 3, 2)),
    "complex products": (jnp.matmul, complexes(2, 3, 4), complexes(4, 5)),
    "widening products": (
        partial(lax.dot, preferred_element_type=np.int32),
        ints(256, 3, 40, dtype=np.uint8),
        ints(256, 40, 2, dtype=np.uint8),
    ),
    "boolean products": (jnp.dot, ints(2, 4, 2, dtype=bool), ints(2, 2, 4, dtype=bool)),
    "empty products": (jnp.dot, floats(3, 0), floats(0, 2)),
    "pooling": (grads(max_pool), [floats(2, 7, 4)]),
    "dilated windows": (
        lambda x: lax.reduce_window(
            x, 0, lax.add, (2, 3), (2, 1), ((1, 2), (0, 1)), (2, 1), (1, 2)
        ),
        ints(99, 5, 6),
    ),
    "long sums": (lambda x: (x.sum((0, 2)), jnp.cumsum(x, 2), x.argmax(2)), ints(9, 3, 2, 77)),
    "sorts": (lambda x, y: (jnp.argsort(x, 0), lax.sort((x, y), num_keys=2)), *ints(4, 2, 37, 11)),
    "sorted NaNs": (jnp.sort, np.array([2, np.nan, -0.0, -np.inf, 0, 1], np.float32)),
    "batched gathers": (
        jax.vmap(lambda x, i: jnp.take_along_axis(x, i, 1), (1, 2)),
        floats(3, 2, 5),
        ints(5, 3, 4, 2),
    ),
    "batched slices": (
        jax.vmap(lambda x, i: jax.grad(lambda x: lax.dynamic_slice(x, i, (2, 3)).prod())(x)),
        floats(4, 3, 5),
        ints(7, 4, 2),
    ),
    "histogram": (lambda i, x: jnp.zeros((5, 2), int).at[i].add(x), ints(7, 300), ints(9, 300, 2)),
    "repeated differences": (lambda i: jnp.zeros(3, int).at[i].subtract(i + 1), ints(3, 50)),
    "repeated stores": (lambda i: jnp.zeros(3, int).at[i].set(jnp.arange(90)), ints(3, 90)),
    "crops": (lambda x: lax.pad(x, 9, ((-3, 2, 1), (1, -2, 2)))[::-2, 1::3].T, ints(9, 4, 3)),
    "fourier": (
        lambda x: (jnp.fft.irfft2(jnp.fft.rfft2(x), (4, 5)), jnp.fft.ifftn(jnp.fft.fft(x))),
        floats(2, 4, 5),
    ),
    "three fry": random_bits(lax.RandomAlgorithm.RNG_THREE_FRY),
    "philox": random_bits(lax.RandomAlgorithm.RNG_PHILOX),
    "default bits": random_bits(lax.RandomAlgorithm.RNG_DEFAULT),
}
for left in (False, True):
    for how in ({}, {"transpose_a": True, "conjugate_a": True}, {"unit_diagonal": True}):
        solve = partial(lax.linalg.triangular_solve, left_side=left, lower=left, **how)
        CASES[f"solve {left} {[*how]}"] = (solve, complexes(2, 3, 3), complexes(2, 3, 3))
CASES["cholesky"] = (lambda a: jnp.linalg.cholesky(a @ a.T.conj() + jnp.eye(4)), complexes(4, 4))


def assert_same(text, function, args):
    module = irtool.parse(text)
    assert not [op.name for op in module.walk() if isinstance(op, UnknownOp)]
    got = irtool.evaluate(module, *jax.tree.leaves(args), entry="main")
    for have, want in zip(got, jax.tree.leaves(jax.jit(function)(*args)), strict=True):
        assert have.shape == want.shape
        slack = 1e-4 * np.abs(want).max(initial=0) if want.dtype.kind in "fc" else 0
        np.testing.assert_allclose(have, want, rtol=0, atol=slack if np.isfinite(slack) else 0)
    return module


@pytest.mark.parametrize("name", CASES)
def test_export(name):
    function, *args = CASES[name]
    # For a CPU, JAX calls LAPACK in place of some ops.
    platform = "tpu" if name.startswith(("solve", "cholesky")) else "cpu"
    text = jax.jit(function).trace(*args).lower(lowering_platforms=(platform,)).as_text()
    assert irtool.to_text(assert_same(text, function, args)).strip() == text.strip()


@pytest.mark.parametrize("size", [2, 5])
def test_dynamic_batch(size):
    def model(x, w):
        rows = jnp.pad(x.reshape(-1, 3), ((1, x.shape[0]), (0, 0)))[1:] @ w
        images = conv((2,), "SAME")(rows.T[None], w[:, :, None])
        return images.sum(1), x[::-1][jnp.arange(x.shape[0]) // 2], jnp.concatenate([x, x]).max(0)

    shapes = [jax.export.symbolic_shape("b, 6"), (3, 3)]
    exported = jax.export.export(jax.jit(model))(*[jax.ShapeDtypeStruct(s, "f4") for s in shapes])
    assert_same(exported.mlir_module(), model, [floats(size, 6), floats(3, 3)])
