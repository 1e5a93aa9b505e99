"""The exit status is 0 only if all that was asked for was checked."""

import pytest
from support import toy_passes
from support.command import run_irtool

from irtool import parse, run_passes
from irtool.cli import opt_command

EASY = "func.func private @easy()\n"
HARD = "func.func private @hard()\n"
BAD = "func.nope\n"


@pytest.fixture(autouse=True)
def _toy_passes(monkeypatch):
    toy_passes.register(monkeypatch)


def doubt(text, *flags):
    return run_irtool(text, "--doubt", *flags, check=False)


def test_a_pass_that_leaves_something_unchecked_gives_3_and_its_output():
    done = doubt(HARD)
    assert done.status == 3 and "@hard" in done.stdout
    assert "<stdin>:1:1: warning: too hard [doubt]" in done.stderr
    assert doubt(HARD, "--allow-unchecked") == done._replace(status=0)
    assert doubt(EASY).status == 0


def test_an_unchecked_output_is_written_to_its_file(tmp_path):
    assert doubt(HARD, "-o", tmp_path / "out.mlir").status == 3
    assert "@hard" in (tmp_path / "out.mlir").read_text()


@pytest.mark.parametrize("padding", [0, 60], ids=["alone", "in workers"])
@pytest.mark.parametrize(
    ("chunks", "flags", "status"),
    [
        ([EASY, EASY], [], 0),
        ([HARD, EASY], [], 3),
        ([HARD, BAD], [], 1),
        ([BAD, HARD], [], 1),
        ([BAD, HARD], ["--allow-unchecked"], 1),
    ],
)
def test_the_worst_chunk_decides(monkeypatch, chunks, flags, status, padding):
    monkeypatch.setattr(opt_command, "usable_cores", lambda: 2)
    text = "// -----\n".join([f"// {'x' * 500}\n{EASY}"] * padding + chunks)
    assert doubt(text, "--split-input-file", *flags).status == status


def test_only_an_expected_warning_is_a_success():
    expected = "// expected-warning @below {{too hard}}\n" + HARD
    assert doubt(expected, "--verify-diagnostics").status == 0
    assert doubt(expected, "--verify-diagnostics=only-expected").status == 0
    assert doubt(HARD, "--verify-diagnostics").status == 1
    overlooked = doubt(HARD, "--verify-diagnostics=only-expected")
    assert overlooked.status == 3 and "too hard" in overlooked.stderr


def test_the_library_marks_the_warning():
    said = run_passes(parse(HARD), "doubt", "stamp")
    assert [(d.severity, d.is_unchecked) for d in said] == [("warning", True), ("remark", False)]
