"""The `irtool-run` command: runs a function, or compares two files by running both."""

from __future__ import annotations

from math import isnan
from typing import Any

import click

from irtool.cli.command import FAILED, UNCHECKED, Command
from irtool.cli.excerpts import printable
from irtool.cli.files import read_lines, read_source, refuse_to_overwrite, write_stdout, writing
from irtool.cli.flag import (
    ALLOW_UNCHECKED,
    HELP,
    MAX_INPUT_SIZE,
    PLUGIN_FLAGS,
    PROOF_FLAGS,
    RUN_FLAGS,
    VERSION,
    flag,
)
from irtool.cli.run_options import arrays_from, check_options, limits_from, proving_options
from irtool.cli.terminal import Terminal
from irtool.driver.arrays import save_arrays
from irtool.driver.comparing import compare, save_replay
from irtool.driver.running import as_module, run
from irtool.interp.faults import Fault
from irtool.interp.kernels import ONE_PROGRAM
from irtool.interp.options import Limits
from irtool.ir.diagnostics import IRError
from irtool.ir.writing import replaceable

_EXPECT_TOLERANCE = 1e-4
_DESCRIPTION = """Run a function of FILE on NumPy, and print each result as an MLIR attribute.

With --compare, run every function of both files on the same inputs. The exit status is then 0 when
all are equal, 1 when one differs, and 3 when anything could not be checked.

With --bisect, find the pass that broke a program in a compiler's log of IR dumps.
"""

_SECTIONS = {
    "Running": [
        flag("--entry", "The function (default: main, else the only public one).", "NAME"),
        flag("--native", "Compile the function with LLVM, in place of interpreting it."),
        *RUN_FLAGS,
        *PLUGIN_FLAGS,
    ],
    "Results": [
        flag("--outputs", "Save the results as arrays out0, out1...", "FILE.npz"),
        flag("--expect", "Fail unless the results match arrays out0, out1...", "FILE.npz"),
        flag("--compare", "Check that this file does what FILE does.", "OTHER"),
        flag("--bisect", "Find the first dump in this log that does something else.", "LOG"),
        flag("--original", "With --bisect: the compiler's input.", "FILE"),
        *PROOF_FLAGS,
        ALLOW_UNCHECKED,
        flag(
            "--tolerance",
            "Let floats differ by T * (1 + |expected|); for --expect, the 1 shrinks to the array's "
            "largest magnitude. Default: 1e-4 for --expect, else 0.",
            "T",
            type=click.FloatRange(0, 1e300),
        ),
    ],
    "About": [
        MAX_INPUT_SIZE,
        VERSION,
        HELP,
    ],
}


class RunCommand(Command):
    def run(self, ctx: click.Context) -> int:
        flags, terminal = ctx.params, ctx.obj
        if ctx.args:
            raise click.UsageError("give one file; to compare two, write `A --compare B`")
        if isnan(flags["tolerance"] or 0):
            raise click.UsageError("--tolerance needs a number")
        if flags["native"] and (flags["compare"] or flags["bisect"]):
            raise click.UsageError("a check runs natively by itself, so it takes no --native")
        if flags["compare"] is None and (flags["prove"] or flags["proof_budget"] is not None):
            raise click.UsageError("--prove and --proof-budget go only with --compare")
        if flags["bisect"] is not None:
            return _bisect(flags, terminal)
        if flags["original"] is not None:
            raise click.UsageError("--original goes only with --bisect")
        if flags["compare"] is None:
            for name in ("trials", "no-alias"):
                if flags[name.replace("-", "_")]:
                    raise click.UsageError(f"--{name} goes only with --compare")
            return _run(flags, terminal)
        if flags["outputs"] is not None or flags["expect"] is not None:
            raise click.UsageError("--compare goes with neither --outputs nor --expect")
        if flags["file"] == flags["compare"] == "-":
            raise click.UsageError("only one of the two files can come from stdin")
        return _compare(flags, terminal)


