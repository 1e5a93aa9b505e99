import gc
import re
import sys

import pytest
from support import ROOT, run_command

import irtool as package
from irtool.cli.opt_command import command
from irtool.cli.opt_flags import SECTIONS
from irtool.syntax import print_op

pytestmark = pytest.mark.usefixtures("toy_passes")

FUNCTION = "func.func @f() {\n  return\n}\n"
PRINTED = "module {\n  func.func @f() {\n    return\n  }\n}\n\n"


def stamps(result):
    return re.findall(r'toy.stamps = "(.*?)"', result.stdout)


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["-"],
        ["--", "-"],
        ["-o", "-"],
        ["--o=-"],
        ["-split-input-file", "-"],
        ["--mlir-disable-threading", "-verify-each", "--verify-roundtrip"],
        ["--mlir-print-op-generic=false"],
        ["--mlir-print-op-generic", "-mlir-print-op-generic", "--mlir-print-op-generic=0"],
        ["-p", "builtin.module()"],
        ["-pass-pipeline=any(idle)"],
    ],
)
def test_spellings_that_change_nothing(irtool, flags):
    assert irtool(FUNCTION, *flags) == (0, PRINTED, "")


def test_passes_run_in_flag_order_and_repeat(irtool):
    flags = ["--stamp=word=a", "-stamp", "--idle", "--stamp=word=b times=2 upper-case side=left"]
    assert stamps(irtool(FUNCTION, *flags)) == ["BBax"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--splt-input-file"], "did you mean '--split-input-file'?"),
        (["-stmp=word=a"], "there is no flag '-stmp'; did you mean '--stamp'?"),
        (["--split"], "there is no flag '--split'"),
        (["-ofile"], "there is no flag '-ofile'"),
        (["-o"], "'-o' needs a value"),
        (["--stamp=wrd=a"], "'stamp' has no option 'wrd'; did you mean 'word'?"),
        (["--stamp=times=many"], "is written times=INTEGER"),
        (["--stamp=side=up"], "is written side=left|right"),
        (["--idle=a=1"], "'idle' has no option 'a'; it has none"),
        (["--idle", "-p", "any(idle)"], "not both"),
        (["--mlir-print-ir-after=stmp"], "did you mean 'stamp'?"),
        (["--remarks=maybe"], "--remarks"),
        (["--verify-diagnostics=some"], "only-expected"),
        (["--max-input-size=big"], "such as 500M"),
        (["--mlir-elide-elementsattrs-if-larger=-1"], "-1"),
        (["a.mlir", "b.mlir"], "b.mlir"),
    ],
)
def test_bad_usage(irtool, flags, message):
    status, stdout, stderr = irtool(FUNCTION, *flags, check=False)
    assert (status, stdout) == (2, "")
    assert message in stderr


def test_a_pipeline_error_has_a_caret(irtool):
    assert irtool("", "-p", "builtin.module(idle, stmp)", check=False) == (
        2,
        "",
        "--pass-pipeline:1:22: error: there is no pass 'stmp'; did you mean 'stamp'?\n"
        "builtin.module(idle, stmp)\n"
        "                     ^\n",
    )


def test_nested_pipelines_run_on_direct_children(irtool):
    text = FUNCTION + "module {" + FUNCTION + "}"
    pipeline = "builtin.module(func.func(stamp{word=a}), any(stamp{word=b}), stamp{word=c})"
    assert stamps(irtool(text, "-p", pipeline)) == ["c", "ab", "b"]


def test_a_pipeline_nests_under_a_foreign_op(irtool):
    text = "gpu.module @m {\n" + FUNCTION + "}"
    result = irtool(text, "-p", "builtin.module(gpu.module(idle, func.func(stamp)))")
    assert (stamps(result), result.stderr) == (["x"], "")


def test_a_pass_that_meets_no_op_in_any_chunk_gets_a_warning(irtool):
    flags = ["--split-input-file", "-p", "builtin.module(func.func(idle))"]
    assert irtool("// -----\n" + FUNCTION, *flags).stderr == ""
    assert irtool("// -----\n", *flags).stderr == (
        "warning: 'idle' did not run: there is no 'func.func' directly inside 'builtin.module'\n"
    )


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("func.func(idle)", "as in 'builtin.module(func.func(...))'"),
        ("any(func.func(func.return(idle)))", "not isolated from above"),
    ],
)
def test_a_pipeline_for_the_wrong_op_fails(irtool, pipeline, message):
    result = irtool(FUNCTION, "-p", pipeline, check=False)
    assert result.status == 1
    assert message in result.stderr


def test_each_pass_is_verified_unless_that_is_off(irtool):
    result = irtool(FUNCTION, "--drop-returns", check=False)
    assert (result.status, result.stdout) == (1, "")
    assert "(after the pass 'drop-returns')" in result.stderr
    flags = ["--drop-returns", "--verify-each=0", "--mlir-print-op-generic"]
    assert "func.return" not in irtool(FUNCTION, *flags).stdout


