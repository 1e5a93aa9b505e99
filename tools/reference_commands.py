"""docs/reference/flags.md and input.md, from the commands' flags and the reader's docstrings."""

from inspect import cleandoc

from markup import NOTICE, module_sections, prose, table

from irtool.cli import opt_command, reduce_command, run_command

FLAGS = """\
Flags are spelled as for `mlir-opt`: with one dash or two, and never abbreviated. A switch also
takes `=0` or `=1`. A value in brackets is optional and attaches with `=`; any other may also follow
as the next argument. Each [pass](passes.md) is a flag of `irtool` too.
[The `irtool` command](../guides/command-line.md) has examples and the exit statuses."""
INPUT = "[What irtool reads](../guides/reading-mlir.md) introduces these topics with examples."


def flags_page():
    yield "# Flags"
    yield NOTICE
    yield FLAGS
    for command in (opt_command.command, run_command.command, reduce_command.command):
        yield f"## `{command.name}`"
        if command.help:
            yield prose(cleandoc(command.help))
        for title, flags in command.sections.items():
            yield f"### {title}"
            rows = [(*flag.help_row(), flag.details) for flag in flags]
            rows = [(f"`{n.replace(', ', '`, `')}`", prose(f"{a} {b}")) for n, a, b in rows]
            yield table(["Flag", "Effect"], rows)


def input_page():
    yield "# The rules of reading"
    yield NOTICE
    yield INPUT
    yield from map(module_sections, ["syntax.foreign", "syntax.versions", "driver.decoding"])
