"""`python -m benchmarks.in_place`: what four models copy once bufferized, and how fast they run."""

from __future__ import annotations

import re
import tempfile
from math import prod
from pathlib import Path
from statistics import median

import click

from benchmarks.tools import IRTOOL, MLIR_OPT, RunFailed, execute, find

MODELS = ("resnet", "efficientnet", "densenet", "unet")
_FOLDER = Path(__file__).parents[1] / "tests" / "models"
_BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
_PASSES = {
    MLIR_OPT: ["--eliminate-empty-tensors", _BUFFERIZE],
    IRTOOL: ["--build-in-place", _BUFFERIZE],
}
_TO_LLVM = [
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
_CALLS = 200
_LOOP = """
  func.func private @rtclock() -> f64
  func.func private @printF64(f64)
  func.func @repeat() {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %calls = arith.constant {calls} : index
    %half = arith.constant 0.5 : f32
    %start = func.call @rtclock() : () -> f64
    scf.for %call = %c0 to %calls step %c1 {{
      %image = tensor.splat %half : {image}
      %features = func.call @main(%image) {{no_inline}} : ({image}) -> {features}
    }}
    %stop = func.call @rtclock() : () -> f64
    %seconds = arith.subf %stop, %start : f64
    func.call @printF64(%seconds) : (f64) -> ()
    return
  }}
}}
"""


def copied_bytes(text: str) -> int:
    """The bytes that the `memref.copy` ops of a program of static shapes move, each op once."""
    copies = re.findall(r"memref\.copy .*?: memref<((?:\d+x)*)[a-z]+(\d+)", text)
    return sum(prod(map(int, shape.split("x")[:-1])) * -(-int(bits) // 8) for shape, bits in copies)


def _with_loop(model: str) -> str:
    text = (_FOLDER / f"{model}.mlir").read_text()
    image, features = re.findall(r"tensor<.*?>", text[text.index("@main") :])[:2]
    return text.replace("\n}\n", _LOOP.format(calls=_CALLS, image=image, features=features), 1)


def _measure(model: str, runner: Path, runs: int) -> list[tuple[int, float]]:
    """For each tool, the bytes copied and the seconds taken by one call."""
    library = min((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    flags = ["-O3", "-e", "repeat", "--entry-point-result=void", f"--shared-libs={library}"]
    with tempfile.TemporaryDirectory(prefix="irtool-bench-") as name:
        source, scratch = Path(name) / "source.mlir", Path(name) / "scratch"
        source.write_text(_with_loop(model))
        sizes, times = [], {Path(name) / f"{tool}.mlir": list[float]() for tool in _PASSES}
        for (tool, passes), program in zip(_PASSES.items(), times, strict=True):
            execute(tool, [str(source), *passes], output=scratch)
            sizes.append(copied_bytes(scratch.read_text()))
            execute(MLIR_OPT, [str(scratch), *_TO_LLVM], output=program)
        for program in [*times] * runs:
            execute(str(runner), [str(program), *flags], output=scratch)
            times[program].append(float(scratch.read_text()) / _CALLS)
    return list(zip(sizes, map(median, times.values()), strict=True))


@click.command()
@click.option("--runs", default=3, type=click.IntRange(min=1), help="Runs of each version.")
def main(runs: int) -> None:
    """Compare `--build-in-place` with mlir-opt's `--eliminate-empty-tensors`."""
    if (mlir_opt := find(MLIR_OPT)) is None:
        click.echo(f"{MLIR_OPT} is not installed, so no model was compiled.")
        return
    runner = Path(mlir_opt).resolve().with_name("mlir-runner")
    click.echo(f"Bytes copied and time for one call: the median of {runs} alternating runs.\n")
    click.echo(f"| model | {' | '.join(_PASSES)} |\n|---|---|---|")
    theirs = ours = 0
    for model in MODELS:
        try:
            figures = _measure(model, runner, runs)
        except RunFailed as failure:
            raise click.ClickException(f"{model}: {failure}") from None
        cells = [f"{size:,} bytes, {1e6 * seconds:.0f} µs" for size, seconds in figures]
        click.echo(f"| {model} | {' | '.join(cells)} |")
        theirs, ours = theirs + figures[0][0], ours + figures[1][0]
    click.echo(f"| all | {theirs:,} bytes | {ours:,} bytes: {ours / theirs:.0%} (at most 60%) |")


if __name__ == "__main__":
    main()
