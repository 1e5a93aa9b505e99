"""What only a real process shows: signals, pipes, terminals and imports."""

import os
import pty
import re
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from support import ROOT, script

IRTOOL = script("irtool")


def run(*args, text="", **settings):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(args, input=text.encode(), timeout=60, **(streams | settings))


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = run(IRTOOL, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_leaves_the_output_as_it_was(tmp_path):
    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))

    path = tmp_path / "out"
    path.write_text("old")
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run(IRTOOL, "-o", path, preexec_fn=allow_small_files, env=environment)
    assert done.returncode == 1
    assert done.stderr.decode() == f"error: cannot write '{path}': file too large\n"
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"out": "old"}


def test_ctrl_c_is_quiet(tmp_path):
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    os.mkfifo(fifo := tmp_path / "fifo")
    process = subprocess.Popen([IRTOOL, fifo], stderr=subprocess.PIPE, preexec_fn=hear_interrupts)
    with open(fifo, "w"):
        process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == -signal.SIGINT


def test_output_to_dev_stdout_keeps_what_the_shell_put_there(tmp_path):
    with open(tmp_path / "log", "a+") as log:
        print("first", file=log, flush=True)
        run(IRTOOL, "-o", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text() == "first\nmodule {\n}\n\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_but_nothing_from_the_input(no_color):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    run(IRTOOL, text="? // [bold]\x1b]0;title\x07", stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert (b"\x1b[" in shown) != bool(no_color)
    assert rb"? // [bold]\x1b]0;title\x07" in shown


def test_a_plain_run_loads_nothing_that_it_does_not_need():
    done = run(sys.executable, "-v", "-m", "irtool", text="func.func private @f()")
    loaded = set(re.findall(r"^import '([\w.]+)'", done.stderr.decode(), re.MULTILINE))
    assert {"irtool.dialects.func", "click"} <= loaded
    assert not loaded & {
        "rich",
        "numpy",
        "difflib",
        "irtool.dialects.linalg",
        "irtool.driver.hooks.dumping",
    }
    assert not [name for name in loaded if name.startswith("irtool.passes.")]


def test_merging_pads_loads_no_dialect_that_the_input_lacks():
    command = [script("irtool"), ROOT / "benchmarks/inputs/small.mlir", "--merge-pads"]
    done = subprocess.run([sys.executable, "-v", *command], capture_output=True, text=True)
    dialects = set(re.findall(r"^import 'irtool\.dialects\.(\w+)'", done.stderr, re.MULTILINE))
    assert "tensor" in dialects
    assert not dialects & {"affine", "linalg", "math", "memref", "scf"}
