"""Writes the generated pages into the folder `reference` of the folder given: `make docs`."""

import re
import sys
from inspect import cleandoc
from pathlib import Path

from abilities import ABILITIES
from markup import NOTICE, prose, table
from reference_api import api_page
from reference_commands import flags_page, input_page
from reference_laws import laws_page
from reference_semantics import semantics_page

import irtool.dialects
import irtool.passes  # noqa: F401
from irtool.cli.help import option_row
from irtool.driver.examples import run_example
from irtool.ir import registry
from irtool.ir.runtime import room_for_ir
from irtool.rewrite.passes import lookup_pass, pass_names

PASSES = """\
`irtool --help PASS` shows the same text for one pass. With `--remarks`, a pass says what it changed
and why it left something alone. A *foreign op* is one that irtool does not declare; every pass
[assumes the worst of it](../guides/reading-mlir.md#foreign-ops)."""
DIALECTS = """\
irtool declares the ops below: it verifies them, prints them as `mlir-opt` does, and lets passes
work on them. In a *complete* dialect, any other op is an error. In a *partial* one, and in every
dialect not listed here, any other op is [carried through](../guides/reading-mlir.md). A
[plugin](../guides/plugins.md) can declare more.

The column *Reads* counts the ops that irtool declares. Each other column counts those that it can
treat in one of these ways, for at least some types:"""
FIELDS = """\
Functions and most terminators are missing from these counts, because the op around them or the pass
itself handles them.

An op's fields are its operands, attributes and regions, and after the arrow its results. `?` marks
an optional one and `...` a list."""


def summary(kind):
    return prose(cleandoc(kind.__doc__ or "").partition("\n\n")[0])


def code(language, text):
    return f"```{language}\n" + "".join(f"{line.rstrip()}\n" for line in text.splitlines()) + "```"


def pass_section(kind):
    yield f"## `--{kind.name}`"
    introduction, details = kind.description()
    yield prose(introduction)
    if kind.options:
        rows = [option_row(option) for option in kind.options.values()]
        yield table(["Option", "Effect"], [(f"`{name}`", prose(help)) for name, help in rows])
    if example := run_example(kind):
        yield code("mlir", example.before)
        yield f"`{example.flag}` {'says' if example.fails else 'makes that'}:"
        yield code("text" if example.fails else "mlir", example.after)
    if details:
        yield re.sub(r"(?m)^# ", "### ", prose(details))


def passes_page():
    kinds = [lookup_pass(name) for name in pass_names(installed=False)]
    yield "# Passes"
    yield NOTICE
    yield PASSES
    yield table(["Pass", "Job"], [(f"[`--{k.name}`](#--{k.name})", summary(k)) for k in kinds])
    for kind in kinds:
        yield from pass_section(kind)


def signature(op):
    def spelled(field):
        arity = getattr(field, "arity", "one" if getattr(field, "required", True) else "optional")
        return (getattr(field, "key", "") or field.name) + {"optional": "?", "many": "..."}.get(
            arity, ""
        )

    fields = op.definition.fields.values()
    results = op.definition.results.fields
    given = ", ".join(spelled(field) for field in fields if field not in results)
    return given + (" → " + ", ".join(map(spelled, results)) if results else "")


def abilities_of(op):
    return ", ".join(can.__name__ for can in ABILITIES if can(op))


def dialects_page():
    dialects = {name: registry.ops_of(name) for name in sorted(registry.dialects)}
    yield "# Dialects"
    yield NOTICE
    yield DIALECTS
    yield "\n".join(f"- It *{can.__name__}* if {can.__doc__}." for can in ABILITIES)
    # One dialect's module may add entries for another's ops, so all load before any is counted.
    for op in registry.loaded_ops():
        abilities_of(op)
    yield table(
        ["Dialect", "Extent", "Reads", *(can.__name__.title() for can in ABILITIES)],
        [
            (
                f"[`{name}`](#{name})" if ops else f"`{name}`",
                "complete" if registry.dialects[name].complete else "partial",
                str(len(ops) or "only attributes"),
                *(str(sum(map(can, ops.values())) or "") for can in ABILITIES),
            )
            for name, ops in dialects.items()
        ],
    )
    yield FIELDS
    for dialect, ops in dialects.items():
        if ops:
            yield f"## `{dialect}`"
            rows = [
                (f"`{name}`", signature(op), summary(op), abilities_of(op))
                for name, op in sorted(ops.items())
            ]
            yield table(["Op", "Fields", "Note", "Support"], rows)


PAGES = {
    "api.md": api_page,
    "dialects.md": dialects_page,
    "flags.md": flags_page,
    "input.md": input_page,
    "laws.md": laws_page,
    "passes.md": passes_page,
    "semantics.md": semantics_page,
}


def main(folder):
    pages = Path(folder, "reference")
    pages.mkdir(exist_ok=True)
    with room_for_ir():
        for name, page in PAGES.items():
            (pages / name).write_text("\n\n".join(page()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
