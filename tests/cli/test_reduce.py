"""`irtool-reduce` finds a small case of the same failure, and never loses what it has found."""

import shlex
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from support import find_program
from support.command import run_command
from support.random_programs import check_program

import irtool
from irtool.check.reduce.search import Candidate, Reducer
from irtool.cli.reduce_command import command

MODEL = """
func.func private @helper(%x: f32) -> f32 {
  %y = math.exp %x : f32
  return %y : f32
}
func.func @main(%t: tensor<8x12xf32>, %n: i32, %c: i1) -> (tensor<8x12xf32>, i32)
    attributes {my.note = 1} {
  %zero = arith.constant 0.0 : f32
  %fill = call @helper(%zero) : (f32) -> f32
  %a = arith.addf %t, %t : tensor<8x12xf32>
  %cropped = tensor.pad %a low[0, 0] high[0, -1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<8x12xf32> to tensor<8x11xf32>
  %grown = tensor.pad %cropped low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<8x11xf32> to tensor<8x12xf32>
  %b = arith.mulf %grown, %t : tensor<8x12xf32>
  %seven = arith.constant 7 : i32
  %q = scf.if %c -> i32 {
    %d = arith.divui %n, %seven {my.hint} : i32
    scf.yield %d : i32
  } else {
    scf.yield %n : i32
  }
  return %b, %q : tensor<8x12xf32>, i32
}
"""


def names(text):
    return [op.name for op in irtool.parse(text).walk()[1:]]


def reduced(text, is_interesting):
    def test(texts):
        for each in texts:
            irtool.parse(each)  # Every candidate verifies.
        return [is_interesting(each) for each in texts]

    return Reducer(Candidate.of(text), test, width=2).run().text


def python(source):
    return shlex.join([sys.executable, "-Sc", f"import sys, time\n{source}"])


@pytest.fixture
def reduce(tmp_path):
    def run(text, *flags):
        result = run_command(command, text, "-o", tmp_path / "out.mlir", *flags)
        assert "internal error" not in result.stderr
        saved = tmp_path / "out.mlir"
        return result, saved.read_text() if saved.exists() else None

    return run


def test_functions_ops_regions_and_attributes_go():
    text = reduced(MODEL, lambda text: "arith.divui" in text)
    assert names(text) == ["func.func", "arith.divui", "func.return"]
    assert "my." not in text


def test_shapes_shrink_and_keep_their_differences():
    text = reduced(MODEL, lambda text: "-1]" in text)
    assert "tensor<1x2xf32> to tensor<1x1xf32>" in text


def test_loops_and_constants_shrink():
    loop = """func.func @f(%m: memref<3xi32>) {
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
      %end = arith.constant 1000 : index
      %v = arith.constant dense<[5, 6, 7]> : tensor<3xi32>
      scf.for %i = %c0 to %end step %c1 { "my.use"(%v) : (tensor<3xi32>) -> ()  scf.yield }
      return }"""

    def repeats(text):
        ops = irtool.parse(text).walk()
        bounds = [[*map(irtool.constant_value, op.operands)] for op in ops if op.name == "scf.for"]
        return "dense" in text and any(None not in b and b[1] - b[0] > 1 for b in bounds)

    text = reduced(loop, repeats)
    assert "constant 2 : index" in text and "dense<1> : tensor<1xi32>" in text


def test_blocks_go():
    branches = """func.func @f(%c: i1, %x: f32) -> f32 {
      cf.cond_br %c, ^a, ^b
    ^a:  %y = math.exp %x : f32  return %y : f32
    ^b:  %z = math.sin %x : f32  return %z : f32 }"""
    assert names(reduced(branches, lambda t: "math.sin" in t))[1:] == ["math.sin", "func.return"]


def test_foreign_ops_go_and_give_up_their_regions():
    foreign = """my.module @m attributes {big = 1} {
      my.global @g = 3
      my.func @f(%x: tensor<16xf32>) {
        %0 = my.load %x : tensor<16xf32>
        %1 = my.twist %0 {by = 2} : tensor<16xf32>
        %2 = math.sqrt %1 : tensor<16xf32>
        my.return %2 : tensor<16xf32>
      }
    }"""
    kept = names(reduced(foreign, lambda text: "math.sqrt" in text))
    assert len(kept) <= 4 and "my.twist" not in kept
    text = reduced(foreign, lambda text: "my.twist" in text)
    assert not {"my.global", "math.sqrt", "my.module"} & {*names(text)} and "by" not in text