@pytest.mark.parametrize(("used", "verified"), [("%a, %a", 1), ("%a, %b", 2), ("%x, %x", 2)])
def test_cse_is_verified_only_if_it_changed_something(irtool, monkeypatch, used, verified):
    roots = []
    monkeypatch.setattr("irtool.driver.hooks.verifying.verify", roots.append)
    second = "%b = arith.negf %x : f32" * ("%b" in used)
    text = f"""func.func @f(%x: f32) -> (f32, f32) {{
      %a = arith.negf %x : f32
      {second}
      return {used} : f32, f32 }}"""
    irtool(text, "--idle", "--cse")
    assert len(roots) == verified


def test_remarks_come_only_when_asked_for(irtool):
    assert irtool(PRINTED, "--idle").stderr == ""
    assert irtool(PRINTED, "--idle", "--remarks").stderr == (
        "<stdin>:3:5: remark: left alone: this pass is idle [idle]\n    return\n    ^\n"
        "<stdin>:1:1: note: see this 'builtin.module'\nmodule {\n^\n"
    )


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        (["--mlir-print-ir-before-all"], ["Before Idle (idle)", "Before Stamp (stamp)"]),
        (["--mlir-print-ir-after", "stamp,idle"], ["After Idle (idle)", "After Stamp (stamp)"]),
        (["--mlir-print-ir-before=stamp"], ["Before Stamp (stamp)"]),
        (["--mlir-print-ir-after-all", "--mlir-print-ir-after-change"], ["After Stamp (stamp)"]),
        (
            ["--mlir-print-ir-after-failure", "--drop-returns"],
            ["After DropReturns Failed (drop-returns)"],
        ),
    ],
)
def test_ir_dumps(irtool, flags, titles):
    stderr = irtool(FUNCTION, "--idle", "--stamp", *flags, check=False).stderr
    assert re.findall(r"// -----// IR Dump (.*) //----- //\n", stderr) == titles


def test_a_nested_dump_shows_its_op_or_the_whole_module(irtool):
    flags = ["-p", "any(func.func(idle))", "--mlir-print-ir-after-all"]
    banner = "// -----// IR Dump After Idle (idle){} //----- //\n"
    assert irtool(FUNCTION, *flags).stderr == banner.format("") + FUNCTION + "\n"
    whole = irtool(FUNCTION, *flags, "--mlir-print-ir-module-scope").stderr
    assert whole == banner.format(" ('func.func' operation: @f)") + PRINTED + "\n"


def test_print_diff_shows_only_passes_that_change_something(irtool):
    assert irtool(FUNCTION, "--idle", "--stamp", "--print-diff").stderr.splitlines() == [
        "--- before stamp",
        "+++ after stamp",
        "@@ -1,4 +1,4 @@",
        "-module {",
        '+module attributes {toy.stamps = "x"} {',
        "   func.func @f() {",
        "     return",
        "   }",
    ]


def test_timing_and_statistics_add_up_over_chunks(irtool):
    flags = ["--split-input-file", "--stamp=times=2", "--mlir-timing", "--mlir-pass-statistics"]
    stderr = irtool("// -----\n", *flags).stderr
    assert "Stamp\n  (S) 4 stamps\n" in stderr
    steps = re.findall(r"%\)  (\w+)", stderr)
    assert steps == ["Parser", "Verifier", "Stamp", "Output", "Rest", "Total"]


def test_a_bug_is_one_line_and_spares_the_other_chunks(monkeypatch):
    monkeypatch.delenv("IRTOOL_TRACEBACK", raising=False)
    arguments = (command, FUNCTION + "// -----\n", "--crash", "--split-input-file")
    status, stdout, stderr = run_command(*arguments)
    assert (status, stdout) == (1, "// -----\nmodule {\n}\n\n")
    assert stderr.startswith("<stdin>:1: internal error: KeyError: 'oops', in the pass 'crash'")
    assert stderr.count("\n") == 1
    monkeypatch.setenv("IRTOOL_TRACEBACK", "1")
    assert "Traceback" in run_command(*arguments).stderr


def test_a_run_leaves_the_interpreter_as_it_was(irtool):
    before = gc.isenabled(), sys.getrecursionlimit()
    irtool("not MLIR", check=False)
    assert (gc.isenabled(), sys.getrecursionlimit()) == before


def test_questions_about_irtool(irtool):
    assert irtool("", "-version").stdout == f"irtool {package.__version__}\n"
    assert irtool("", "--show-dialects").stdout.startswith("Available Dialects: affine,arith,")
    listing = " ".join(irtool("", "--list-passes").stdout.split())
    assert "--idle Change nothing." in listing
    assert "side=left|right At which end. Default: right." in listing


def test_help_fits_two_screens(irtool):
    lines = irtool("", "-h").stdout.splitlines()
    assert len(lines) <= 48
    assert max(map(len, lines)) <= 80
    assert "--drop-returns" in " ".join(lines).split()


def test_the_manual_names_every_flag():
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    names = [name for flags in SECTIONS.values() for flag in flags for name in flag.opts]
    assert [name for name in names if f"`{name}" not in manual] == []


def test_a_round_trip_catches_a_printer_that_loses_something(irtool, monkeypatch):
    def lossy(op, options):
        return print_op(op, options).replace("@f", "@g")

    monkeypatch.setattr("irtool.driver.hooks.verifying.print_op", lossy)
    result = irtool(FUNCTION, "--verify-roundtrip", check=False)
    assert result.status == 1
    assert "the custom form does not read back as the same IR" in result.stderr
