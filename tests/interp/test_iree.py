"""IREE's programs run up to its flow stage."""

import re
import tempfile

import numpy as np
import pytest
from support import run_irtool
from support.command import run_command
from support.programs import run_iree

import irtool
from irtool.cli.run_command import command
from irtool.driver.running import run

BINDING = "!iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xi32>>"
WINDOW = "offsets = [0], sizes = [%n], strides = [1]"
FLOW = f"""
util.global private @step : i32
util.global private mutable @calls = 0 : i32
util.initializer {{
  %0 = arith.constant 3 : i32
  util.global.store %0, @step : i32
  util.return
}}
flow.executable private @ex {{
  flow.executable.export public @add
  builtin.module {{
    func.func @add(%io: {BINDING}, %n: index, %step: i32) {{
      %0 = iree_tensor_ext.dispatch.tensor.load %io, {WINDOW} : {BINDING}{{%n}} -> tensor<?xi32>
      %1 = tensor.splat %step[%n] : tensor<?xi32>
      %2 = arith.addi %0, %1 : tensor<?xi32>
      iree_tensor_ext.dispatch.tensor.store %2, %io, {WINDOW} : tensor<?xi32> -> {BINDING}{{%n}}
      return
    }}
  }}
}}
util.func public @main(%view: !hal.buffer_view) -> !hal.buffer_view {{
  %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %0 = hal.tensor.import %view : !hal.buffer_view -> tensor<?xi32>{{%n}}
  %step = util.global.load immutable @step : i32
  %mark = arith.constant 7 : i32
  util.global.store %mark, @calls : i32
  %1 = flow.dispatch @ex::@add(%0, %n, %step) : (tensor<?xi32>{{%n}}, index, i32) -> %0{{%n}}
  %2 = hal.tensor.export %1 : tensor<?xi32>{{%n}} -> !hal.buffer_view
  util.return %2 : !hal.buffer_view
}}
"""


def results(text, *inputs):
    arrays = run(irtool.parse(text), [np.int32(each) for each in inputs]).arrays()
    return [array.tolist() for array in arrays.values()]


def test_buffer_views_globals_and_a_tied_dispatch():
    assert results(FLOW, [1, 2]) == [[4, 5]]


@pytest.mark.parametrize(
    "old, new", [("addi", "subi"), ("constant 3", "constant 4"), ("constant 7", "constant 8")]
)
def test_a_change_behind_a_symbol_is_one_of_its_users(old, new):
    report = irtool.compare(irtool.parse(FLOW), irtool.parse(FLOW.replace(old, new)))
    assert [finding.function for finding in report.different] == ["@main"]


def test_tensor_ops():
    text = """util.func @main(%t: tensor<3x2xi32>, %x: i32) -> (tensor<6xi32>, i32, tensor<4xi16>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %row = flow.tensor.slice %t[%c2, %c0 for %c1, %c2] : tensor<3x2xi32> -> tensor<1x2xi32>
      %0 = flow.tensor.splat %x : tensor<3x2xi32>
      %1 = flow.tensor.update %row, %0[%c1, %c0] : tensor<1x2xi32> -> %0 as tensor<3x2xi32>
      %e = flow.tensor.load %t[%c1, %c0] : tensor<3x2xi32>
      %2 = flow.tensor.store %e, %1[%c0, %c1] : tensor<3x2xi32>
      %3 = flow.tensor.reshape %2 : tensor<3x2xi32> -> tensor<6xi32>
      %4 = flow.tensor.bitcast %row : tensor<1x2xi32> -> tensor<4xi16>
      util.return %3, %e, %4 : tensor<6xi32>, i32, tensor<4xi16>
    }"""
    assert results(text, [[1, 2], [3, 4], [5, 6]], 9) == [[9, 3, 5, 6, 9, 9], 3, [5, 0, 6, 0]]


def test_a_false_assumption_is_undefined():
    text = """util.func @main(%x: i32) -> i32 {
      %0 = util.assume.int %x<umax = 8, udiv = 4> : i32
      util.return %0 : i32
    }"""
    assert results(text, 8) == [8]
    for number in (6, 12, -4):
        with pytest.raises(irtool.IRError, match="assumes something that is not true"):
            results(text, number)


SUBTRACT, GREATER = ("arith.subi %a, %b", "i32"), ("arith.cmpi sgt, %a, %b", "i1")


