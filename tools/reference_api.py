"""docs/reference/api.md, from the docstrings of the public names and of their pinned members."""

import ast
import inspect
import re
import runpy
import sys
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from markup import NOTICE, module_sections, prose

import irtool

MEMBERS = runpy.run_path(str(Path(__file__).parents[1] / "tests/support/public_api.py"))["MEMBERS"]
OPENING = '''\
The names on this page come from `irtool`, are typed, and stay as they are in later versions.
Submodules may change, and so may members and parameters that this page does not explain. As a
library, irtool never prints or exits, and leaves the garbage collector and the recursion limit as
it found them. Bad IR and failed passes raise `IRError`. For a first pass, start with the
[tutorial](../guides/tutorial.md).

```python
import irtool

text = """
func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
  %eight = arith.constant dense<8> : tensor<2xi32>
  %y = arith.muli %x, %eight : tensor<2xi32>
  return %y : tensor<2xi32>
}
"""


@irtool.pattern("arith.muli")
def multiply_by_shifting(op, build):
    x, factor = op.operands
    number = irtool.constant_value(factor)
    if number is None:
        return None
    if number <= 0 or number.bit_count() != 1:
        return irtool.Declined("the factor is no power of two", see=factor)
    return build.create("arith.shli", x, build.constant(number.bit_length() - 1, x.type))


module = irtool.parse(text)
irtool.apply_patterns(module, [multiply_by_shifting])
irtool.run_passes(module, "canonicalize, cse")

assert "arith.shli" in irtool.to_text(module)
assert irtool.evaluate(module, [1, -2])[0].tolist() == [8, -16]
assert irtool.compare(text, module)
```'''
# Each section takes the names that it lists, and then the other names of the modules that it lists.
SECTIONS = {
    "Reading and printing": "parse parse_type parse_attribute to_text verify",
    "Looking at IR": "ir.core constant_value ir.types",
    "Attributes": "Attribute ir.elements ir.python_values ir.affine",
    "Rewriting": "pattern Outcome Declined apply_patterns Builder ir.cloning",
    "Passes": "Pass option run_passes Remarks ir.diagnostics",
    "Running": "evaluate compare check.reports",
    "Declaring ops": "rewrite.canonical api.extending rewrite.constants require_types",
    "Fields": "ir.fields ir.constraints ir.kinds Enumeration",
    "Traits and interfaces": "ir.traits ir.effects ir.algebra ir.symbols dialects.scalar_bodies "
    "dialects.scalars rewrite.decomposition ir.interfaces ir.sizes ir.uniform",
    "Syntax by hand": "syntax.ops.custom syntax.ops.parser syntax.ops.state syntax.ops.printer",
    "Declaring types and attributes": "DialectType DialectAttr ir.declared syntax.attrs.bodies",
}
INTRODUCTIONS = {
    "Attributes": """\
```python
from irtool import AffineDim, AffineMap, parse_attribute, parse_type, to_attribute, to_python

assert to_python(parse_attribute('{sizes = [2, 3], mode = "same"}'))["sizes"] == (2, 3)
assert str(to_attribute([2, 3], parse_type("i64"))) == "array<i64: 2, 3>"
swap = AffineMap(2, 0, [AffineDim(1), AffineDim(0)])
assert to_attribute([swap]) is parse_attribute("[affine_map<(i, j) -> (j, i)>]")
```""",
    "Declaring ops": "[Plugins](../guides/plugins.md#dialects) has examples.",
    "Fields": """\
A field is also the accessor of what it declares. The class's `build` takes the fields as keywords,
with a type for each result that does not follow from the others.""",
    "Traits and interfaces": """\
An op gets a trait or an interface by deriving from it, and a pass asks for one with `isinstance`.
Passes trust them, so a false one can make a wrong program. An op that says nothing of its effects
may do anything.""",
}
SYNTAX = {"Fields": "syntax.formats", "Declaring types and attributes": "syntax.attrs.formats"}
NOT_CALLED = """
    AffineExpr Attribute BodyPrinter BodyReader Builder Diagnostic DialectAttr DialectType
    ElementsAttr Finding IRError OpParser OpPrinter OperationState Pass Remarks Report Scalars
    ShapedType Type Value
"""
ALIASES = {"Outcome": "irtool.rewrite.patterns", "Shape": "irtool.ir.types"}
HOMES = {name: home for home, names in irtool._EXPORTS.items() for name in names.split()}


def names_of(section):
    listed = " ".join(SECTIONS.values()).split()
    for word in SECTIONS[section].split():
        of_module = [name for name, home in HOMES.items() if home == word and name not in listed]
        yield from of_module if "." in word else [word]


def assigned_docstring(owner, name):
    """The string that follows the assignment to `name` in a module or a class."""
    body = ast.parse(inspect.getsource(owner)).body
    body = body[0].body if inspect.isclass(owner) else body
    for statement, following in pairwise(body):
        match statement, following:
            case (
                ast.Assign([ast.Name(target)]) | ast.AnnAssign(ast.Name(target)),
                ast.Expr(ast.Constant(str(text))),
            ) if target == name:
                return inspect.cleandoc(text)
    return ""


def call(name, function, skip=0):
    """A signature without annotations, private parameters and defaults that have no short text."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name[0] != "_"]
    return name + re.sub(r"=(<[^'>]*>+|Ellipsis)", "=...", str(inspect.Signature(bare)))


def constructor(name, kind):
    """The signature of a class, unless it is an op or has no constructor that is promised."""
    if issubclass(kind, irtool.Operation) or name in NOT_CALLED.split():
        return None
    for base in kind.__mro__:
        for method in ("__init__", "__new__"):
            if inspect.isfunction(function := getattr(base, method)) and method in vars(base):
                return call(name, function, skip=1)
    return None


def member(kind, name):
    """How a member is written, and its own docstring, if it has one."""
    owner = next((base for base in kind.__mro__ if name in vars(base)), None)
    found = vars(owner)[name] if owner else None
    function = getattr(found, "__func__", found)
    if inspect.isfunction(function):
        return call(name, function, skip=1), inspect.cleandoc(function.__doc__ or "")
    if isinstance(found, property):
        return name, inspect.cleandoc(found.__doc__ or "")
    return name, assigned_docstring(owner or kind, name)


def entry(name):
    value = getattr(irtool, name)
    yield f"### `{name}`"
    if name in ALIASES:
        yield prose(assigned_docstring(import_module(ALIASES[name]), name))
        return
    if not value.__doc__:
        sys.exit(f"irtool.{name} needs a docstring")
    if signature := constructor(name, value) if inspect.isclass(value) else call(name, value):
        yield f"`{signature}`"
    yield prose(inspect.cleandoc(value.__doc__))
    members = [member(value, each) for each in MEMBERS.get(name, "").split()]
    if rows := [f"- `.{head}`: {' '.join(text.split())}" for head, text in members if text]:
        yield prose("\n".join(rows))


def api_page():
    if missing := {*irtool.__all__} - {name for each in SECTIONS for name in names_of(each)}:
        sys.exit(f"no section of the API's page takes {sorted(missing)}")
    yield "# The Python API"
    yield NOTICE
    yield OPENING
    for section in SECTIONS:
        yield f"## {section}"
        yield "Names: " + ", ".join(f"`{name}`" for name in names_of(section)) + "."
        if section in INTRODUCTIONS:
            yield INTRODUCTIONS[section]
        for name in names_of(section):
            yield from entry(name)
        if section in SYNTAX:
            yield module_sections(SYNTAX[section])
