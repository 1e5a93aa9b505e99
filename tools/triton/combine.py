"""Run the shrunk combine kernels on a GPU, beside the padded ones and those that never were.

    python tools/triton/combine.py KERNELS SHRUNK

KERNELS holds combine_4of64, combine_Nof64 and combine_4of4; SHRUNK holds the first two after
--shrink-reduction-tiles=max-extent=4, under the same names. Needs torch and Triton 3.6. Fails if a
result differs by more than the order of a sum explains, or if a shrunk kernel is over 3% slower.
"""

import sys
from pathlib import Path
from statistics import median

import torch
import triton

SPLITS, HEAD = 4, 128
ROW_COUNTS = (4096, 32768, 262144)
LAUNCHES, ROUNDS = 50, 41
STAGES = ("ttir.3.6.0.ttir", "final.3.6.0.ttgir")
SLOWEST = 1.03


def arguments(rows: int) -> list[torch.Tensor]:
    """The first rows hold -inf, NaN, inf and zeros of both signs."""
    torch.manual_seed(0)
    part_out = torch.randn(rows, SPLITS, HEAD, device="cuda")
    part_lse = 3 * torch.randn(rows, SPLITS, device="cuda")
    for row, extreme in enumerate((-torch.inf, torch.nan, torch.inf, -0.0)):
        part_lse[row] = part_lse[4 + row, 1] = part_out[8 + row] = extreme
    return [part_out, part_lse, torch.empty_like(part_out[:, 0]), torch.empty_like(part_lse[:, 0])]


def launcher(path: Path, tensors: list[torch.Tensor], splits: int = SPLITS):
    launch = triton.compile(str(path))[len(tensors[0]), 1, 1]
    counts = [splits] if "Nof64" in path.name else []
    return lambda: launch(*tensors, *counts)


def results(path: Path, splits: int) -> torch.Tensor:
    tensors = arguments(ROW_COUNTS[0])
    launcher(path, tensors, splits)()
    return torch.cat([tensors[2].flatten(), tensors[3]])


def agrees(padded: Path, shrunk: Path, splits: int) -> bool:
    want, got = results(padded, splits), results(shrunk, splits)
    same = (want.view(torch.int32) == got.view(torch.int32)) | (want.isnan() & got.isnan())
    gap = (want - got).abs()[~same].max().item() if not same.all() else 0.0
    print(
        f"{shrunk.name}, {splits} splits: {same.float().mean():.2%} same bits, at most {gap:g} off"
    )
    return bool((same | ((want != got) & ((want - got).abs() < 1e-5))).all())


def microseconds(paths: list[Path], rows: int) -> list[float]:
    """Medians of alternating replays of a CUDA graph, which leaves out the cost of launching."""
    tensors, graphs = arguments(rows), []
    for path in paths:
        launch = launcher(path, tensors)
        launch()
        graphs.append(torch.cuda.CUDAGraph())
        with torch.cuda.graph(graphs[-1]):
            for _ in range(LAUNCHES):
                launch()
    times = [[] for _ in graphs]
    for _ in range(ROUNDS):
        for graph, samples in zip(graphs, times, strict=True):
            start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            start.record()
            graph.replay()
            stop.record()
            stop.synchronize()
            samples.append(1000 * start.elapsed_time(stop) / LAUNCHES)
    return [median(samples) for samples in times]


def main(kernels: Path, shrunk: Path) -> None:
    print(f"{torch.cuda.get_device_name()}, Triton {triton.__version__}")
    checks = []
    for stage in STAGES:
        for kernel, counts in (("combine_4of64", [SPLITS]), ("combine_Nof64", range(SPLITS + 1))):
            name = f"{kernel}.{stage}"
            checks += [agrees(kernels / name, shrunk / name, splits) for splits in counts]
        name = f"combine_4of64.{stage}"
        paths = [kernels / name, shrunk / name, kernels / f"combine_4of4.{stage}"]
        for rows in ROW_COUNTS:
            padded, cut, ideal = microseconds(paths, rows)
            print(
                f"{name}, {rows} rows: padded {padded:.2f} us, shrunk {cut:.2f} us,"
                f" 4of4 {ideal:.2f} us; shrunk / 4of4 = {cut / ideal:.3f}"
            )
            checks.append(cut <= SLOWEST * ideal)
    sys.exit(not all(checks))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
