"""`python -m benchmarks.compiled`: how fast two models run once LLVM has compiled them."""

from __future__ import annotations

import random
import re
import struct
import tempfile
from collections.abc import Callable
from math import prod
from pathlib import Path
from statistics import median

import click

from benchmarks.tools import IRTOOL, MLIR_OPT, RunFailed, execute, find

_MODELS = Path(__file__).parents[1] / "tests" / "models"
_CLEAN_UP = ["--canonicalize", "--cse"]
_VARIANTS = {
    "as exported": (MLIR_OPT, []),
    "after mlir-opt": (MLIR_OPT, _CLEAN_UP),
    "after irtool": (IRTOOL, ["--merge-pads", *_CLEAN_UP]),
}
LOWERING = [
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
_DRIVER = """
  func.func private @rtclock() -> f64
  func.func private @printF64(f64)
  func.func private @printNewline()
  func.func @timed() {{
    %input = arith.constant {data} : {input}
    %start = call @rtclock() : () -> f64
    %output = call @main(%input) : ({input}) -> {output}
    %stop = call @rtclock() : () -> f64
    %seconds = arith.subf %stop, %start : f64
    %zero = arith.constant dense<0.0> : tensor<f64>
    %sum = linalg.reduce ins(%output : {output}) outs(%zero : tensor<f64>) dimensions = {axes}
      (%element: f32, %before: f64) {{
        %wide = arith.extf %element : f32 to f64
        %after = arith.addf %before, %wide : f64
        linalg.yield %after : f64
      }}
    %checksum = tensor.extract %sum[] : tensor<f64>
    call @printF64(%seconds) : (f64) -> ()
    call @printNewline() : () -> ()
    call @printF64(%checksum) : (f64) -> ()
    return
  }}
}}
"""
_CHANNELS = {4: 32, 8: 64}


def _image_shape(shape: list[int]) -> list[int]:
    """24 pixels become 224. Each stride of 2 on the way halves what a side gains."""
    if shape[0] != 1:
        return [_CHANNELS.get(size, size) for size in shape]
    gain = next(
        gain for least, gain in ((24, 200), (13, 100), (6, 50), (0, 25)) if shape[2] >= least
    )
    return [1, _CHANNELS.get(shape[1], shape[1]), shape[2] + gain, shape[3] + gain]


def _audio_shape(shape: list[int]) -> list[int]:
    """32 samples become 16,000."""
    return [size + 16_000 - 32 if size >= 32 else _CHANNELS.get(size, size) for size in shape]


_ROWS: dict[str, Callable[[list[int]], list[int]]] = {
    "same_pad_raw": _image_shape,
    "wavenet_raw": _audio_shape,
}


def enlarged(model: str) -> str:
    """The exported model at a realistic size, with new weights and a `@timed` that calls it."""
    grow, numbers = _ROWS[model], random.Random(0)

    def grow_type(match: re.Match[str]) -> str:
        return f"tensor<{'x'.join(map(str, grow(_sizes(match[0]))))}xf32>"

    def data(type: str) -> str:
        values = [numbers.uniform(-0.2, 0.2) for _ in range(prod(_sizes(type)))]
        return f'dense<"0x{struct.pack(f"<{len(values)}f", *values).hex()}">'

    text = (_MODELS / f"{model}.mlir").read_text().partition("\n}\n")[0]
    text = re.sub(r"tensor<[\dx]+f32>", grow_type, text)
    text = re.sub(r"(?<=constant )\d+(?= : index)", lambda m: str(*_audio_shape([int(m[0])])), text)
    text = re.sub(r"dense_resource<.*?> : (.*)", lambda m: f"{data(m[1])} : {m[1]}", text)
    input, output = re.findall(r"tensor<.*?>", text[text.index("@main") :])[:2]
    axes = list(range(len(_sizes(output))))
    return text + _DRIVER.format(data=data(input), input=input, output=output, axes=axes)


def _sizes(type: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", type)]


def _compile(model: str, folder: Path) -> dict[str, Path]:
    source, optimized = folder / "source.mlir", folder / "optimized.mlir"
    source.write_text(enlarged(model))
    programs = {variant: folder / f"{variant}.mlir" for variant in _VARIANTS}
    for variant, (tool, flags) in _VARIANTS.items():
        execute(tool, [str(source), *flags], output=optimized)
        execute(MLIR_OPT, [str(optimized), *LOWERING], output=programs[variant])
    return programs


def run_timed(runner: Path, program: Path) -> tuple[float, str]:
    """The seconds inside `@main`, and the sum of its result."""
    library = min((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    flags = ["-O3", "-e", "timed", "--entry-point-result=void", f"--shared-libs={library}"]
    printed = program.with_suffix(".txt")
    execute(str(runner), [str(program), *flags], output=printed)
    seconds, checksum = printed.read_text().split()
    return float(seconds), checksum


def _line(model: str, runner: Path, runs: int) -> str:
    with tempfile.TemporaryDirectory(prefix="irtool-bench-") as folder:
        programs = _compile(model, Path(folder)).values()
        rounds = [[run_timed(runner, program) for program in programs] for _ in range(runs)]
    if len({checksum for round in rounds for _, checksum in round}) > 1:
        raise RunFailed("the versions give different results")
    columns = [[1000 * seconds for seconds, _ in column] for column in zip(*rounds, strict=True)]
    cells = [f"{median(times):.1f} ms ({min(times):.1f} to {max(times):.1f})" for times in columns]
    return f"| `{model}` | {' | '.join(cells)} |"


@click.command()
@click.option(
    "--runs", default=7, type=click.IntRange(min=1), show_default=True, help="Runs of each version."
)
def main(runs: int) -> None:
    """Time two models, compiled by LLVM: as exported, after mlir-opt's clean-up, and after ours."""
    mlir_opt = find(MLIR_OPT)
    runner = Path(mlir_opt).resolve().with_name("mlir-runner") if mlir_opt else None
    if runner is None or not runner.exists():
        click.echo(f"{MLIR_OPT} or its mlir-runner is not installed, so no model was compiled.")
        return
    click.echo(
        f"Time inside the compiled model: the median and range of {runs} alternating runs.\n"
    )
    click.echo(f"| model | {' | '.join(_VARIANTS)} |\n|---|---|---|---|")
    for model in _ROWS:
        try:
            click.echo(_line(model, runner, runs))
        except RunFailed as failure:
            raise click.ClickException(f"{model}: {failure}") from None


if __name__ == "__main__":
    main()
