"""Everyday kernels. `python source.py flash.raw sort.ttir` writes their IR; it needs no GPU."""

import re
import sys
from pathlib import Path

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import make_backend
from triton.language.extra import libdevice


@triton.jit
def flash(Q, K, V, Out, N, scale):
    m = tl.program_id(0)
    q = tl.load(
        tl.make_block_ptr(Q, (N, 16), (16, 1), (m * 32, 0), (32, 16), (1, 0)),
        boundary_check=(0,),
        padding_option="zero",
    )
    kp = tl.make_block_ptr(K, (16, N), (1, 16), (0, 0), (16, 32), (0, 1))
    vp = tl.make_block_ptr(V, (N, 16), (16, 1), (0, 0), (32, 16), (1, 0))
    mi = tl.full([32], -float("inf"), tl.float32)
    total = tl.zeros([32], tl.float32)
    acc = tl.zeros([32, 16], tl.float32)
    rows = m * 32 + tl.arange(0, 32)
    for s in range(0, (m + 1) * 32, 32):
        qk = tl.dot(q, tl.load(kp, boundary_check=(1,), padding_option="zero")) * scale
        qk = tl.where(rows[:, None] >= s + tl.arange(0, 32)[None, :], qk, -1e6)
        new = tl.maximum(mi, tl.max(qk, 1))
        p = tl.exp(qk - new[:, None])
        a = tl.exp(mi - new)
        total = total * a + tl.sum(p, 1)
        acc = tl.dot(
            p.to(tl.float16),
            tl.load(vp, boundary_check=(0,), padding_option="zero"),
            acc * a[:, None],
        )
        mi = new
        kp = tl.advance(kp, (0, 32))
        vp = tl.advance(vp, (32, 0))
    tl.store(
        tl.make_block_ptr(Out, (N, 16), (16, 1), (m * 32, 0), (32, 16), (1, 0)),
        acc / total[:, None],
        boundary_check=(0,),
    )


@triton.jit
def histogram(X, H, n):
    o = tl.program_id(0) * 256 + tl.arange(0, 256)
    tl.atomic_add(H + tl.arange(0, 16), tl.histogram(tl.load(X + o, o < n, 0), 16))


@triton.jit
def sort(X, Y):
    o = tl.arange(0, 4)[:, None] * 64 + tl.arange(0, 64)[None, :]
    tl.store(Y + o, tl.flip(tl.sort(tl.load(X + o), 1), 1))


@triton.jit
def topk(X, Y):
    tl.store(Y + tl.arange(0, 8), tl.topk(tl.load(X + tl.arange(0, 64)), 8))


@triton.jit
def cross_entropy(X, T, L, n):
    r = tl.program_id(0).to(tl.int64)
    o = tl.arange(0, 256)
    x = tl.load(
        X + r * n + o, o < n, -float("inf"), eviction_policy="evict_last", cache_modifier=".cg"
    ).to(tl.float32)
    t = tl.load(T + r)
    if t == -100:
        return
    m = tl.max(x)
    tl.atomic_add(L, m + tl.log(tl.sum(tl.exp(x - m))) - tl.load(X + r * n + t), sem="relaxed")


@triton.jit
def embedding_backward(Ids, G, W, n):
    r = tl.program_id(0) * 8 + tl.arange(0, 8)
    c = tl.arange(0, 32)[None, :]
    i = tl.load(Ids + r, r < n)
    m = (r < n)[:, None]
    tl.atomic_add(W + i[:, None] * 32 + c, tl.load(G + r[:, None] * 32 + c, m), m)


@triton.jit
def matmul(A, B, C):
    o = tl.arange(0, 32)
    o = o[:, None] * 32 + o[None, :]
    tl.store(C + o, tl.dot(tl.load(A + o), tl.load(B + o)))


@triton.jit
def quantize(X, Y, Z):
    o = tl.arange(0, 256)
    x = tl.load(X + o)
    s = tl.max(tl.abs(x)) / 448
    tl.store(Y + o, tl.clamp(x / s, -448.0, 448.0).to(tl.float8e4nv).to(tl.float32))
    tl.store(
        Z + o,
        x.to(tl.float16, fp_downcast_rounding="rtz").to(tl.float32)
        + x.to(tl.float8e5).to(tl.float32),
    )


@triton.jit
def rand(Y, Z, seed):
    o = tl.arange(0, 256)
    tl.store(Y + o, tl.rand(seed, o))
    tl.store(Z + o, tl.randn(seed, o))


@triton.jit
def lock(L, S, X, M):
    x = tl.load(X + tl.program_id(0) * 64 + tl.arange(0, 64))
    while tl.atomic_cas(L, 0, 1) == 1:
        pass
    tl.store(S + tl.arange(0, 64), tl.load(S + tl.arange(0, 64)) + x)
    tl.debug_barrier()
    tl.atomic_xchg(L, 0)
    tl.atomic_max(M, tl.max(x))


@triton.jit
def comb(a, b, c, d):
    return a * c, b * c + d


@triton.jit
def recurrence(A, B, Y, Z):
    o = tl.arange(0, 4)[:, None] * 128 + tl.arange(0, 128)[None, :]
    a = tl.load(A + o)
    _, y = tl.associative_scan((a, tl.load(B + o)), 1, comb, reverse=True)
    tl.store(Y + o, y)
    tl.store(Z + o, tl.cumprod(a, 0))


