"""A warp-specialised matmul that Triton 3.4 to 3.9 compile with an early release.

    python tools/triton/matmul.py

Needs torch, Triton and a Hopper GPU. Exits with 0 if every run is exact.
"""

import sys

import torch
import triton
import triton.language as tl

SIZE, TILE, RUNS = 4096, 128, 50  # At sizes up to 1024 the race does not show.
GRID = (SIZE // TILE, SIZE // TILE, 1)


@triton.jit
def matmul_desc(a, b, c, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    """c = a @ b.T, where b is described as [N / 64, 64, K] and each tile is reshaped."""
    m0 = tl.program_id(0) * BM
    n0 = tl.program_id(1) * BN
    da = tl.make_tensor_descriptor(a, [M, K], [K, 1], [BM, BK])
    dc = tl.make_tensor_descriptor(c, [M, N], [N, 1], [BM, BN])
    db = tl.make_tensor_descriptor(b, [N // 64, 64, K], [64 * K, K, 1], [BN // 64, 64, BK])
    acc = tl.zeros((BM, BN), tl.float32)
    for k0 in tl.range(0, K, BK, warp_specialize=True):
        x = da.load([m0, k0])
        y = db.load([n0 // 64, 0, k0]).reshape(BN, BK)
        acc = tl.dot(x, tl.trans(y), acc)
    dc.store([m0, n0], acc)


class Problem:
    """The inputs are small integers, so a correct kernel matches the reference bit for bit."""

    def __init__(self):
        triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
        torch.manual_seed(0)
        self.a, self.b = torch.randint(-2, 3, (2, SIZE, SIZE), device="cuda").half()
        self.want = (self.a.double() @ self.b.double().T).float()

    def is_solved_by(self, launch) -> bool:
        wrong = []
        for _ in range(RUNS):
            got = torch.full_like(self.want, float("nan"))
            launch(got)
            wrong.append(int((got != self.want).sum()))
        print(f"{sum(map(bool, wrong))} of {RUNS} runs wrong, at worst {max(wrong)} elements")
        return not any(wrong)


def main() -> None:
    problem = Problem()

    def launch(out):
        sizes = (SIZE, SIZE, SIZE, TILE, TILE, 64)
        matmul_desc[GRID](problem.a, problem.b, out, *sizes, num_stages=2)

    sys.exit(not problem.is_solved_by(launch))


if __name__ == "__main__":
    main()
