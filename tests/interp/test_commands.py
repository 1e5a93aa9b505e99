"""`irtool-run` and `irtool --check-equivalence`, as a user meets them."""

import shlex
import subprocess
import tempfile

import numpy as np
import pytest
from support.command import run_command
from support.programs import ROOT, script

from irtool.cli import progress
from irtool.cli.run_command import command
from irtool.dialects import arith
from irtool.passes.canonicalize import Canonicalize

SUBTRACT = """func.func @f(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.subi %x, %y : tensor<?xi8>
  return %r : tensor<?xi8>
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    np.savez("in.npz", in0=[5, -128], in1=[2, 1])
    return tmp_path


def irtool_run(text, *flags):
    result = run_command(command, text, *flags)
    assert "internal error" not in result.stderr, result.stderr
    return result


def replay_words(text):
    return shlex.split(text.partition("to replay: ")[2].splitlines()[0])


def replay(text):
    return irtool_run("", *replay_words(text)[1:])


def test_the_installed_script_prints_results():
    case = ROOT / "tests/cases/pad-crop-then-regrow.mlir"
    printed = subprocess.check_output([script("irtool-run"), case], text=True)
    assert printed == "9 : i32\n2 : i32\n3 : i32\n"


def test_inputs_outputs_and_expectations():
    done = irtool_run(SUBTRACT, "--inputs", "in.npz", "--outputs", "out.npz")
    assert done == (0, "dense<[3, 127]> : tensor<2xi8>\n", "")
    assert np.load("out.npz")["out0"].tolist() == [3, 127]
    assert irtool_run(SUBTRACT, "--inputs=in.npz", "--expect=out.npz").status == 0
    missed = irtool_run(SUBTRACT.replace("subi", "addi"), "--inputs=in.npz", "--expect=out.npz")
    assert (
        missed.status == 1 and "out0 at [0] is 7, not 3 (2 of 2 elements differ)" in missed.stderr
    )


def test_random_inputs_follow_the_seed():
    first, again, other = (irtool_run(SUBTRACT, f"--seed={seed}").stdout for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"in0": [1]}, "there is no array 'in1'"),
        ({"in0": [[1]], "in1": [1]}, "'in0' has the shape [1, 1], not [?]"),
        ({"in0": [300], "in1": [1]}, "'in0' (int64) does not fit the type i8"),
        ({"in0": [0.5], "in1": [1]}, "'in0' (float64) does not fit the type i8"),
        ({"in0": [1], "in1": [1], "in2": [1]}, "no argument for it"),
        ({"in0": [1, 2], "in1": [1]}, "<stdin>:2:8: error: 'arith.subi' op needs dimension 0"),
        ({"in0": [{}], "in1": [1]}, "not an .npz file of numbers"),
    ],
)
def test_bad_inputs(arrays, message):
    np.savez("bad.npz", **arrays)
    done = irtool_run(SUBTRACT, "--inputs", "bad.npz")
    assert done.status == 1 and message in done.stderr


def test_choosing_the_function():
    two = SUBTRACT + "func.func @other() -> i1 { %t = arith.constant true return %t : i1 }"
    assert "name the function to run" in irtool_run(two).stderr
    assert irtool_run(two, "--entry", "other").stdout == "true\n"
    assert "other" in irtool_run(two, "--entry", "othr").stderr


def test_compare_has_a_status_for_each_verdict(folder):
    unknown = SUBTRACT.replace("arith.subi", "other.op")
    for other, status in ((SUBTRACT, 0), (unknown, 3), (SUBTRACT.replace("subi", "addi"), 1)):
        (folder / "b.mlir").write_text(other)
        done = irtool_run(SUBTRACT, "--compare", "b.mlir")
        assert done.status == status
    assert replay(done.stdout).stdout.splitlines()[0] == done.stdout.splitlines()[0]


@pytest.mark.parametrize("flag", ["--canonicalize", "-p=builtin.module(func.func(canonicalize))"])
def test_a_wrong_pass_is_named_and_can_be_replayed(irtool, monkeypatch, flag):
    def swap(self, root, remarks):
        for op in root.walk():
            if isinstance(op, arith.SubI):
                op.set_operands(op.operands[::-1])

    monkeypatch.setattr(Canonicalize, "run", swap)
    done = irtool(SUBTRACT, flag, "--check-equivalence", check=False)
    assert (done.status, done.stdout) == (1, "")
    assert "the pass 'canonicalize' changed what @f does: result 0 at [0] was" in done.stderr
    again = replay(done.stderr)
    assert (
        again.status == 1
        and again.stdout.splitlines()[0].partition("different: ")[2] in done.stderr
    )


def test_only_changed_functions_are_run_and_the_unchecked_are_listed(irtool):
    dead = "%dead = arith.constant 1 : i32"
    text = (
        SUBTRACT
        + f"func.func @g() {{ {dead} return }}"
        + f'func.func @h() {{ {dead} "a.b"() : () -> () return }}'
    )
    done = irtool(text, "--canonicalize", "--check-equivalence", check=False)
    assert done.status == 3
    assert done.stdout == irtool(text, "--canonicalize").stdout
    assert "@h after 'canonicalize': not checked: 'a.b' op has no meaning" in done.stderr
    assert done.stderr.endswith("1 equal, 0 different, 1 not checked; 1 proved\n")


def test_progress_shows_late_and_only_on_a_terminal(monkeypatch, capfd):
    clock = iter([0, 0, 0.5, 2])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    progress.ProgressLine(is_terminal=False).show("hidden")
    line = progress.ProgressLine(is_terminal=True)
    line.show("early")
    line.show("late")
    line.clear()
    assert capfd.readouterr().err == f"\r2 s: late\r{' ' * 9}\r"


def test_a_change_in_a_foreign_function_is_not_checked(irtool):
    text = "vm.func public @f() {\n %dead = arith.constant 1 : i32\n vm.return\n}"
    done = irtool(text, "--canonicalize", "--check-equivalence", check=False)
    assert done.status == 3
    assert "after 'canonicalize': not checked: 'vm.func' is not a function" in done.stderr


def test_random_integers_that_are_indices_are_drawn_again():
    text = """func.func @f(%t: tensor<2xf32>, %i: tensor<5x1xi64>) -> tensor<5xf32> {
      %r = tensor.gather %t[%i] gather_dims([0]) : (tensor<2xf32>, tensor<5x1xi64>) -> tensor<5xf32>
      return %r : tensor<5xf32> }"""
    assert irtool_run(text).stdout.endswith(" : tensor<5xf32>\n")


def test_a_stored_reproducer_still_replays():
    """It needs every part of the format: bf16, a wide integer, and all that `seed` decides."""
    before, after, inputs = (
        str(ROOT / "tests/interp/reproducer" / name)
        for name in ("before.mlir", "after.mlir", "in.npz")
    )
    done = irtool_run("", before, "--compare", after, "--entry=f", "--inputs", inputs)
    assert done.status == 1
    assert done.stdout.startswith("@f: different: result 0 was 106, and is now 54, once its")


def test_the_replay_command_works_off_the_path(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    (folder / "b.mlir").write_text(SUBTRACT.replace("subi", "addi"))
    words = replay_words(irtool_run(SUBTRACT, "--compare", "b.mlir").stdout)
    assert "@f: different" in subprocess.run(words, capture_output=True, text=True).stdout


@pytest.mark.parametrize(("name", "message"), [("other", "no results"), ("arg1", "no memory")])
def test_an_expectation_that_checks_nothing_fails(name, message):
    np.savez("ref.npz", **{name: [1]})
    done = irtool_run("func.func @f(%m: memref<1xi8>) { return }", "--expect=ref.npz")
    assert done.status == 1 and message in done.stderr


def test_a_miss_on_random_inputs_points_to_the_stored_ones():
    np.savez("both.npz", in0=[1] * 4, in1=[1] * 4, out0=[0] * 4)
    assert "add --inputs both.npz" in irtool_run(SUBTRACT, "--expect=both.npz").stderr


@pytest.mark.parametrize("flag", ["--trials=2", "--tolerance=nan", "--compare=-"])
def test_bad_usage(flag):
    assert irtool_run(SUBTRACT, flag).status == 2


@pytest.mark.parametrize("scope", ["gpu.module @m", "my.scope", "module", "module @m"])
def test_an_erased_function_is_not_taken_for_its_namesake(irtool, scope):
    text = f"""
      func.func private @h(%a: i32) -> i32 {{ return %a : i32 }}
      {scope} {{
        func.func @h(%a: i32) -> i32 {{
          %b = arith.muli %a, %a : i32
          return %b : i32
        }}
      }}"""
    result = irtool(text, "--symbol-dce", "--check-equivalence")
    assert "private" not in result.stdout
    assert "0 different" in result.stderr