def _run(flags: dict[str, Any], terminal: Terminal) -> int:
    module = as_module(read_source(flags["file"], flags["max_input_size"]))
    limits = limits_from(flags, Limits())
    if (outputs := flags["outputs"]) is not None:
        read = {
            "the program": flags["file"],
            "--inputs": flags["inputs"],
            "--expect": flags["expect"],
        }
        refuse_to_overwrite(outputs, read)
        with writing(outputs):
            replaceable(outputs)
    inputs, expected = (arrays_from(flags[name], limits) for name in ("inputs", "expect"))
    try:
        done = run(
            module,
            inputs,
            entry=flags["entry"],
            seed=flags["seed"],
            limits=limits,
            progress=terminal.progress.show,
            grid=flags["grid"],
            native=flags["native"],
        )
    except Fault as fault:
        terminal.progress.clear()
        write_stdout(fault.printed)
        raise
    finally:
        terminal.progress.clear()
    if outputs is not None:
        with writing(outputs):
            save_arrays(outputs, done.arrays())
    ends_line = bool(done.results) and done.printed[-1:] not in ("", "\n")
    write_stdout(done.printed + "\n" * ends_line + "".join(f"{each}\n" for each in done.results))
    if expected is not None:
        tolerance = _EXPECT_TOLERANCE if flags["tolerance"] is None else flags["tolerance"]
        within = f"'{flags['expect']}' within a tolerance of {tolerance:g}"
        if mismatch := done.mismatch(expected, tolerance):
            error = IRError(f"the results do not match {within}: {mismatch}")
            if inputs is None and "in0" in expected:
                raise error.note(f"the inputs were random; add --inputs {flags['expect']}")
            if done.grid == ONE_PROGRAM and flags["grid"] is None:
                raise error.note("only one program of the kernel ran; --grid sets how many do")
            raise error
        terminal.log(f"the results match {within}\n")
    return 0


def _compare(flags: dict[str, Any], terminal: Terminal) -> int:
    sources = [read_source(flags[name], flags["max_input_size"]) for name in ("file", "compare")]
    options = proving_options(flags, terminal)._replace(tolerance=flags["tolerance"] or 0.0)
    before, after = map(as_module, sources)
    try:
        report = compare(before, after, options, flags["entry"])
    finally:
        terminal.progress.clear()
    lines = []
    for finding in report.findings:
        lines.append(str(finding))
        if finding.verdict == "different" and options.inputs is None:
            lines.append("  " + save_replay(finding, options, *[each.text for each in sources]))
    write_stdout("".join(printable(line) + "\n" for line in [*lines, report.summary()]))
    if report.different:
        return FAILED
    return 0 if report or flags["allow_unchecked"] else UNCHECKED


def _bisect(flags: dict[str, Any], terminal: Terminal) -> int:
    from irtool.driver.bisecting import bisect

    if flags["file"] != "-" or any(flags[name] for name in ("compare", "outputs", "expect")):
        raise click.UsageError("--bisect takes only a log, and its compiler's input as --original")
    if flags["bisect"] == flags["original"] == "-":
        raise click.UsageError("only one of the two files can come from stdin")
    original = flags["original"] and read_source(flags["original"], flags["max_input_size"])
    options = check_options(flags, terminal)._replace(tolerance=flags["tolerance"] or 0.0)
    try:
        with read_lines(flags["bisect"]) as log:
            answer = bisect(flags["bisect"], log, original or None, options, flags["entry"])
    finally:
        terminal.progress.clear()
    write_stdout("".join(printable(line) + "\n" for line in answer.lines))
    if answer.verdict == "different":
        return FAILED
    return 0 if answer.verdict == "equal" or flags["allow_unchecked"] else UNCHECKED


command = RunCommand(
    "irtool-run",
    [click.Argument(["file"], default="-")],
    _SECTIONS,
    help=_DESCRIPTION,
    context_settings={"allow_extra_args": True},
)
