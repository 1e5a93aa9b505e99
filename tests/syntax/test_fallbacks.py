"""A declared op that does not fit its declaration stays foreign, and never in silence."""

import re

import pytest
from support import ROOT, run_irtool

import irtool
from irtool.ir.source import Source
from irtool.ir.unknown import fallback_remarks
from irtool.syntax import parse

PAD = """func.func @f(%x: tensor<4xf32>, %v: tensor<f32>) {{
  %0 = {}
  %1 = stablehlo.frobnicate %x : tensor<4xf32>
  return
}}"""
TYPES = ": (tensor<4xf32>, tensor<f32>) -> tensor<6xf32>"
GOOD = f"stablehlo.pad %x, %v, low = [1], high = [1], interior = [0] {TYPES}"
INPUTS = sorted(
    path
    for folder in ("benchmarks", "examples", "irtool", "tests")
    for path in (ROOT / folder).rglob("*.*ir")
    if not {"lit", "plugin", "cases", "Output"} & set(path.relative_to(ROOT).parts)
)


@pytest.mark.parametrize(
    ("op", "reason"),
    [
        (GOOD.replace("low", "lo"), "expected 'low', found 'lo'"),
        (f"{GOOD} lazily", "'lazily' follows its syntax"),
        (f'"stablehlo.pad"(%x, %v) <{{mode = 1}}> {TYPES}', "'stablehlo.pad' has no property"),
    ],
)
def test_a_remark_says_why(op, reason):
    text, remark = PAD.format(op), f":2:8: remark: 'stablehlo.pad' stays foreign: {reason}"
    [said] = irtool.run_passes(irtool.parse(text))
    assert remark in str(said)
    assert remark in run_irtool(text, "--remarks").stderr
    assert run_irtool(text).stderr == ""


def test_no_remark_for_an_op_that_fits_or_is_not_declared():
    assert irtool.run_passes(irtool.parse(PAD.format(GOOD))) == []


def test_each_repeat_has_its_remark():
    bad = GOOD.replace("low", "lo")
    said = irtool.run_passes(irtool.parse(PAD.format(f"{bad}\n%2 = {bad}\n%3 = {bad}")))
    assert [each.place.line for each in said] == [2, 3, 4]


def test_no_declared_op_stays_foreign_in_the_projects_inputs():
    assert len(INPUTS) > 50
    said = [
        str(remark)
        for path in INPUTS
        for chunk in re.split(r"(?m)^// -----$", path.read_text())
        for remark in fallback_remarks(parse(Source(path.name, chunk)))
    ]
    assert said == []
