"""The page on semantics: the docstrings of the modules below, each from its first heading on."""

import ast
import re
from pathlib import Path

import irtool

INTRODUCTION = """\
These are the exact rules behind the guides on [running](../guides/running.md),
[checking](../guides/checking.md) and [miscompiles](../guides/miscompiles.md)."""
PARTS = {
    "Running a program": [
        "interp/parameters.py",
        "interp/values/numerics.py",
        "interp/values/data.py",
        "interp/faults.py",
        "interp/races/tasks.py",
        "interp/tensor_buffers.py",
        "interp/arrays/__init__.py",
        "interp/compiled/__init__.py",
        "check/native/__init__.py",
    ],
    "Rules of single dialects": [
        "interp/dialects/vector/__init__.py",
        "interp/dialects/stablehlo/__init__.py",
        "interp/dialects/check.py",
        "interp/buffer_views.py",
        "interp/dialects/tt/__init__.py",
        "interp/dialects/ttg/__init__.py",
        "interp/dialects/llvm/__init__.py",
    ],
    "Comparing two programs": [
        "check/changes.py",
        "check/compare/trials.py",
        "interp/nondeterminism.py",
        "check/pairing.py",
        "check/compare/external_stubs.py",
        "check/call_chains.py",
        "check/compare/search.py",
        "check/aiming/__init__.py",
        "check/compare/aliasing.py",
        "driver/arrays.py",
    ],
    "Finding a miscompile": ["check/bisect/__init__.py", "check/reduce/__init__.py"],
}


def rules_of(module):
    source = (Path(irtool.__file__).parent / module).read_text(encoding="utf-8")
    docstring = ast.get_docstring(ast.parse(source))
    return re.sub(r"(?m)^# ", "### ", docstring[docstring.index("\n# ") + 1 :])


def sections():
    yield INTRODUCTION
    for title, modules in PARTS.items():
        yield f"## {title}"
        yield from map(rules_of, modules)
