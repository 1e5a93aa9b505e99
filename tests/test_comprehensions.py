"""No comprehension binds a global name that its function also reads.

Python 3.12 inlines comprehensions, and can then take that name for an unbound local.
"""

import ast

import pytest
from support import ROOT

INLINED = (ast.ListComp, ast.SetComp, ast.DictComp)


def variables(comprehension):
    targets = [node for each in comprehension.generators for node in ast.walk(each.target)]
    return {node.id for node in targets if isinstance(node, ast.Name)}


def names_outside_their_comprehension(node, bound=frozenset()):
    """Yields each name, and whether it is assigned there."""
    if isinstance(node, (*INLINED, ast.GeneratorExp)):
        bound = bound | variables(node)
    match node:
        case ast.Name(name, context) if name not in bound:
            yield name, isinstance(context, ast.Store)
        case ast.arg(name) | ast.MatchAs(name=name) | ast.MatchStar(name):
            yield name, True
    if not isinstance(node, ast.arg):
        for child in ast.iter_child_nodes(node):
            yield from names_outside_their_comprehension(child, bound)


def clashes(source):
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef):
            parts = [function.args, *function.body]
            names = [name for part in parts for name in names_outside_their_comprehension(part)]
            read = {name for name, _ in names} - {name for name, assigned in names if assigned}
            for node in ast.walk(function):
                if isinstance(node, INLINED):
                    yield from ((node.lineno, name) for name in variables(node) & read)


def test_no_comprehension_hides_a_global_that_its_function_reads():
    files = list((ROOT / "irtool").rglob("*.py"))
    found = [(path.name, *clash) for path in files for clash in clashes(path.read_text())]
    assert files and found == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return [type for type in xs], {type(x) for x in xs}", [(1, "type")]),
        ("return [type for type in xs], {type for type in xs}", []),
        ("type = xs; return [type for type in type]", []),
    ],
)
def test_a_clash_is_told_from_a_reused_name(body, expected):
    assert list(clashes(f"def f(xs): {body}")) == expected
