"""`--emit=checks` must pass on its own IR, and fail on other IR, under both FileChecks."""

import random
import re
import subprocess

import pytest
from support import ROOT, find_program, script

from irtool.export.check_lines import check_lines

MANY = ", ".join(f"%a{n}: i32" for n in range(12))
AWKWARD = rf"""
#map = affine_map<(d0) -> (d0)>
!ptr = !my.ptr<f32>
func.func @strings(%run: i32, %check: i32, %Run: i32) -> (i32, i32) attributes {{
    a = "%run [[X]] {{{{.*}}}} #map",
    b = "RUN: x CHECK: y COM: CHECK // --- expected-error {{{{}}}}",
    c = [{{d = [[1], [2]]}}], e = "func.func @later(", f = dense<[[[1, 2]]]> : tensor<1x1x2xi8>}} {{
  %pair:2 = my.two %run, %Run {{m = #map, s = "é  \22%check"}} : !ptr
  %low, %high = arith.mulsi_extended %pair#0, %pair#1 : i32
  my.loop({MANY}) uses(%a11, %a10) {{
    my.yield %a11
  }}
  return %low, %high : i32, i32
}}
// -----
func.func @later(%c: i1) -> i32 {{
  cf.br ^second
^third:
  return %late : i32
^second:
  %late = arith.constant 1 : i32
  %big = arith.constant dense<{list(range(99))}> : tensor<99xi64>
  cf.br ^third
}}
// -----
func.func @later() -> tensor<1xi8> {{
  %0 = arith.constant dense_resource<blob> : tensor<1xi8>
  return %0 : tensor<1xi8>
}}
{{-# dialect_resources: {{builtin: {{blob: "0x0100000007"}}}} #-}}
"""
SUM = """
func.func @f(%x: i32, %y: i32) -> i32 {
  %sum = arith.subi %x, %y : i32
  return %sum : i32
}
"""


@pytest.fixture(params=["LLVM", "PyPI"])
def matches(request, tmp_path):
    is_llvm = request.param == "LLVM"
    command = [find_program("FileCheck") if is_llvm else script("filecheck"), "--enable-var-scope"]

    def matches(checks, text):
        (tmp_path / "checks").write_text(checks, encoding="utf-8")
        done = subprocess.run(
            [*command, tmp_path / "checks"], input=text.encode(), capture_output=True
        )
        print(done.stderr.decode(errors="replace")[:2000])
        return done.returncode == 0

    return matches


@pytest.mark.parametrize("flags", [[], ["--keep-names"], ["--mlir-print-debuginfo"]])
def test_awkward_input_passes(irtool, matches, flags):
    flags = ["--split-input-file", *flags]
    checks = irtool(AWKWARD, *flags, "--emit=checks").stdout
    assert matches(checks, irtool(AWKWARD, *flags).stdout)
    assert not re.search(r"RUN:|expected-|// ---", checks)
    assert all(line.startswith("// CHECK") for line in checks.splitlines() if line)


def test_a_triton_kernel_passes(irtool, matches):
    kernels = ROOT / "tests/passes/consumer_release/kernels"
    text = (kernels / "ws_matmul_reshape.final.3.6.0.ttgir").read_text()
    assert matches(irtool(text, "--emit=checks").stdout, irtool(text).stdout)


def test_any_text_passes(matches):
    words = [*'[[{{]}}" \t\\$^#(.*é\f', "%a", "%A", "%0", "#m", "#m = ", " = ", "CHECK", "RUN:"]
    words += ["func.func @f(", "COM:", "// ", "x" * 301, "^bb0(", "\n", "\n  "]
    choices = random.Random(1).choices
    text = "".join(f"op {''.join(choices(words, k=12))}\n" for _ in range(1000))
    assert matches(check_lines(text), text)


def test_other_names_pass_and_other_programs_fail(irtool, matches):
    checks = irtool(SUM, "--emit=checks").stdout
    assert matches(checks, irtool(SUM, "--keep-names").stdout)
    for old, new in [
        ("%x, %y :", "%y, %x :"),
        ("return %sum", "return %x"),
        ("  return", "  %more = arith.constant 1 : i32\n  return"),
    ]:
        assert not matches(checks, irtool(SUM.replace(old, new)).stdout)


def test_a_name_is_not_matched_by_a_longer_one(matches):
    assert not matches(check_lines("%1 = a.b\nuse %1\n"), "%1 = a.b\nuse %10\n")


def test_a_name_that_the_next_region_reuses_is_captured_again(irtool):
    checks = irtool(SUM + SUM.replace("@f", "@g"), "--emit=checks").stdout
    assert checks.count("[[ARG0:") == checks.count("[[V0:") == 2
