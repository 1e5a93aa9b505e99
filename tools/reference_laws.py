"""The page of the patterns of `--canonicalize`, from their docstrings."""

import re
from importlib import import_module
from inspect import cleandoc

from markup import NOTICE, prose

import irtool.dialects  # noqa: F401
from irtool.ir import registry
from irtool.passes import canonicalize
from irtool.passes.canonicalize import general
from irtool.passes.canonicalize.constants import ConstantPool
from irtool.rewrite.canonical import canonical_patterns

INTRODUCTION = """\
These are the rewrite patterns of [`--canonicalize`](passes.md#--canonicalize). The heading of each
is the name that the options `disable-patterns` and `enable-patterns` take. Where patterns of
several dialects share a name, it stands for all of them.

The examples are abbreviated MLIR, which irtool cannot read. An op is often written in the place of
its result, and a constant as its value. Types and operands that do not matter are left out. `A`,
`B` and `C` stand for any ops, and `use(%x)` for any op that uses `%x`. Commas separate several
values or several cases. An example shows one step, and other patterns may go on from there."""

# The modules that belong to no one dialect, in the order of the page.
SHARED = {
    "general": "Constant operands",
    "constants": "Sharing constants",
    "algebra": "Algebraic laws",
    "regions": "Blocks and branches",
    "control_flow": "Loops and conditions",
    "shaped": "Tensors and memrefs",
}


def pattern_functions():
    ops = [op for dialect in list(registry.dialects) for op in registry.ops_of(dialect).values()]
    # One dialect's module may add patterns for another's ops, so all load before any is listed.
    for op in ops:
        canonical_patterns(op)
    rules = [*general.PATTERNS, *(rule for op in ops for rule in canonical_patterns(op))]
    functions = {ConstantPool.share_constant, *(rule.function for rule in rules)}
    return sorted(functions, key=lambda each: (each.__module__, each.__code__.co_firstlineno))


def law(function):
    text = cleandoc(function.__doc__ or "")
    parts = re.fullmatch(r"(.+)\n\n(Before: +\S.*\nAfter: +\S.*)", text, re.DOTALL)
    if parts is None:
        raise SystemExit(
            f"the docstring of {function.__module__}.{function.__name__} must say what the pattern"
            " does, and end in a paragraph with the lines 'Before: ...' and 'After: ...'"
        )
    yield f"### `{function.__name__.strip('_').replace('_', '-')}`"
    yield prose(parts[1].replace("\n\n", "\n", 1))
    yield f"```text\n{parts[2]}\n```"


def laws_page():
    package = canonicalize.__name__ + "."
    sections = {module: [] for module in SHARED}
    for function in pattern_functions():
        module = function.__module__.removeprefix(package).partition(".")[0]
        sections.setdefault(module, []).append(function)
    titles = {module: SHARED.get(module, f"`{module}`") for module in sections}
    yield "# Canonicalization laws"
    yield NOTICE
    yield INTRODUCTION
    yield "\n".join(
        f"- [{title}](#{title.strip('`').lower().replace(' ', '-')})" for title in titles.values()
    )
    for module, functions in sections.items():
        yield f"## {titles[module]}"
        yield prose(cleandoc(import_module(package + module).__doc__))
        for function in functions:
            yield from law(function)
