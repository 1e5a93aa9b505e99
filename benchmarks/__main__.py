"""The `python -m benchmarks` command."""

from __future__ import annotations

import os
import platform
import sys
import tempfile
from pathlib import Path

import click

from benchmarks import table
from benchmarks.rows import GROWTH_ROWS, ROWS
from benchmarks.timing import Bench
from benchmarks.tools import IRTOOL, TOOLS, find

_ROWS = {row.name: row for row in ROWS + GROWTH_ROWS}


@click.command(epilog="\b\nRows:\n" + "\n".join(f"  {r.name}: {r.work}" for r in _ROWS.values()))
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(_ROWS)))
@click.option(
    "--runs", default=5, type=click.IntRange(min=1), show_default=True, help="Runs of each program."
)
@click.option("--growth", is_flag=True, help="Take the growth rows, and not the others.")
def main(names: tuple[str, ...], runs: int, growth: bool) -> None:
    """Time irtool beside mlir-opt-22 and xdsl-opt, on the rows named or on all usual ones.

    Prints a Markdown table. The exit status is 1 if a run failed; a missed target is no failure.
    """
    missing = [tool for tool in TOOLS if find(tool) is None]
    if IRTOOL in missing:
        raise click.ClickException("irtool is not installed; `make bench` installs it")
    click.echo(
        f"Wall time, CPU time and peak memory of whole processes, as medians of alternating runs "
        f"({runs} each). {platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}."
    )
    for tool in missing:
        click.echo(f"{tool} is not on the PATH, so its column is empty.")
    click.echo("\n" + table.header())
    failures: list[str] = []
    with tempfile.TemporaryDirectory(prefix="irtool-bench-") as folder:
        bench = Bench(Path(folder))
        bench.warm_up()
        for name in names or [row.name for row in (GROWTH_ROWS if growth else ROWS)]:
            outcomes = bench.measure(_ROWS[name], runs)
            click.echo(table.line(_ROWS[name], outcomes))
            failures += table.failures(_ROWS[name], outcomes)
    if failures:
        click.echo("\nRuns that failed, and so were not timed:\n")
        click.echo("\n".join(f"    {failure}" for failure in failures))
        sys.exit(1)


if __name__ == "__main__":
    main()
