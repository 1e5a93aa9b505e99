"""The `irtool-reduce` command: shrinks a program while it still shows a failure."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from typing import Any

import click

from irtool.check.reduce.search import Candidate, Reducer
from irtool.cli.command import Command
from irtool.cli.files import read_source, refuse_to_overwrite, writing
from irtool.cli.flag import HELP, MAX_INPUT_SIZE, PLUGIN_FLAGS, RUN_FLAGS, VERSION, flag
from irtool.cli.process import usable_cores
from irtool.cli.run_options import check_options
from irtool.cli.terminal import Terminal
from irtool.driver.interestingness import Interestingness, fails, is_miscompiled, passes_test
from irtool.driver.running import as_module
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import counted
from irtool.ir.runtime import room_for_ir
from irtool.ir.writing import write_file

_DESCRIPTION = """Shrink FILE while it stays interesting. OUT holds the smallest version so far.

Each CMD is split into words as a shell would split it, but no shell runs it.
"""
_SHELL_WORDS = {"|", "&&", "||", ";", "<", ">", "2>&1"}
_TESTS = ("test", "fails", "miscompiled_by")

_SECTIONS = {
    "What is interesting": [
        flag("--test", "CMD exits with 0, given the path as its last argument.", "CMD"),
        flag("--fails", "CMD fails as it does on FILE, given the text on stdin.", "CMD"),
        flag("--saying", "With --fails: what CMD prints must match this.", "REGEX"),
        flag(
            "--miscompiled-by", "CMD reads a program on stdin, and prints one that differs.", "CMD"
        ),
        flag(
            "--timeout",
            "Stop CMD after this long. Default: ten times its time on FILE, and at least 10.",
            "SECONDS",
            type=click.FloatRange(0, 1e6, min_open=True),
        ),
    ],
    "Comparing, with --miscompiled-by": [each for each in RUN_FLAGS if each.name != "inputs"],
    "Input and output": [
        flag("-o output", "Keep the best result here.", "OUT"),
        MAX_INPUT_SIZE,
        *PLUGIN_FLAGS,
        VERSION,
        HELP,
    ],
}


class ReduceCommand(Command):
    def run(self, ctx: click.Context) -> int:
        flags, terminal = ctx.params, ctx.obj
        test = _test(flags, terminal)
        if flags["output"] in (None, "-"):
            raise click.UsageError("name a file for the result, as in `-o reduced.mlir`")
        refuse_to_overwrite(flags["output"], {"the program": flags["file"]})
        try:
            with room_for_ir():
                _reduce(flags, test, terminal)
        finally:
            terminal.progress.clear()
        return 0


def _test(flags: dict[str, Any], terminal: Terminal) -> Interestingness:
    given = [flags[name] for name in _TESTS if flags[name] is not None]
    if len(given) != 1:
        raise click.UsageError("give one of --test, --fails and --miscompiled-by")
    if flags["saying"] is not None and flags["fails"] is None:
        raise click.UsageError("--saying goes only with --fails")
    try:
        command = shlex.split(given[0])
        saying = None if flags["saying"] is None else re.compile(flags["saying"])
    except (ValueError, re.error) as error:
        what = "--saying" if isinstance(error, re.error) else "the command"
        raise click.UsageError(f"cannot read {what}: {error}") from None
    if not command:
        raise click.UsageError("the command is empty")
    if flags["test"] is not None:
        # Some tools, such as Triton, go by the suffix.
        name = "input.mlir" if flags["file"] == "-" else os.path.basename(flags["file"])
        return Interestingness(command, passes_test, name, flags["timeout"])
    options = check_options(flags | {"inputs": None}, terminal)._replace(progress=None)
    judge = is_miscompiled(options) if flags["fails"] is None else fails(saying)
    return Interestingness(command, judge, None, flags["timeout"])


def _reduce(flags: dict[str, Any], test: Interestingness, terminal: Terminal) -> None:
    source = read_source(flags["file"], flags["max_input_size"])
    module = as_module(source)
    if refusal := test.start_from(source.text, module):
        error = IRError(f"'{source.name}' is not interesting to begin with: {refusal.why}")
        if not _SHELL_WORDS.isdisjoint(test.command):
            raise error.note("no shell runs the command; to get one, write \"sh -c '...'\"")
        raise error

    def save(best: Candidate) -> None:
        with writing(flags["output"]):
            write_file(flags["output"], [best.text])

    def show_and_test(texts: Sequence[str]) -> list[bool]:
        terminal.progress.show(f"{reducer.best.op_count} ops left after {reducer.tests} tests")
        return test(texts)

    start = Candidate.printed(module)
    save(start._replace(text=source.text))
    reducer = Reducer(start, show_and_test, width=usable_cores(), improved=save)
    best = reducer.run()
    terminal.progress.clear()
    sizes = f"{counted(start.op_count, 'op')} to {best.op_count}"
    terminal.log(f"reduced {sizes} in {counted(reducer.tests, 'test')}\n")
    if best is start and not test([start.text])[0]:
        terminal.log("nothing could be removed: the input is not interesting as irtool prints it\n")


command = ReduceCommand(
    "irtool-reduce", [click.Argument(["file"], default="-")], _SECTIONS, help=_DESCRIPTION
)
