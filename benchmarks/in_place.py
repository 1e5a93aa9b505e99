"""`python -m benchmarks.in_place`: what four models copy once bufferized, and how fast they run."""

from __future__ import annotations

import re
from math import prod
from pathlib import Path
from statistics import median

import click

from benchmarks.llvm import (
    FREEING,
    MODEL_FOLDER,
    RUNTIME,
    Version,
    failing_as,
    find_runner,
    time_versions,
)
from benchmarks.tools import IRTOOL, MLIR_OPT

MODELS = ("resnet", "efficientnet", "densenet", "unet")
_BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
_VERSIONS = [
    Version(MLIR_OPT, ["--eliminate-empty-tensors", _BUFFERIZE]),
    Version(IRTOOL, ["--build-in-place", _BUFFERIZE]),
]
_CALLS = 200
_LOOP = """
  func.func @timed() {{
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
    text = (MODEL_FOLDER / f"{model}.mlir").read_text()
    image, features = re.findall(r"tensor<.*?>", text[text.index("@main") :])[:2]
    loop = _LOOP.format(calls=_CALLS, image=image, features=features)
    return text.replace("\n}\n", RUNTIME + loop, 1)


def _measure(model: str, runner: Path, runs: int) -> list[tuple[int, float]]:
    """For each tool, the bytes copied and the seconds taken by one call."""
    timed = time_versions(runner, _with_loop(model), _VERSIONS, FREEING, runs)
    return [(copied_bytes(each.text), median(each.seconds) / _CALLS) for each in timed]


@click.command()
@click.option("--runs", default=3, type=click.IntRange(min=1), help="Runs of each version.")
def main(runs: int) -> None:
    """Compare `--build-in-place` with mlir-opt's `--eliminate-empty-tensors`."""
    runner = find_runner()
    click.echo(f"Bytes copied and time for one call: the median of {runs} alternating runs.\n")
    click.echo(f"| model | {' | '.join(each.tool for each in _VERSIONS)} |\n|---|---|---|")
    theirs = ours = 0
    for model in MODELS:
        with failing_as(model):
            figures = _measure(model, runner, runs)
        cells = [f"{size:,} bytes, {1e6 * seconds:.0f} µs" for size, seconds in figures]
        click.echo(f"| {model} | {' | '.join(cells)} |")
        theirs, ours = theirs + figures[0][0], ours + figures[1][0]
    click.echo(f"| all | {theirs:,} bytes | {ours:,} bytes: {ours / theirs:.0%} (at most 60%) |")


if __name__ == "__main__":
    main()
