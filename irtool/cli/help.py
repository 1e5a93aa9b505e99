"""The answers to `irtool --help`, `--help PASS` and `--list-passes`."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill, indent

import click

from irtool.cli.opt_flags import SECTIONS
from irtool.driver.examples import run_example
from irtool.ir.diagnostics import suggestion
from irtool.ir.runtime import room_for_ir
from irtool.rewrite.options import Option, spell
from irtool.rewrite.passes import Pass, lookup_pass, pass_names

_WIDTH = 79
_FIRST_COLUMN = 27
_FLAGS = [flag for section in SECTIONS.values() for flag in section]
_MAIN_FLAGS = {
    "-o",
    "--emit",
    "-O2",
    "--split-input-file",
    "--pass-pipeline",
    "--load-pass-plugin",
    "--remarks",
    "--print-diff",
    "--check-equivalence",
    "--keep-names",
    "--list-passes",
}
_OPENING = """\
Usage: irtool [FILE] [FLAGS]
Read MLIR from FILE or stdin, run passes in the order of their flags, and print
it. A pass takes options as in --canonicalize="max-iterations=3 top-down".
`irtool --help NAME` explains a flag, or shows a pass with a before and after.
"""


def overview() -> str:
    """The main flags get a line each; passes and minor flags only their names."""
    main = [flag for flag in _FLAGS if set(flag.opts) & _MAIN_FLAGS]
    minor = [flag.opts[-1] for flag in _FLAGS if flag not in main]
    return "\n".join(
        [
            _OPENING,
            "Passes:\n" + _wrapped(" ".join(f"--{name}" for name in pass_names())),
            "Flags:\n" + _table([flag.help_row() for flag in main]),
            "More flags:\n" + _wrapped(" ".join(_shortened(minor))),
        ]
    )


def _shortened(names: Sequence[str]) -> list[str]:
    """One entry for the many flags that dump IR."""
    family = "--mlir-print-ir-"
    return list(dict.fromkeys(family + "*" if n.startswith(family) else n for n in names))


def explain(topic: str) -> str:
    """A pass, or the flags whose names start so."""
    name = topic.lstrip("-")
    if kind := lookup_pass(name):
        return _pass_help(kind)
    flags = {n.lstrip("-"): flag for flag in _FLAGS for n in flag.opts}
    family = [flag for n, flag in flags.items() if n.startswith(name.rstrip("*"))]
    if name not in flags and not family:
        hint = suggestion(name, [*pass_names(), *flags]) or "; see `irtool --help`"
        raise click.UsageError(f"there is no pass or flag '{name}'{hint}")
    chosen = [flags[name]] if name in flags else family
    return _table([(flag.help_row()[0], f"{flag.help} {flag.details}") for flag in chosen])


def pass_listing() -> str:
    rows = []
    loaded = pass_names(installed=False)
    for kind in filter(None, map(lookup_pass, loaded)):
        rows.append((f"--{kind.name}", kind.summary()))
        rows += [("  " + left, right) for left, right in map(option_row, kind.options.values())]
    installed = [name for name in pass_names() if name not in loaded]
    rows += [(f"--{name}", f"Installed; see `irtool --help {name}`.") for name in installed]
    return "Passes:\n" + _table(rows)


def option_row(option: Option) -> tuple[str, str]:
    has_default = option.default is not None and spell(option.default)
    default = f" Default: {spell(option.default)}." if has_default else ""
    return f"{option.name}={option.placeholder}", option.help + default


def _pass_help(kind: type[Pass]) -> str:
    introduction, details = kind.description()
    parts = [f"--{kind.name}\n" + _prose(introduction)]
    if kind.options:
        parts.append("Options:\n" + _table([option_row(each) for each in kind.options.values()]))
    with room_for_ir():
        example = run_example(kind)
    if example:
        parts.append("Before:\n" + indent(example.before, "  "))
        parts.append(f"After {example.flag}:\n" + indent(example.after, "  "))
    if details:
        parts.append(_prose(details))
    return "\n".join(parts)


def _prose(text: str) -> str:
    """Lays out the paragraphs, `# Headings` and `- lists` of a docstring."""
    blocks = []
    for paragraph in filter(None, text.split("\n\n")):
        if paragraph.startswith("# "):
            blocks.append(f"{paragraph[2:]}:")
        elif paragraph.startswith("- "):
            items = paragraph[2:].split("\n- ")
            blocks.append("".join(_wrapped(item, "  - ") for item in items))
        else:
            blocks.append(_wrapped(paragraph))
    return "\n".join(blocks)


def _wrapped(text: str, first: str = "  ") -> str:
    lines = fill(
        " ".join(text.split()),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return (lines or first.rstrip()) + "\n"


def _table(rows: Sequence[tuple[str, str]]) -> str:
    text = ""
    for left, right in rows:
        if len(left) > _FIRST_COLUMN - 2:
            text, left = f"{text}  {left}\n", ""
        text += _wrapped(right, f"  {left:<{_FIRST_COLUMN}}")
    return text
