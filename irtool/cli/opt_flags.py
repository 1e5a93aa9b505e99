"""The flags of `irtool`, other than those of passes, by their section of the help."""

from __future__ import annotations

import click

from irtool.cli.flag import (
    ALLOW_UNCHECKED,
    MAX_INPUT_SIZE,
    PLUGIN_FLAGS,
    PROOF_FLAGS,
    RUN_FLAGS,
    VERSION,
    flag,
)
from irtool.driver.chunks import DEFAULT_MARKER
from irtool.driver.settings import EMITTERS

_FORMS = ["mlir", *EMITTERS]

SECTIONS = {
    "Input and output": [
        flag(
            "-o output",
            "Write here, whole or not at all.",
            "FILE",
            default="-",
            details="`-` is stdout. The file is replaced in one step, and only if every chunk "
            "succeeded, so an error, Ctrl-C or a full disk leaves it as it was. That "
            "needs a writable folder. The file keeps its permissions, and a symbolic link "
            "is followed. A device or a named pipe is written in place.",
        ),
        flag(
            "--emit",
            f"Print as {', '.join(_FORMS[:-1])} or {_FORMS[-1]}.",
            "FORM",
            type=click.Choice(_FORMS),
            default="mlir",
            details="`mlir` is the default. `llvm` and `spirv` translate the llvm dialect to LLVM "
            "IR or a SPIR-V binary. `checks` prints the FileCheck lines that match the "
            "result; give it the same printing flags as the test's `RUN` line. The lines "
            "pass under LLVM's `FileCheck` and PyPI's `filecheck`, also with "
            "`--enable-var-scope`. They capture values and aliases, so those names may "
            "change. Each function starts a `CHECK-LABEL`, within which no line may come "
            "or go. A blank line parts the chunks of a split file.",
        ),
        flag(
            "--opencl-metadata",
            "List kernels in the short (default) or the spir form.",
            "FORM",
            type=click.Choice(["short", "spir"]),
        ),
        flag(
            "--split-input-file",
            f"Cut the input at each `{DEFAULT_MARKER}`.",
            "MARKER",
            bare=DEFAULT_MARKER,
            details="Each chunk is treated as a file of its own. A bad chunk is reported at its "
            "line in the file, and prints nothing. The others still print, and the status "
            "is 1.",
        ),
        flag(
            "--output-split-marker",
            "Put this line between the outputs.",
            "TEXT",
            default=DEFAULT_MARKER,
            details="The default is `// -----`.",
        ),
        flag(
            "--allow-unregistered-dialect",
            "Accept near misses of known op names.",
            details="An example is `airth.addf`. Other foreign ops need no flag.",
        ),
        flag(
            "--no-implicit-module",
            "Do not wrap the input in a module.",
            details="The input must then be one op.",
        ),
        MAX_INPUT_SIZE,
    ],
    "Running passes": [
        flag("-O2", "Make tensor programs fast, bit for bit.", "TARGET", bare=" ", is_ordered=True),
        flag("-Ofast", "Faster, with other rounding.", "TARGET", bare=" ", is_ordered=True),
        flag("--dump-pass-pipeline", "Show the passes, as text that -p takes."),
        flag(
            "-p --pass-pipeline",
            "As in 'builtin.module(func.func(cse))'.",
            "TEXT",
            details="The outer name is that of the top op. An inner name selects the ops of that "
            "name directly inside, which must be isolated from above or foreign, as "
            "`gpu.module` is. `any` selects all such ops. A pass that meets no op in the "
            "whole file gets a warning. A pipeline cannot be mixed with pass flags.",
        ),
        *PLUGIN_FLAGS,
        flag(
            "--remarks",
            "Say what each pass did, and why it did not.",
            details="This also reports each declared op that stays foreign, with the reason.",
        ),
        flag(
            "--show-distributions",
            "Draw which warp and lane holds each element of a tile.",
            details="The drawing shows the distributed tiles that are left after the passes.",
        ),
        flag(
            "--print-diff",
            "Show what each pass changed.",
            details="This is a unified diff, with the input's value names.",
        ),
        flag(
            "--mlir-print-ir-before",
            "Show the IR before these passes.",
            "PASSES",
            multiple=True,
            details="Commas separate the names.",
        ),
        flag(
            "--mlir-print-ir-after",
            "Show the IR after these passes.",
            "PASSES",
            multiple=True,
            details="Commas separate the names.",
        ),
        flag("--mlir-print-ir-before-all", "Show the IR before every pass."),
        flag("--mlir-print-ir-after-all", "Show the IR after every pass."),
        flag(
            "--mlir-print-ir-after-change",
            "Only after a pass that changed it.",
            details="Alone, this applies to every pass.",
        ),
        flag(
            "--mlir-print-ir-after-failure",
            "Only after a pass that failed.",
            details="Alone, this applies to every pass.",
        ),
        flag(
            "--mlir-print-ir-module-scope",
            "Always show the whole module.",
            details="Otherwise a dump shows only the op that the pass ran on.",
        ),
        flag(
            "--mlir-timing",
            "Report the time of each step.",
            details="This is the wall time of reading, verifying, each pass and printing, summed "
            "over chunks.",
        ),
        flag(
            "--mlir-pass-statistics",
            "Report what each pass counted.",
            details="An example is how often each pattern fired.",
        ),
        flag(
            "--mlir-disable-threading",
            "Use one core.",
            details="Otherwise, on Linux, the chunks of a long split file are shared among all "
            "cores, unless you ask for timing, statistics, plugins or checks on passes.",
        ),
    ],
    "Checking": [
        flag(
            "--verify-diagnostics",
            "Match diagnostics with expected-* comments.",
            "only-expected",
            bare="all",
            type=click.Choice(["all", "only-expected"]),
            details="irtool succeeds exactly when they match; with `only-expected`, other "
            "diagnostics may occur too. A comment expects an `error`, `warning`, `remark` "
            "or `note` that contains the text in `{{ }}`. It speaks of its own line, or "
            "of `@+N`, `@-N`, `@above` or `@below` (the nearest line without such a "
            "comment), or `@unknown` (no place). After `-re`, inner `{{ }}` hold regular "
            "expressions.",
        ),
        flag(
            "--verify-each",
            "Verify after each pass (on by default).",
            "0",
            bare="1",
            default=True,
            details="The input is always verified.",
        ),
        flag(
            "--verify-roundtrip",
            "Check that the input prints and reads back.",
            details="Both the custom and the generic form must read back the same.",
        ),
        ALLOW_UNCHECKED,
    ],
    "Checking by running": [
        flag("--check-equivalence", "Run what each pass changed, before and after."),
        *RUN_FLAGS,
        *PROOF_FLAGS,
    ],
    "Printing": [
        flag("--keep-names", "Keep the input's value names."),
        flag(
            "--mlir-version",
            "Spell the output for this MLIR, not for the input's.",
            "22|24",
            type=click.Choice(["22", "24"]),
        ),
        flag("--mlir-print-op-generic", "Print the generic form."),
        flag(
            "--mlir-print-local-scope",
            "Print no aliases.",
            details="Attributes and locations are printed in place.",
        ),
        flag("--mlir-print-debuginfo", "Print locations."),
        flag("--mlir-use-nameloc-as-prefix", "Name values after their locations."),
        flag(
            "--mlir-elide-elementsattrs-if-larger",
            "Leave out constants of over N elements.",
            "N",
            type=click.IntRange(0),
        ),
        flag(
            "--mlir-elide-resource-strings-if-larger",
            "Leave out resources of over N characters.",
            "N",
            type=click.IntRange(0),
        ),
    ],
    "About": [
        flag("--list-passes", "List the passes and their options."),
        flag("--show-dialects", "List the known dialects."),
        flag(
            "--completion",
            "Print the script that completes flags in this shell.",
            "SHELL",
            type=click.Choice(["bash", "zsh", "fish"]),
            details="The shell is `bash`, `zsh` or `fish`.",
        ),
        VERSION,
        flag(
            "-h --help",
            "Show this help.",
            details="`--help NAME` shows a pass with its options and a before and after, or the "
            "flags whose names start with `NAME`.",
        ),
    ],
}
