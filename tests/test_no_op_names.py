"""Shared analyses and general passes ask an op for its interfaces, and never for its name."""

import ast
import re

import pytest
from support import ROOT

GENERAL = (
    "analysis",
    "transforms",
    "rewrite",
    "passes/canonicalize",
    "passes/inline",
    "passes/cse.py",
    "passes/loop_invariants.py",
    "passes/symbol_dce.py",
)
DIALECTS = "|".join(path.stem for path in (ROOT / "irtool/dialects").iterdir())
OP_NAME = re.compile(rf"({DIALECTS})\.[\w.]*")
COMPARISONS = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
ALLOWED = {
    # The user gives these names, in a pipeline and in `@pattern("...")`.
    ("rewrite/manager.py", "op.name == name"),
    ("rewrite/patterns.py", "op.name in names"),
    # These ops are made, and not matched.
    ("rewrite/by_name.py", "'arith.constant'"),
    ("transforms/decompositions/stablehlo/products.py", "'linalg.'"),
    # Each op of index is declared as its namesake in arith, and so takes that class's rule.
    ("analysis/integers/dialects/index.py", "'arith.'"),
    # The op's dialect is asked for a constant, whichever it is.
    ("passes/canonicalize/general.py", "op.name.partition('.')"),
    # These are attributes.
    ("analysis/aliases.py", "'llvm.noalias'"),
    ("analysis/targets.py", "'llvm.target_triple'"),
    ("analysis/targets.py", "'llvm.data_layout'"),
}


def is_name(node):
    return isinstance(node, ast.Attribute) and node.attr == "name"


def uses_a_name(node):
    match node:
        case ast.Compare(left, ops, others) if any(isinstance(op, COMPARISONS) for op in ops):
            return any(map(is_name, (left, *others)))
        case ast.Call(ast.Attribute(owner, "startswith" | "endswith" | "partition" | "split")):
            return is_name(owner)
        case ast.Match(subject):
            return is_name(subject)
        case ast.Constant(str(text)):
            return bool(OP_NAME.fullmatch(text))
    return False


def uses_in(source):
    return [ast.unparse(node) for node in ast.walk(ast.parse(source)) if uses_a_name(node)]


@pytest.mark.parametrize("part", GENERAL)
def test_no_op_is_recognized_by_its_name(part):
    package = ROOT / "irtool"
    files = [package / part] if part.endswith(".py") else list((package / part).rglob("*.py"))
    found = {
        (path.relative_to(package).as_posix(), use)
        for path in files
        for use in uses_in(path.read_text())
    }
    assert files and found - ALLOWED == set()


@pytest.mark.parametrize(
    "source",
    [
        "op.name == wanted",
        "op.parent_op.name not in HOSTS",
        "op.name.startswith(prefix)",
        "LOOPS = ('scf.for',)",
        "match op.name:\n  case _: pass",
    ],
)
def test_each_way_to_use_a_name_is_found(source):
    assert uses_in(source)
