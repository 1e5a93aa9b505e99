"""`python -m benchmarks.tiles`: the combine kernel under LLVM, before and after it is shrunk."""

from __future__ import annotations

import random
from array import array
from math import isclose
from pathlib import Path
from statistics import median

import click

from benchmarks.llvm import (
    BUFFERIZING,
    FREEING,
    RUNTIME,
    Version,
    failing_as,
    find_runner,
    time_versions,
)
from benchmarks.tools import IRTOOL, RunFailed

_KERNEL = Path(__file__).parents[1] / "examples" / "combine.mlir"
_VERSIONS = [
    Version(IRTOOL, ["--canonicalize"]),
    Version(IRTOOL, ["--shrink-reduction-tiles", "--canonicalize"]),
]
_CALLS = 10_000
_DRIVER = """
func.func @timed() {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %calls = arith.constant {calls} : index
  %zero = arith.constant 0.0 : f64
  %lse = arith.constant dense<"0x{lse}"> : tensor<8x4xf32>
  %out = arith.constant dense<"0x{out}"> : tensor<8x4x128xf32>
  %start = func.call @rtclock() : () -> f64
  %checksum = scf.for %call = %c0 to %calls step %c1 iter_args(%sum = %zero) -> f64 {{
    %merged:2 = func.call @combine(%lse, %out) {{no_inline}}
        : (tensor<8x4xf32>, tensor<8x4x128xf32>) -> (tensor<8xf32>, tensor<8x128xf32>)
    %sample = tensor.extract %merged#1[%c1, %c1] : tensor<8x128xf32>
    %wide = arith.extf %sample : f32 to f64
    %next = arith.addf %sum, %wide : f64
    scf.yield %next : f64
  }}
  %stop = func.call @rtclock() : () -> f64
  %seconds = arith.subf %stop, %start : f64
  func.call @printF64(%seconds) : (f64) -> ()
  func.call @printNewline() : () -> ()
  func.call @printF64(%checksum) : (f64) -> ()
  return
}}
"""
_LIVE_WEIGHTS = (
    "%live = tensor.extract_slice %w[0, 0] [8, 4] [1, 1] : tensor<8x64xf32> to tensor<8x4xf32>"
)


def kernels() -> dict[str, str]:
    """By what is padded. Triton's kernel pads the partial outputs too, and CK's does not."""
    text = _KERNEL.read_text()
    head, tail = text.split("ins(%w, %o : tensor<8x64xf32>, tensor<8x64x128xf32>)")
    head = head.replace("%blank =", f"{_LIVE_WEIGHTS}\n%blank =")
    live = "ins(%live, %part_out : tensor<8x4xf32>, tensor<8x4x128xf32>)"
    return {"log-sum-exps and outputs": text, "log-sum-exps only": head + live + tail}


def _driver() -> str:
    numbers = random.Random(0)
    lse, out = (array("f", [numbers.gauss() for _ in range(n)]).tobytes() for n in (32, 32 * 128))
    return RUNTIME + _DRIVER.format(calls=_CALLS, lse=lse.hex(), out=out.hex())


def _cells(kernel: str, runner: Path, runs: int) -> str:
    timed = time_versions(runner, kernel + _driver(), _VERSIONS, BUFFERIZING + FREEING, runs)
    checksums = zip(*(each.checksums for each in timed), strict=True)
    if not all(isclose(float(old), float(new), rel_tol=1e-4) for old, new in checksums):
        raise RunFailed("the versions give different results")
    before, after = (1e6 * median(each.seconds) / _CALLS for each in timed)
    return f"{before:.1f} us | {after:.1f} us | {before / after:.1f}"


@click.command()
@click.option(
    "--runs", default=7, type=click.IntRange(min=1), show_default=True, help="Runs of each version."
)
def main(runs: int) -> None:
    """Time examples/combine.mlir, compiled by LLVM, before and after --shrink-reduction-tiles."""
    runner = find_runner()
    click.echo(
        "The combine kernel on 8 rows of 4 splits padded to 64, at a head size of 128:"
        f" time per call, the median of {runs} alternating runs.\n"
    )
    click.echo("| padded | before | after | ratio |\n|---|---|---|---|")
    for padded, kernel in kernels().items():
        with failing_as(padded):
            click.echo(f"| {padded} | {_cells(kernel, runner, runs)} |")


if __name__ == "__main__":
    main()
