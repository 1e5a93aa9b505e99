"""Times programs after `irtool -O2` and `-Ofast`, beside IREE and XLA, on one core."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from math import isclose
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import click

from benchmarks.llvm import failing_as, find_runner
from benchmarks.tools import RunFailed, execute

_FOLDER = Path(__file__).parent / "inputs" / "programs"
_NEEDS = {"-O2": "irtool", "-Ofast": "irtool", "IREE": "iree", "XLA": "jax"}


def _measure(engine: str, program: Path) -> list[float]:
    with TemporaryDirectory(prefix="irtool-bench-") as folder:
        output = Path(folder, "figures")
        execute(sys.executable, ["-m", "benchmarks.engines", engine, str(program)], 1, output)
        return [*map(float, output.read_text().split())]


@click.command(help=__doc__)
@click.argument("programs", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(programs: tuple[Path, ...]) -> None:
    find_runner()
    engines = [engine for engine, package in _NEEDS.items() if find_spec(package)]
    if missing := [engine for engine in _NEEDS if engine not in engines]:
        click.echo(f"Not installed: {', '.join(missing)}. `make references` installs them.")
    click.echo("CPU time of a call, and the peak memory that calls add, results included.\n")
    click.echo(f"| program | {' | '.join(engines)} |\n|---|{'--:|' * len(engines)}")
    times = []
    for program in programs or sorted(_FOLDER.glob("*.mlir")):
        with failing_as(program.stem):
            figures = [_measure(engine, program) for engine in engines]
            if not all(isclose(each[2], figures[0][2], rel_tol=1e-4) for each in figures):
                raise RunFailed("the results disagree")
        cells = [f"{ms:.2f} ms, {peak / 2**20:.1f} MiB" for ms, peak, _ in figures]
        click.echo(f"| {program.stem} | {' | '.join(cells)} |")
        times.append([each[0] for each in figures])
    means = [f"{geometric_mean(column):.2f} ms" for column in zip(*times, strict=True)]
    click.echo(f"| geometric mean | {' | '.join(means)} |")


if __name__ == "__main__":
    main()