@pytest.mark.parametrize(
    "op, ins, outs, body, expected",
    [
        ("sort dimension(0)", [[2, 7, 5]], [[0, 0, 0]], GREATER, [[7, 5, 2]]),
        ("scan dimension(0) inclusive(true)", [[9, 2, 3]], [[0] * 3, 5], SUBTRACT, [[9, 7, 4], 4]),
        ("scan dimension(0) inclusive(false)", [[1, 2, 3]], [[0] * 3, 5], SUBTRACT, [[5, 4, 2], 2]),
        ("topk dimension(0)", [[4, 8, 4]], [[-9, -9], [99, 99]], GREATER, [[8, 4], [1, 0]]),
        (
            "scatter dimension_map = [0] unique_indices(false)",
            [[10, 20, 30], [2, 0, 2]],
            [[1, 2, 3]],
            SUBTRACT,
            [[19, 2, 23]],
        ),
        ("gather dimension_map = [0]", [[[1, 2], [3, 4]], [1]], [[[0, 0]]], None, [[[3, 4]]]),
    ],
)
def test_linalg_ext(op, ins, outs, body, expected):
    def listed(prefix, arrays):
        types = [f"tensor<{''.join(f'{n}x' for n in np.shape(each))}i32>" for each in arrays]
        return [f"%{prefix}{n}" for n in range(len(arrays))], types

    (i, i_types), (o, o_types) = listed("i", ins), listed("o", outs)
    arguments = ", ".join(map(": ".join, zip(i + o, i_types + o_types, strict=True)))
    i, i_types, o, o_types = map(", ".join, (i, i_types, o, o_types))
    region = "{{\n^bb0(%a: i32, %b: i32):\n%c = {} : i32\niree_linalg_ext.yield %c : {}\n}}"
    names = o.replace("%o", "%r")
    text = f"""util.func @main({arguments}) -> ({o_types}) {{
      {names} = iree_linalg_ext.{op} ins({i} : {i_types}) outs({o} : {o_types})
          {region.format(*body) if body else ""} -> {o_types}
      util.return {names} : {o_types}
    }}"""
    assert results(text, *ins, *outs) == expected


# IREE takes the indices to be in bounds, which the original does not need.
MODEL = """func.func @main(%x: tensor<4x3xf32>, %at: tensor<2x1xi32>) -> tensor<2x3xf32> {
  %rows = "stablehlo.gather"(%x, %at) <{slice_sizes = array<i64: 1, 3>, dimension_numbers =
    #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
    index_vector_dim = 1>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %iota = stablehlo.iota dim = 0 : tensor<3xf32>
  %exp = stablehlo.exponential %iota : tensor<3xf32>
  %scale = stablehlo.broadcast_in_dim %exp, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %0 = stablehlo.multiply %rows, %scale : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}"""


@pytest.fixture(scope="module")
def dumps():
    flags = "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"
    flags += "--compile-to=flow", "--mlir-disable-threading", "--mlir-print-ir-after-all"
    return re.split("(?m)^(?=// -----//)", run_iree("iree-compile", MODEL, "-", *flags).stderr)


@pytest.mark.parametrize("start", [None, "flow.executable"])
def test_bisecting_a_log(dumps, start, tmp_path, monkeypatch):
    """A fault is planted from the first dump of such an op that has the exponential."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    fits = (n for n, d in enumerate(dumps) if f"//\n{start}" in d and "math.exp " in d)
    first = next(fits) if start else len(dumps)
    log = "".join(dumps[:first]) + "".join(dumps[first:]).replace("math.exp ", "math.exp2 ")
    result = run_command(command, log, "--bisect", "-", "--trials", 4)
    assert result.status == 1 and "special inputs" in result.stdout  # the indices out of bounds
    assert result.stdout.startswith(f"first difference: dump {first},") == bool(start)
    assert ("it takes special inputs" in result.stdout) != bool(start)


def test_a_dump_of_an_initializer_is_put_in_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    initializer = re.search(r"util.initializer .*?\n}\n", FLOW, re.S)[0]
    wrong = initializer.replace("constant 3", "constant 4")
    parts = {"first": run_irtool(FLOW).stdout, "harmless": initializer, "culprit": wrong}
    log = "".join(f"// -----// IR Dump After P ({n}) //----- //\n{t}" for n, t in parts.items())
    result = run_command(command, log, "--bisect", "-", "--trials", 4)
    assert result.stdout.startswith("first difference: dump 3, after culprit")


def test_a_function_of_buffer_views_can_be_found_equal():
    swapped = FLOW.replace("addi %0, %1", "addi %1, %0")
    report = irtool.compare(irtool.parse(FLOW), irtool.parse(swapped))
    assert [finding.verdict for finding in report.findings] == ["equal"]


@pytest.mark.parametrize(
    ("attribute", "verdicts"),
    [
        ("stream.affinity.default = #hal.device.affinity<@device>", {"equal"}),
        ('hal.device.targets = [#hal.device.alias<"local"> : !hal.device]', {"equal"}),
        ("my.setting = 1", {"equal", "not checked"}),
    ],
)
def test_the_choice_of_a_device_is_no_change_of_meaning(attribute, verdicts):
    report = irtool.compare(FLOW, f"module attributes {{{attribute}}} {{{FLOW}}}", trials=4)
    assert {finding.verdict for finding in report.findings} == verdicts
