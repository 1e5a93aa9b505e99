"""Compiles a program with LLVM and runs its `@timed`, which prints seconds and any checksum."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.tools import MLIR_OPT, RunFailed, execute, find

MODEL_FOLDER = Path(__file__).parents[1] / "tests" / "models"
RUNTIME = """
func.func private @rtclock() -> f64
func.func private @printF64(f64)
func.func private @printNewline()
"""
BUFFERIZING = [
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map"
]
FREEING = ["--buffer-deallocation-pipeline", "--convert-bufferization-to-memref"]
LOWERING = [
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


class Version(NamedTuple):
    tool: str
    flags: Sequence[str]


class Timed(NamedTuple):
    text: str
    """What the version's tool made of the program."""
    seconds: list[float]
    checksums: list[str]


def find_runner() -> Path:
    """The `mlir-runner` beside mlir-opt. Without one there is nothing to do, which is no fault."""
    mlir_opt = find(MLIR_OPT)
    runner = Path(mlir_opt).resolve().with_name("mlir-runner") if mlir_opt else None
    if runner is None or not runner.exists():
        click.echo(f"{MLIR_OPT} or its mlir-runner is not installed, so nothing was compiled.")
        sys.exit(0)
    return runner


def time_versions(
    runner: Path, text: str, versions: Sequence[Version], first_passes: Sequence[str], runs: int
) -> list[Timed]:
    """Each version is lowered, starting with `first_passes`; then they take turns to run."""
    library = min((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    running = ["-O3", "-e", "timed", "--entry-point-result=void", f"--shared-libs={library}"]
    with TemporaryDirectory(prefix="irtool-bench-") as folder:
        source, scratch = Path(folder, "source.mlir"), Path(folder, "scratch")
        source.write_text(text)
        programs = {}
        for number, (tool, flags) in enumerate(versions):
            program = Path(folder, f"{number}.mlir")
            execute(tool, [str(source), *flags], output=scratch)
            execute(MLIR_OPT, [str(scratch), *first_passes, *LOWERING], output=program)
            programs[program] = Timed(scratch.read_text(), [], [])
        for program in [*programs] * runs:
            execute(str(runner), [str(program), *running], output=scratch)
            seconds, *checksum = scratch.read_text().split()
            programs[program].seconds.append(float(seconds))
            programs[program].checksums.extend(checksum)
    return list(programs.values())


@contextmanager
def failing_as(row: str) -> Iterator[None]:
    try:
        yield
    except RunFailed as failure:
        raise click.ClickException(f"{row}: {failure}") from None
