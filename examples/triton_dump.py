"""Writes the TTIR and TTGIR of a Triton kernel. Needs Triton 3.3 or later, but no GPU.

python examples/triton_dump.py
irtool-run double.ttir --compare double.ttgir
"""

from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def double(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, 2 * tl.load(x + at, mask=at < n), mask=at < n)


signature = {"x": "*fp32", "out": "*fp32", "n": "i32", "BLOCK": "constexpr"}
source = triton.compiler.ASTSource(double, signature, constexprs={"BLOCK": 128})
hopper = GPUTarget("cuda", 90, 32)
kernel = triton.compile(source, target=hopper)
for stage in ("ttir", "ttgir"):
    Path(f"double.{stage}").write_text(kernel.asm[stage])
