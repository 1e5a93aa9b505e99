"""The passes on what Triton's own wheels print."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import run_irtool

KERNELS = Path(__file__).with_name("kernels")
PLACE, VERIFY = "--place-consumer-release", "--verify-consumer-release"
RELEASES = ("consumer_release", "arrive_barrier")


def read(name):
    return (KERNELS / f"{name}.ttgir").read_text()


def split_releases(text):
    """The other lines, and each release with the number of those before it."""
    others, releases = [], set()
    for line in text.split("\n"):
        if any(name in line for name in RELEASES):
            releases.add((len(others), line))
        else:
            others.append(line)
    return others, releases


@pytest.mark.parametrize(
    "name",
    [
        "ws_attention.tokens.3.9.0",
        "ws_matmul_reshape.final-fixed.3.6.0",
        "ws_matmul_reshape_sm100.tokens.3.9.0",
        "ws_matmul_trans.tokens.3.2.0",
    ],
)
def test_correct_kernels_pass_in_silence_and_unchanged(name):
    assert run_irtool(read(name), VERIFY, PLACE, "--remarks") == run_irtool(read(name))


@pytest.mark.parametrize(
    ("name", "errors", "twin"),
    [
        ("ws_matmul_reshape.final.3.6.0", 2, "ws_matmul_reshape.final-fixed.3.6.0"),
        ("ws_matmul_trans.tokens-early.3.2.0", 2, "ws_matmul_trans.tokens.3.2.0"),
        ("ws_matmul_reshape.tokens.fb3.7.4", 1, None),
    ],
)
def test_faulty_kernels_are_refused_and_mended(name, errors, twin):
    refusal = run_irtool(read(name), VERIFY, check=False)
    assert refusal.status == 1
    assert refusal.stderr.count("releases a slot before") == errors
    placed = run_irtool(read(name), PLACE, VERIFY)
    assert not placed.stderr
    assert run_irtool(placed.stdout, PLACE).stdout == placed.stdout
    assert split_releases(placed.stdout)[0] == split_releases(run_irtool(read(name)).stdout)[0]
    if twin:
        assert split_releases(placed.stdout) == split_releases(run_irtool(read(twin)).stdout)


def test_a_dot_that_is_left_pending_has_no_safe_place():
    text = read("ws_matmul_tma_trans.final.3.3.1")
    assert run_irtool(text, VERIFY, check=False).stderr.count("may still be reading") == 4
    placed = run_irtool(text, PLACE, check=False)
    assert placed.status == 3
    assert placed.stderr.count("no safe place") == 4
    assert placed.stdout == run_irtool(text).stdout
    assert not run_irtool(text.replace("pendings = 1", "pendings = 0"), VERIFY).stderr


@pytest.mark.parametrize(
    ("name", "status"),
    [("ws_matmul_reshape.final.3.6.0", 0), ("ws_matmul_tma_trans.final.3.3.1", 1), (None, 3)],
)
def test_the_override_script_passes_the_status_on(tmp_path, name, status):
    unchecked = "tt.func @f(%t: !nvws.token) {\nmy.release %t\ntt.return\n}"
    (tmp_path / "dump/hash").mkdir(parents=True)
    (tmp_path / "dump/hash/kernel.ttgir").write_text(read(name) if name else unchecked)
    script = Path(__file__).parents[3] / "tools/triton/override.sh"
    environment = os.environ | {"IRTOOL": f"{sys.executable} -m irtool"}
    command = ["sh", script, tmp_path, "true"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == status
    assert ("Mended:" in result.stdout) == (status != 1)
