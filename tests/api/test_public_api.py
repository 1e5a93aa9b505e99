"""The public API keeps the promises that support/public_api.py pins."""

import gc
import inspect
import re
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from support import ROOT
from support.public_api import FUNCTIONS, MEMBERS

import irtool
from irtool import Builder, IRError, parse, parse_type, pattern, run_passes, to_text
from irtool.syntax.ops.printer import OpPrinter, PrintOptions

SUM = """
func.func @main(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %unused = arith.addi %x, %y : i32
  return %sum : i32
}
"""


def first(module, name):
    return next(op for op in module.walk() if op.name == name)


def test_the_names_and_signatures_are_pinned():
    assert sorted(irtool.__all__) == sorted(FUNCTIONS | MEMBERS)
    assert all(getattr(irtool, name) for name in irtool.__all__)
    for name, expected in FUNCTIONS.items():
        parameters = inspect.signature(getattr(irtool, name)).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters]
        assert str(inspect.Signature(bare)) == expected


def test_the_members_are_pinned_and_are_those_of_the_manual():
    error = IRError("")
    instances = {"IRError": error, "Diagnostic": error.diagnostic, "Report": irtool.Report()}
    instances |= {"Operation": parse(""), "Pass": type("P", (irtool.Pass,), {"name": "p"})}
    instances["OpPrinter"] = OpPrinter(PrintOptions(), mock.MagicMock(), mock.MagicMock(), str, 22)
    manual = (ROOT / "docs/reference/api.md").read_text()
    for name, members in MEMBERS.items():
        owner = instances.get(name, getattr(irtool, name))
        assert [member for member in members.split() if member not in dir(owner)] == []
        entry = manual.partition(f"\n### `{name}`\n")[2].partition("\n#")[0]
        assert entry, f"docs/reference/api.md has no entry for {name}"
        unexplained = [each for each in members.split() if not re.search(rf"`\.?{each}\b", entry)]
        assert unexplained == [], f"give these a docstring, or name them in that of {name}"
    assert [name for name in FUNCTIONS if f"\n### `{name}`\n" not in manual] == []