@triton.jit
def pairs(X, Y, Z):
    o = tl.arange(0, 256)
    a, b = tl.split(tl.reshape(tl.load(X + o), (128, 2)))
    tl.store(Y + o, tl.interleave(b, a))
    tl.store(Z, tl.sum(tl.cat(a, b, can_reorder=True)))


@triton.jit
def gather(X, Ids, Y):
    r = tl.arange(0, 8)[:, None]
    c = r * 16 + tl.arange(0, 16)[None, :]
    tl.store(Y + c, tl.gather(tl.load(X + r * 32 + tl.arange(0, 32)[None, :]), tl.load(Ids + c), 1))


@triton.jit
def debug(X, P, n):
    o = tl.arange(0, 16)
    x = tl.load(X + o, volatile=True)
    tl.device_assert(x >= 0, "negative")
    tl.device_print("x", x)
    tl.assume(n > 0)
    p = X.to(tl.int64) + 4
    tl.store(
        P + o,
        tl.fdiv(x, 3.0, ieee_rounding=True)
        + tl.sqrt_rn(x)
        + tl.div_rn(x, 7.0)
        + tl.load(p.to(tl.pointer_type(tl.float32)))
        + tl.sigmoid(x)
        + tl.fma(x, x, x)
        + tl.rsqrt(x)
        + libdevice.rint(x)
        + libdevice.isnan(x),
    )


@triton.jit
def scaled(A, SA, B, C):
    o = tl.arange(0, 32)
    a = tl.load(A + o[:, None] * 32 + o[None, :])
    b = tl.load(B + tl.arange(0, 64)[:, None] * 32 + o[None, :])
    s = tl.load(SA + o[:, None] * 2 + tl.arange(0, 2)[None, :])
    tl.store(C + o[:, None] * 32 + o[None, :], tl.dot_scaled(a, s, "e2m1", b, None, "e5m2"))


@triton.jit
def desc(X, Y, M):
    d = tl.make_tensor_descriptor(X, [M, 32], [32, 1], [16, 32], padding_option="nan")
    e = tl.make_tensor_descriptor(Y, [M, 32], [32, 1], [16, 32])
    e.atomic_add([0, 0], d.load([0, 0]))


@triton.jit
def asm(X, Y):
    o = tl.arange(0, 64)
    tl.store(
        Y + o,
        tl.inline_asm_elementwise(
            "tanh.approx.f32 $0, $1;", "=r,r", [tl.load(X + o)], tl.float32, True, 1
        ),
    )


@triton.jit
def step(x):
    if x > 0:
        return x
    return -x * 2


@triton.jit
def mapped(X, Y):
    o = tl.arange(0, 64)
    tl.store(Y + o, tl.map_elementwise(step, tl.load(X + o)))


KERNELS = {
    "flash": (flash, "*fp16 *fp16 *fp16 *fp32 i32 fp32"),
    "histogram": (histogram, "*i32 *i32 i32"),
    "sort": (sort, "*fp32 *fp32"),
    "topk": (topk, "*fp32 *fp32"),
    "cross_entropy": (cross_entropy, "*fp32 *i64 *fp32 i32"),
    "embedding_backward": (embedding_backward, "*i32 *fp32 *fp32 i32"),
    "int8_matmul": (matmul, "*i8 *i8 *i32"),
    "fp8_matmul": (matmul, "*fp8e4nv *fp8e4nv *fp32"),
    "quantize": (quantize, "*fp32 *fp32 *fp32"),
    "rand": (rand, "*fp32 *fp32 i32"),
    "lock": (lock, "*i32 *fp32 *fp32 *fp32"),
    "recurrence": (recurrence, "*fp32 *fp32 *fp32 *fp32"),
    "pairs": (pairs, "*fp32 *fp32 *fp32"),
    "gather": (gather, "*fp32 *i32 *fp32"),
    "debug": (debug, "*fp32 *fp32 i32"),
    "scaled": (scaled, "*u8 *u8 *u8 *fp32"),
    "desc": (desc, "*fp32 *fp32 i32"),
    "asm": (asm, "*fp32 *fp32"),
    "mapped": (mapped, "*fp32 *fp32"),
}


def write(name, stage):
    """The stage "raw" comes before any pass, and so still has calls and block pointers."""
    function, signature = KERNELS[name]
    target, context, stages = GPUTarget("cuda", 90, 32), ir.context(), {}
    backend, is_old = make_backend(target), triton.__version__.startswith("3.2.")
    options = backend.parse_options({"debug": name == "debug"})
    source = triton.compiler.ASTSource(
        function, dict(zip(function.arg_names, signature.split(), strict=True))
    )
    ir.load_dialects(context)
    backend.load_dialects(context)
    code = backend.get_codegen_implementation(*[] if is_old else [options])
    module = source.make_ir(
        *[] if is_old else [target], options, code, backend.get_module_map(), context
    )
    backend.add_stages(stages, options, *[] if is_old else [source.language])
    text = str(module if stage == "raw" else stages["ttir"](module, {}))
    text = re.sub(r"(?m)^#loc.*\n| loc\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", "", text)
    Path(__file__).with_name(f"{name}.{stage}.{triton.__version__}.ttir").write_text(text)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        write(*argument.split("."))
