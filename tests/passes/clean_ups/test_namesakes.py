"""The operands after which a foreign op names its region's arguments stay apart."""

import re

import pytest
from support.command import run_irtool

from irtool.ir.source import Source
from irtool.rewrite import Pass
from irtool.rewrite.manager import PassManager, Pipeline
from irtool.syntax.parser import parse
from irtool.syntax.printer import print_op

EXPRESSION = """%r = emitc.expression %a, %b : (i32, i32) -> i32 {
      %p = emitc.sub %a, %b : (i32, i32) -> i32
      emitc.yield %p : i32
    }"""
TWICE = "%a = arith.xori %x, %y : i32  %b = arith.xori %x, %y : i32"
CONSTANTS = "%a = arith.constant 1 : i32  %b = arith.constant 1 : i32"
MERGES = [
    ("--cse", TWICE),
    ("--cse", CONSTANTS),
    ("--canonicalize", CONSTANTS),
    ("--canonicalize", "%a = arith.andi %x, %x : i32  %b = arith.ori %x, %x : i32"),
    ("--canonicalize", "cf.br ^next(%x, %x : i32, i32)\n^next(%a: i32, %b: i32):"),
    ("--inline", "%a, %b = call @twice(%x) : (i32) -> (i32, i32)"),
]


def program(definitions, user=EXPRESSION):
    return f"""func.func private @twice(%x: i32) -> (i32, i32) {{ return %x, %x : i32, i32 }}
        func.func @f(%x: i32, %y: i32) -> i32 {{
          {definitions}
          {user}
          return %r : i32
        }}"""


def operands(name, text):
    return re.search(rf"{name} ([%\w#]+), ([%\w#]+)", text).groups()


@pytest.mark.parametrize("names", [(), ("--keep-names",)])
@pytest.mark.parametrize(("flag", "definitions"), MERGES)
def test_merged_operands_are_parted(mlir_opt, flag, definitions, names):
    text = run_irtool(program(definitions), flag, *names).stdout
    first, second = operands("emitc.expression", text)
    assert first != second and operands("emitc.sub", text) == (first, second)
    assert "emitc.expression" in mlir_opt(text).stdout


def test_a_value_is_computed_again_rather_than_cast():
    text = program(TWICE)
    assert run_irtool(text, "--cse").stdout == run_irtool(text).stdout


def test_arguments_that_hide_merged_values_keep_different_names():
    user = "%r = my.isolated(%a: f32, %b: f64) { my.use %a, %b }"
    first, second = operands("my.use", run_irtool(program(CONSTANTS, user), "--cse").stdout)
    assert first != second


@pytest.mark.parametrize(
    "user",
    [
        "%r = my.op %a, %b : i32",
        "%r = my.op %a, %b { my.use %y }",
        "%r = my.for %i = %a to %b { my.use %a, %i }",
        '%r = "my.op"(%a, %b) ({ "my.use"(%a) : (i32) -> () }) : (i32, i32) -> i32',
    ],
)
def test_other_operands_merge(user):
    assert run_irtool(program(TWICE, user), "--cse").stdout.count("arith.xori") == 1


def test_any_pass_may_merge_them():
    class Merge(Pass):
        name = "merge"

        def run(self, root, remarks):
            first, second = (op for op in root.walk() if op.name == "arith.xori")
            second.results[0].replace_uses(first.results[0])

    module = parse(Source("input", program(TWICE)))
    PassManager().run(Pipeline([Merge()]), module)
    assert len(set(operands("emitc.expression", print_op(module)))) == 2
