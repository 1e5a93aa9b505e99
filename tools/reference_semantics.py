"""The page on semantics: the docstrings of the modules below, each from its first heading on."""

import re

from markup import NOTICE, module_sections

INTRODUCTION = """\
These are the exact rules behind the guides on [running](../guides/running.md),
[checking](../guides/checking.md) and [miscompiles](../guides/miscompiles.md)."""
PARTS = {
    "Running a program": [
        "interp.parameters",
        "interp.values.numerics",
        "interp.values.data",
        "interp.faults",
        "interp.races.tasks",
        "interp.tensor_buffers",
        "interp.arrays",
        "interp.compiled",
        "check.native",
    ],
    "Rules of single dialects": [
        "interp.dialects.vector",
        "interp.dialects.stablehlo",
        "interp.dialects.check",
        "interp.buffer_views",
        "interp.dialects.tt",
        "interp.dialects.ttg",
        "interp.dialects.llvm",
    ],
    "Comparing two programs": [
        "check.changes",
        "check.compare.trials",
        "interp.nondeterminism",
        "check.pairing",
        "check.compare.external_stubs",
        "check.call_chains",
        "check.compare.search",
        "check.aiming",
        "check.compare.aliasing",
        "check.prove",
        "driver.arrays",
    ],
    "Finding a miscompile": ["check.bisect", "check.reduce"],
}


def semantics_page():
    yield "# Semantics"
    yield NOTICE
    yield INTRODUCTION
    for title, modules in PARTS.items():
        yield f"## {title}"
        for module in modules:
            yield re.sub(r"(?m)^## ", "### ", module_sections(module))
