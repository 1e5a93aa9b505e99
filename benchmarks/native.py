"""Times a native run of a matmul beside `mlir-runner -O3`. Each figure includes compiling."""

from __future__ import annotations

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.llvm import LOWERING, failing_as, find_runner
from benchmarks.tools import MLIR_OPT, execute

_PROGRAM = """!m = memref<{size}x{size}xf32>
func.func @main() -> f32 {{
  %one = arith.constant 1.0 : f32
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  linalg.fill ins(%one : f32) outs(%a : !m)
  linalg.fill ins(%one : f32) outs(%b : !m)
  linalg.fill ins(%one : f32) outs(%c : !m)
  linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m)
  %r = memref.load %c[%c0, %c0] : !m
  return %r : f32
}}"""


@click.command(help=__doc__)
@click.option("--size", default=1024, show_default=True, help="The matrices' rows and columns.")
@click.option("--runs", default=3, show_default=True, help="Show the median of this many.")
def main(size: int, runs: int) -> None:
    runner = find_runner()
    with TemporaryDirectory(prefix="irtool-bench-") as folder, failing_as("native run"):
        source, lowered = Path(folder, "source.mlir"), Path(folder, "lowered.mlir")
        source.write_text(_PROGRAM.format(size=size))
        execute(MLIR_OPT, [str(source), *LOWERING], output=lowered)
        commands = ("irtool-run", [str(source), "--native"]), (str(runner), [str(lowered), "-O3"])
        rounds = [[execute(*command).wall for command in commands] for _ in range(runs)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    click.echo(
        f"matmul of {size} cubed: irtool-run --native {ours:.2f} s, "
        f"mlir-runner -O3 {theirs:.2f} s ({ours / theirs:.2f} times)"
    )


if __name__ == "__main__":
    main()
