"""The benchmark harness, with stand-ins for the peers. Nothing here depends on a time."""

import pytest
from click.testing import CliRunner

from benchmarks import sources, table
from benchmarks.__main__ import main
from benchmarks.model import Against, AtMost, Faster, Row
from benchmarks.timing import Bench
from benchmarks.tools import IRTOOL, MLIR_OPT, TOOLS, XDSL_OPT, Cost, RunFailed

ROW = Row(
    "toy",
    "some work",
    sources.small,
    [Against(MLIR_OPT, [AtMost(4)]), Against(XDSL_OPT, [Faster(8), Faster(15)])],
)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(tool, script)` makes a shell script stand for a tool; no other is found."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(tmp_path))

    def write(tool, script):
        (tmp_path / tool).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / tool).chmod(0o755)

    return write


def test_ratios_are_held_against_each_target():
    line = table.line(ROW, [Cost(2, 1.5, 9e7), Cost(0.4, 0.4, 1e8), Cost(20, 19, 2e8)])
    assert "| 2.000 s, 1.500 s CPU, 90 MB |" in line
    assert "5.00 times the time of mlir-opt-22 (at most 4: **missed**)" in line
    assert "10.00 times as fast as xdsl-opt (at least 8: met; at least 15: **missed**)" in line


def test_a_memory_row_compares_memory():
    line = table.line(ROW._replace(measures=["memory"]), [Cost(9, 9, 5e7), Cost(1, 1, 1e8), None])
    assert "0.50 times the memory of mlir-opt-22 (at most 4: met)" in line


def test_the_tools_take_turns(install, tmp_path):
    for tool in TOOLS:
        install(tool, f"echo {tool} >> '{tmp_path}/log'")
    outcomes = Bench(tmp_path).measure(ROW, 2)
    assert all(isinstance(outcome, Cost) for outcome in outcomes)
    assert (tmp_path / "log").read_text().split() == [*TOOLS, *TOOLS]


def test_a_late_failure_leaves_no_figure(install, tmp_path):
    install(IRTOOL, f"[ -e '{tmp_path}/ran' ] && exit 3; : > '{tmp_path}/ran'")
    install(MLIR_OPT, "true")
    ours, theirs, missing = Bench(tmp_path).measure(ROW, 3)
    assert isinstance(ours, RunFailed) and isinstance(theirs, Cost) and missing is None
    assert "times" not in table.line(ROW, [ours, theirs, missing])


def test_missing_and_failing_peers_are_named(install):
    install(IRTOOL, "true")
    install(MLIR_OPT, "echo 'x.mlir:1:1: error: no good' >&2; exit 1")
    result = CliRunner().invoke(main, ["small", "--runs", "1"])
    assert result.exit_code == 1
    assert "xdsl-opt is not on the PATH" in result.output
    assert "| **failed** |  |  |" in result.output
    assert "small: mlir-opt-22 failed: exit status 1: x.mlir:1:1: error: no good" in result.output


def test_the_small_input_has_twenty_valid_lines(irtool, tmp_path):
    sources.small(tmp_path / "small.mlir")
    text = (tmp_path / "small.mlir").read_text()
    assert len(text.splitlines()) == 20
    assert irtool(text).stdout.count("tensor.pad") == 2
