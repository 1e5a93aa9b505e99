"""`python -m benchmarks.tiles`: the combine kernel under LLVM, before and after it is shrunk."""

from __future__ import annotations

import random
import tempfile
from array import array
from math import isclose
from pathlib import Path
from statistics import median

import click

from benchmarks.compiled import LOWERING, run_timed
from benchmarks.tools import IRTOOL, MLIR_OPT, RunFailed, execute, find

_KERNEL = Path(__file__).parents[1] / "examples" / "combine.mlir"
_VERSIONS = [["--canonicalize"], ["--shrink-reduction-tiles", "--canonicalize"]]
_FREEING = ["--buffer-deallocation-pipeline", "--convert-bufferization-to-memref"]
_CALLS = 10_000
_DRIVER = """
func.func private @rtclock() -> f64
func.func private @printF64(f64)
func.func private @printNewline()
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
    return _DRIVER.format(calls=_CALLS, lse=lse.hex(), out=out.hex())


def _compile(kernel: str, flags: list[str], program: Path) -> Path:
    source, optimized = program.with_name("source.mlir"), program.with_name("optimized.mlir")
    source.write_text(kernel + _driver())
    execute(IRTOOL, [str(source), *flags], output=optimized)
    execute(MLIR_OPT, [str(optimized), LOWERING[0], *_FREEING, *LOWERING[1:]], output=program)
    return program


def _cells(kernel: str, runner: Path, runs: int) -> str:
    with tempfile.TemporaryDirectory(prefix="irtool-bench-") as folder:
        programs = [
            _compile(kernel, flags, Path(folder, f"{number}.mlir"))
            for number, flags in enumerate(_VERSIONS)
        ]
        rounds = [[run_timed(runner, program) for program in programs] for _ in range(runs)]
    if not all(isclose(float(old), float(new), rel_tol=1e-4) for (_, old), (_, new) in rounds):
        raise RunFailed("the versions give different results")
    before, after = (
        median(1e6 * seconds / _CALLS for seconds, _ in column)
        for column in zip(*rounds, strict=True)
    )
    return f"{before:.1f} us | {after:.1f} us | {before / after:.1f}"


@click.command()
@click.option(
    "--runs", default=7, type=click.IntRange(min=1), show_default=True, help="Runs of each version."
)
def main(runs: int) -> None:
    """Time examples/combine.mlir, compiled by LLVM, before and after --shrink-reduction-tiles."""
    mlir_opt = find(MLIR_OPT)
    runner = Path(mlir_opt).resolve().with_name("mlir-runner") if mlir_opt else None
    if runner is None or not runner.exists():
        click.echo(f"{MLIR_OPT} or its mlir-runner is not installed, so no kernel was compiled.")
        return
    click.echo(
        "The combine kernel on 8 rows of 4 splits padded to 64, at a head size of 128:"
        f" time per call, the median of {runs} alternating runs.\n"
    )
    click.echo("| padded | before | after | ratio |\n|---|---|---|---|")
    for padded, kernel in kernels().items():
        try:
            click.echo(f"| {padded} | {_cells(kernel, runner, runs)} |")
        except RunFailed as failure:
            raise click.ClickException(f"{padded}: {failure}") from None


if __name__ == "__main__":
    main()
