"""`python -m benchmarks.compiled`: how fast two models run once LLVM has compiled them."""

from __future__ import annotations

import random
import re
import struct
from collections.abc import Callable
from math import prod
from pathlib import Path
from statistics import median

import click

from benchmarks.llvm import (
    BUFFERIZING,
    MODEL_FOLDER,
    RUNTIME,
    Version,
    failing_as,
    find_runner,
    time_versions,
)
from benchmarks.tools import IRTOOL, MLIR_OPT, RunFailed

_CLEAN_UP = ["--canonicalize", "--cse"]
_VARIANTS = {
    "as exported": Version(MLIR_OPT, []),
    "after mlir-opt": Version(MLIR_OPT, _CLEAN_UP),
    "after irtool": Version(IRTOOL, ["--merge-pads", *_CLEAN_UP]),
}
_DRIVER = """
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

    text = (MODEL_FOLDER / f"{model}.mlir").read_text().partition("\n}\n")[0]
    text = re.sub(r"tensor<[\dx]+f32>", grow_type, text)
    text = re.sub(r"(?<=constant )\d+(?= : index)", lambda m: str(*_audio_shape([int(m[0])])), text)
    text = re.sub(r"dense_resource<.*?> : (.*)", lambda m: f"{data(m[1])} : {m[1]}", text)
    input, output = re.findall(r"tensor<.*?>", text[text.index("@main") :])[:2]
    axes = list(range(len(_sizes(output))))
    return text + RUNTIME + _DRIVER.format(data=data(input), input=input, output=output, axes=axes)


def _sizes(type: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", type)]


def _line(model: str, runner: Path, runs: int) -> str:
    timed = time_versions(runner, enlarged(model), [*_VARIANTS.values()], BUFFERIZING, runs)
    if len({checksum for each in timed for checksum in each.checksums}) > 1:
        raise RunFailed("the versions give different results")
    columns = [[1000 * seconds for seconds in each.seconds] for each in timed]
    cells = [f"{median(times):.1f} ms ({min(times):.1f} to {max(times):.1f})" for times in columns]
    return f"| `{model}` | {' | '.join(cells)} |"


@click.command()
@click.option(
    "--runs", default=7, type=click.IntRange(min=1), show_default=True, help="Runs of each version."
)
def main(runs: int) -> None:
    """Time two models, compiled by LLVM: as exported, after mlir-opt's clean-up, and after ours."""
    runner = find_runner()
    click.echo(
        f"Time inside the compiled model: the median and range of {runs} alternating runs.\n"
    )
    click.echo(f"| model | {' | '.join(_VARIANTS)} |\n|---|---|---|---|")
    for model in _ROWS:
        with failing_as(model):
            click.echo(_line(model, runner, runs))


if __name__ == "__main__":
    main()
