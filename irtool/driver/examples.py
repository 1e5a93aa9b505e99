"""Runs the example of a pass, so that what the help shows is what the pass does."""

from __future__ import annotations

from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source
from irtool.ir.verifier import verify
from irtool.rewrite.manager import PassManager, Pipeline
from irtool.rewrite.passes import Pass
from irtool.rewrite.pipeline_text import parse_pass
from irtool.syntax import PrintOptions, parse, print_op

_BUILT_IN = Path(__file__).parents[1] / "passes" / "examples"
_OPTIONS = "// options:"


class Example(NamedTuple):
    flag: str
    before: str
    after: str
    """The IR, or the error of a pass that fails on the example."""
    fails: bool


def run_example(kind: type[Pass]) -> Example | None:
    text = dedent(kind.example or _built_in(kind.name)).strip()
    if not text:
        return None
    options = text.partition("\n")[0][len(_OPTIONS) :].strip() if text.startswith(_OPTIONS) else ""
    flag = f'--{kind.name}="{options}"' if options else f"--{kind.name}"
    step = parse_pass(kind, Source(f"<example of --{kind.name}>", options))
    root = parse(Source(f"<example of --{kind.name}>", text))
    verify(root)
    before = _shown(root)
    try:
        PassManager().run(Pipeline([step]), root)
    except IRError as error:
        return Example(flag, before, f"error: {error.diagnostic.message}\n", fails=True)
    verify(root)
    return Example(flag, before, _shown(root), fails=False)


def _built_in(name: str) -> str:
    file = _BUILT_IN / f"{name}.mlir"
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def _shown(root: Operation) -> str:
    """The text, without a module that says nothing."""
    text = print_op(root, PrintOptions(keep_names=True))
    aliases, opener, rest = ("\n" + text).partition("\nmodule {\n")
    body, _, resources = ("\n" + rest).rpartition("\n}\n")
    return f"{aliases}{dedent(body)}\n{resources}".lstrip() if opener else text