def test_importing_irtool_loads_nothing_and_parsing_needs_no_heavy_library():
    program = """if True:
        import sys, irtool
        assert [name for name in sys.modules if name.startswith("irtool.")] == []
        irtool.run_passes(irtool.parse("%c = arith.constant 1 : i8"), "canonicalize")
        assert not {"numpy", "click", "rich"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("collecting", [True, False])
def test_the_library_leaves_no_trace(capfd, collecting):
    was_collecting = gc.isenabled()
    (gc.enable if collecting else gc.disable)()
    try:
        before = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit()
        module = parse(SUM)
        run_passes(module, "cse, func.func(canonicalize)", "scf.for(cse)")
        assert irtool.compare(SUM, to_text(module))
        for fail in (
            lambda: parse("not MLIR"),
            lambda: parse_type("tensor<"),
            lambda: run_passes(module, "cs"),
            lambda: irtool.evaluate(module, 1),
        ):
            with pytest.raises(IRError):
                fail()
        after = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit()
    finally:
        (gc.enable if was_collecting else gc.disable)()
    assert after == before
    assert capfd.readouterr() == ("", "")


def test_an_op_prints_as_its_text():
    op = first(parse(SUM), "arith.addi")
    assert str(op) == "%sum = arith.addi %x, %y : i32"
    op.erase()
    assert str(op) == "<arith.addi>"


def test_deep_nesting_needs_no_setting_from_the_caller():
    module = parse("module {" * 200 + "}" * 200)
    irtool.verify(module)
    assert len(module.walk()) == to_text(module).count("module") == 200


@pytest.mark.parametrize("pipeline", ["cse", "builtin.module(cse)", "func.func(cse)"])
def test_ways_to_spell_a_pipeline(pipeline):
    module = parse(SUM)
    run_passes(module, pipeline)
    assert to_text(module).count("arith.addi") == 1


@pytest.mark.parametrize(
    ("literal", "number"),
    [
        ("-2 : i8", -2),
        ("dense<0.5> : tensor<3xbf16>", 0.5),
        ("dense<[2, 3]> : tensor<2xi32>", None),
        ("dense<(2.0, 0.0)> : tensor<2xcomplex<f32>>", None),
        ("0x40000000000000000000000000000001 : f128", None),
    ],
)
def test_constant_value(literal, number):
    (value,) = first(parse(f"%c = arith.constant {literal}"), "arith.constant").results
    assert irtool.constant_value(value) == number


def test_constant_value_sees_through_broadcasts_of_constants_only():
    module = parse("""func.func @f(%x: tensor<f32>, %i: i32) {
      %four = stablehlo.constant dense<4.0> : tensor<f32>
      %row = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %two = arith.constant 2 : i32
      %0 = stablehlo.broadcast_in_dim %four, dims = [] : (tensor<f32>) -> tensor<2xf32>
      %1 = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<2xf32>
      %2 = stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
      %3 = tt.splat %two : i32 -> tensor<2xi32>
      %4 = tt.splat %i : i32 -> tensor<2xi32>
      return
    }""")
    copies = [op.results[0] for op in module.walk() if op.operands]
    assert [*map(irtool.constant_value, copies)] == [4.0, None, None, 2, None]


def test_a_declared_attribute_has_fields_and_gives_changed_copies():
    text = "#stablehlo.dot<lhs_contracting_dimensions = [{}], rhs_contracting_dimensions = [0]>"
    dims = irtool.to_python(irtool.parse_attribute(text.format(1)))
    assert dims.lhs_contracting_dimensions == (1,)
    assert dims.replace(lhs_contracting_dimensions=(0,)) is irtool.parse_attribute(text.format(0))


def test_create_infers_the_types_of_elementwise_stablehlo():
    module = parse("func.func @f(%x: tensor<2xf32>, %y: tensor<?xf32>) { return }")
    end = first(module, "func.return")
    (x, y), build = end.parent.args, Builder(end)
    pair = build.create("stablehlo.complex", x, x)
    made = [
        pair,
        build.create("stablehlo.abs", pair),
        build.create("stablehlo.multiply", x, x),
        build.create("stablehlo.constant", value=irtool.to_attribute(0.25, x.type)),
        build.create("stablehlo.compare", x, x, comparison_direction="LT"),
    ]
    elements = ["complex<f32>", "f32", "f32", "f32", "i1"]
    assert [str(op.result_types[0]) for op in made] == [f"tensor<2x{e}>" for e in elements]
    irtool.verify(module)
    for name, *operands in [("stablehlo.convert", x), ("stablehlo.add", x, y)]:
        with pytest.raises(TypeError, match="give the result types"):
            build.create(name, *operands)


def test_create_infers_types_and_converts_attributes():
    module = parse(SUM)
    op = first(module, "arith.addi")
    x, y = op.operands
    build = Builder(op)
    less = build.create("arith.cmpi", x, y, predicate="slt")
    least = build.create("arith.select", less, x, build.constant(7, x.type))
    build.replace(op, build.create("my.op", least, types=[x.type], name="a", n=1, on=True))
    irtool.verify(module)
    text = to_text(module)
    assert "arith.cmpi slt, %arg0, %arg1" in text
    assert '"my.op"(%1) {n = 1 : i64, name = "a", on = true} : (i32) -> i32' in text


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda build, x: build.create("arith.addi", x), "takes 2 operands, not 1"),
        (lambda build, x: build.create("arith.addi", x, 1), "an operand is a value"),
        (lambda build, x: build.create("arith.extsi", x), "give the result types"),
        (lambda build, x: build.create("arith.extsi", x, types=["i64"]), "a list of types"),
        (lambda build, x: build.create("arith.cmpi", x, x, predicate="<"), "must be one of eq"),
        (lambda build, x: build.constant(0.5, x.type), "0.5 is not a value of i32"),
        (lambda build, x: build.constant(1, parse_type("tensor<?xi8>")), "needs a static shape"),
    ],
)
def test_a_bad_op_is_refused_and_leaves_nothing_behind(make, message):
    module = parse(SUM)
    op = first(module, "arith.addi")
    with pytest.raises((TypeError, ValueError), match=message):
        make(Builder(op), op.operands[0])
    assert (to_text(module), len(op.operands[0].users)) == (to_text(parse(SUM)), 2)


def test_a_pattern_matches_foreign_ops_and_says_why_not():
    @pattern("util.barrier")
    def drop_barrier(op, build):
        return irtool.Declined("it is shared") if len(op.results[0].users) > 1 else op.operands[0]

    class Drop(irtool.Pass, name="drop-barriers"):
        def run(self, root, remarks):
            irtool.apply_patterns(root, [drop_barrier], remarks)

    del irtool.rewrite.passes._classes[Drop.name]
    module = parse("%a = my.a\n%b = util.barrier %a\n%c = util.barrier %b\nmy.b %c\nmy.c %c")
    assert [str(each) for each in run_passes(module, Drop())] == [
        "<text>:2:6: remark: applied 'drop barrier' [drop-barriers]",
        "<text>:3:6: remark: left alone: it is shared [drop-barriers]",
    ]
    assert "%c = util.barrier %a" in to_text(module)


def test_evaluate_writes_memory_and_masks_what_is_undefined():
    @irtool.interprets("test_api.bump")
    def bump(op, memory):
        memory += 1

    text = """
    func.func @f(%m: memref<2xf32>, %x: f32, %i: index) -> tensor<2xf32> {
      test_api.bump %m : memref<2xf32>
      %empty = tensor.empty() : tensor<2xf32>
      %t = tensor.insert %x into %empty[%i] : tensor<2xf32>
      return %t : tensor<2xf32>
    }
    """
    memory = np.array([1, 2], np.float32)
    (result,) = irtool.evaluate(text, memory, 0.5, 1)
    assert (memory.tolist(), result.tolist()) == ([2, 3], [None, 0.5])


def test_a_report_is_true_only_if_all_was_checked_and_equal():
    assert irtool.compare(SUM, SUM.replace("%x, %y :", "%y, %x :"))
    assert not irtool.compare(SUM, SUM.replace("addi", "subi"))
    assert not irtool.compare(SUM, SUM.replace("arith.addi", "my.add"))
    assert not irtool.compare("", "")
