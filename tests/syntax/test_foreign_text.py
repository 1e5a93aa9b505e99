"""Text that irtool cannot carry through as it was meant is refused, not damaged."""

import pytest

HIDING = """func.func @f(%x: i32) {{
  {outer}
  my.isolated(%a: f32, %b: f64) {{
    my.use %a, %b
  }}
  return
}}"""


def test_an_argument_cannot_follow_the_value_that_it_hides_to_any_name(irtool):
    outer = "%pair:2 = my.make  %a = arith.constant 0 : i32  %b = arith.addi %pair#1, %a : i32"
    text = HIDING.format(outer=outer)
    assert "my.isolated" in irtool(text).stdout
    result = irtool(text, "--canonicalize", check=False)
    assert (result.status, result.stdout) == (1, "")
    assert "may define %b or use the outer %b" in result.stderr


@pytest.mark.parametrize(
    "text",
    ['"my.op"() {a = #my.a<"?">} : () -> ()', '"my.op"() : () -> !my.t<"?">', 'my.op "?"'],
)
def test_a_raw_nul_is_not_taken_for_a_placeholder(irtool, text):
    assert "NUL byte" in irtool(text.replace("?", "\x000\x00"), check=False).stderr
    assert "\\000\\00" in irtool(text.replace("?", "\\000\\00")).stdout


@pytest.mark.parametrize(
    "text",
    [
        "my.func @f(%0 : i32)\n%7 = my.make",
        "%7 = my.make\nmy.func @f(%0 : i32)",
        "%7:2 = my.make\nmy.scope {\n  my.func @f(%0 : i32)\n}",
    ],
)
def test_no_value_takes_the_name_of_a_parameter(irtool, text):
    result = irtool(text, check=False)
    assert result.status == 1
    assert "has a parameter %0" in result.stderr
    kept = irtool(text, "--keep-names").stdout
    assert irtool(kept, "--keep-names").stdout == kept


@pytest.mark.parametrize("use", ["%2-1", "%2x", "range<%2..4>"])
def test_a_renamed_value_stays_apart_from_the_next_token(irtool, use):
    printed = irtool(f"%2 = arith.constant 0 : index\nmy.use {use}").stdout
    assert use.replace("%2", "%c0 ") in printed
    assert irtool(printed).stdout == printed


def test_a_repeated_name_does_not_make_a_declared_op_foreign(irtool):
    text = """func.func @f(%n: index) {
      quidditch_snitch.pipeline %n to %n step %n {
      ^bb0(%n: index):
      }
      return
    }"""
    assert "3:12: error: %n is defined a second time" in irtool(text, check=False).stderr


SIGNS = ["=>", "->", "<-", "<->", "==>", "<=>", "==", "!=", "<=", ">=", "+="]


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize(
    "form",
    [
        "%r = my.op ? !my.t",
        "my.op ? !my.t",
        "my.op %a ? %a : i32",
        "my.op await(%a) ? with(%a ? 1) [%a ? %a]",
        "my.op x ? my.name",
        "my.op {x ? %a}",
        "my.op range<%a ? %a>",
        "my.scope {\n    my.op ? !my.t\n  }",
    ],
)
def test_arrows_and_comparisons_pass_through(irtool, sign, form):
    line = form.replace("?", sign)
    text = f"%a = arith.constant 1 : i32\n  {line}\n  %b = arith.addi %a, %a : i32\nmy.end %b > 0"
    printed = irtool(text, "--canonicalize").stdout
    assert line.removeprefix("%r").replace("%a", "%c1_i32") + "\n" in printed
    assert "my.end %c2_i32 > 0" in printed
    assert irtool(printed).stdout == printed


def test_a_comparison_without_blanks_opens_no_bracket(irtool):
    text = "my.op i<=4\n%a = arith.constant 1 : i32\nmy.end %a > 0"
    assert "my.end %c1_i32 > 0" in irtool(text).stdout


@pytest.mark.parametrize("sign", ["=>", "=="])
def test_a_value_before_a_sign_is_a_use_and_not_an_argument(irtool, sign):
    text = f"""%a = arith.constant 1 : i32  %b = arith.constant 1 : i32  %other = my.make
    my.when %a {sign} 1, %b {sign} 2 {{
      my.end %other
    }}"""
    assert f"my.when %c1_i32 {sign} 1, %c1_i32 {sign} 2 {{" in irtool(text, "--cse").stdout


@pytest.mark.parametrize(
    "text",
    [
        'hw.module.extern @pad(in %t "two words" : i8, out "q 0" : i8)',
        'hw.module.extern @pad(out "q" : i8, in %0 "" : i8, inout %b "%b" : i1)',
        'hw.module @top(in %0 "" : i8, in %1 "a b" : i8) {\n    hw.output %1 : i8\n  }',
    ],
)
def test_ports_may_have_quoted_names(irtool, text):
    assert irtool(text).stdout == f"module {{\n  {text}\n}}\n\n"


@pytest.mark.parametrize(
    "type", ["!llvm.ptr<f32, 1>", "!llvm.struct<(ptr<f32>, i32)>", "!tt.ptr<f32, 1, extra>"]
)
def test_a_pointer_as_another_version_spells_it_passes_through(irtool, type):
    assert f"@f({type})" in irtool(f"func.func private @f({type})").stdout
