"""The flags of `irtool`, other than those of passes, by their section of the help."""

from __future__ import annotations

import re
from typing import Any

import click

from irtool.api.chunks import DEFAULT_MARKER
from irtool.cli.command import Flag


def _flag(names: str, help: str, metavar: str | None = None, **settings: Any) -> Flag:
    """Without a `metavar`, a switch."""
    if metavar is None:
        settings["is_flag"] = True
    return Flag(names.split(), help=help, metavar=metavar, **settings)


def _byte_count(text: str) -> int:
    match = re.fullmatch(r"(\d+) ?([kmgt]?)(?:i?b)?", text.lower())
    if match is None:
        raise ValueError(f"'{text}' is not a size such as 500M or 8G")
    return int(match[1]) << 10 * " kmgt".index(match[2] or " ")


SECTIONS = {
    "Input and output": [
        _flag("-o output", "Write here, whole or not at all.", "FILE", default="-"),
        _flag(
            "--split-input-file",
            f"Treat what `{DEFAULT_MARKER}` parts as separate files.",
            "MARKER",
            bare=DEFAULT_MARKER,
        ),
        _flag(
            "--output-split-marker",
            "Put this line between the outputs.",
            "TEXT",
            default=DEFAULT_MARKER,
        ),
        _flag("--allow-unregistered-dialect", "Accept near misses of known op names."),
        _flag("--no-implicit-module", "Do not wrap the input in a module."),
        _flag("--max-input-size", "Raise the limit of 2G.", "SIZE", type=_byte_count, default="2G"),
    ],
    "Running passes": [
        _flag("-p --pass-pipeline", "As in 'builtin.module(func.func(cse))'.", "TEXT"),
        _flag("--remarks", "Say what each pass did, and why it did not."),
        _flag("--print-diff", "Show what each pass changed."),
        _flag(
            "--mlir-print-ir-before", "Show the IR before these passes.", "PASSES", multiple=True
        ),
        _flag("--mlir-print-ir-after", "Show the IR after these passes.", "PASSES", multiple=True),
        _flag("--mlir-print-ir-before-all", "Show the IR before every pass."),
        _flag("--mlir-print-ir-after-all", "Show the IR after every pass."),
        _flag("--mlir-print-ir-after-change", "Only after a pass that changed it."),
        _flag("--mlir-print-ir-after-failure", "Only after a pass that failed."),
        _flag("--mlir-print-ir-module-scope", "Always show the whole module."),
        _flag("--mlir-timing", "Report the time of each step."),
        _flag("--mlir-pass-statistics", "Report what each pass counted."),
        _flag("--mlir-disable-threading", "Use one core."),
    ],
    "Checking": [
        _flag(
            "--verify-diagnostics",
            "Match diagnostics with expected-* comments.",
            "only-expected",
            bare="all",
            type=click.Choice(["all", "only-expected"]),
        ),
        _flag(
            "--verify-each", "Verify after each pass (on by default).", "0", bare="1", default=True
        ),
        _flag("--verify-roundtrip", "Check that the input prints and reads back."),
    ],
    "Printing": [
        _flag("--keep-names", "Keep the input's value names."),
        _flag("--mlir-print-op-generic", "Print the generic form."),
        _flag("--mlir-print-local-scope", "Print no aliases."),
        _flag("--mlir-print-debuginfo", "Print locations."),
        _flag("--mlir-use-nameloc-as-prefix", "Name values after their locations."),
        _flag(
            "--mlir-elide-elementsattrs-if-larger",
            "Leave out constants of over N elements.",
            "N",
            type=click.IntRange(0),
        ),
    ],
    "About": [
        _flag("--list-passes", "List the passes and their options."),
        _flag("--show-dialects", "List the known dialects."),
        _flag("--version", "Show the version."),
        _flag("-h --help", "Show this help."),
    ],
}