def test_a_miscompile(reduce):
    compiler = f"{find_program('mlir-opt')} --canonicalize"
    result, text = reduce(MODEL, "--miscompiled-by", compiler)
    assert result.status == 0 and "reduced 18 ops to 6" in result.stderr
    assert names(text).count("tensor.pad") == 2


def test_the_test_gets_a_path_and_no_shell_runs_it(reduce):
    result, text = reduce(MODEL, "--test", "grep -q -e math.exp -e '; $(false) >x'")
    assert result.status == 0
    assert names(text) == ["func.func", "math.exp", "func.return"]


TWO_FAULTS = python(
    "text = sys.stdin.read()\n"
    "sys.exit(f'{len(text)}: error: no rule for exp' if 'math.exp' in text else 'error: empty')"
)


@pytest.mark.parametrize("flags", [(), ("--saying", "for ex.")])
def test_it_keeps_to_the_same_failure(reduce, flags):
    _, text = reduce(MODEL, "--fails", TWO_FAULTS, *flags)
    assert names(text) == ["func.func", "math.exp", "func.return"]


def test_it_never_makes_the_program_undefined(reduce):
    division = """func.func @main(%x: i8) -> i8 {
      %c = arith.constant 9 : i8  %d = arith.divui %x, %c : i8  return %d : i8 }"""
    _, text = reduce(division, "--test", "grep -qzP '(?s)constant.*divui %[xa]\\w*, %c'")
    assert "constant 1 : i8" in text


def test_a_test_that_hangs_is_stopped_and_counts_as_boring(reduce):
    hangs = python("'exp' in open(sys.argv[1]).read() or time.sleep(600)")
    program = "func.func @f(%x: f32) -> f32 { %y = math.exp %x : f32  return %y : f32 }"
    result, text = reduce(program, "--test", hangs, "--timeout", 1)
    assert result.status == 0 and "math.exp" in text


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        (MODEL, ["--test", "false"], 1, "not interesting to begin with: the command exits with 1"),
        (MODEL, ["--fails", "cat"], 1, "the command exits with 0"),
        (MODEL, ["--miscompiled-by", "cat"], 1, "shows no difference"),
        (MODEL, ["--miscompiled-by", "true"], 1, "prints the same for an empty program"),
        (MODEL, ["--miscompiled-by", "echo 'module {}'"], 1, "must read the program from stdin"),
        (MODEL, ["--fails", "cat --no-such-flag"], 1, "prints the same for an empty program"),
        (MODEL, ["--miscompiled-by", "cat | cat"], 1, "note: no shell runs the command"),
        (MODEL, ["--test", "no-such-program"], 1, "cannot run 'no-such-program'"),
        ("func.func", ["--test", "true"], 1, "<stdin>:1:"),
        (MODEL, [], 2, "give one of"),
        (MODEL, ["--test", "'"], 2, "cannot read the command"),
        (MODEL, ["--fails", "false", "--saying", "("], 2, "cannot read --saying"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 80 else "",
)
def test_refusals_write_nothing(reduce, text, flags, status, message):
    result, saved = reduce(text, *flags)
    assert (result.status, saved) == (status, None)
    assert message in result.stderr


def test_the_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "in.mlir").write_text(MODEL)
    assert run_command(command, "", path, "-o", path, "--test", "true").status == 2
    assert path.read_text() == MODEL


def test_an_interrupt_leaves_the_best_so_far(tmp_path):
    (tmp_path / "in.mlir").write_text(MODEL)
    waits = python(
        "text = open(sys.argv[1]).read()\n"
        "if 'exp' in text and 'pad' not in text and 'pad' not in open('out.mlir').read():\n"
        "    open('waiting', 'w'), time.sleep(600)\n"
        "sys.exit('exp' not in text)"
    )
    # A shell's background job starts with the signal ignored.
    start = "from signal import *; signal(SIGINT, default_int_handler)\n"
    start += "from irtool.cli.reduce import main; main()"
    flags = ["in.mlir", "-o", "out.mlir", "--test", waits, "--timeout", "600"]
    with subprocess.Popen([sys.executable, "-c", start, *flags], cwd=tmp_path) as process:
        while not (tmp_path / "waiting").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    saved = names((tmp_path / "out.mlir").read_text())
    assert "math.exp" in saved and "tensor.pad" not in saved


def test_a_failing_random_program_is_reported_reduced():
    def check(program):
        assert "arith.divui" not in program.text

    with pytest.raises(AssertionError) as failure:
        check_program(SimpleNamespace(text=MODEL, seed=0), check)
    small = str(failure.value).partition("reduced:\n")[2].partition("the program:")[0]
    assert names(small) == ["func.func", "arith.divui", "func.return"]
