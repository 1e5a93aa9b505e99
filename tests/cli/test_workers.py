"""Chunks that are shared among processes come out as from one."""

import os
import subprocess

import pytest
from support import ROOT, script

from irtool.driver.workers import map_in_workers

GOOD = (ROOT / "benchmarks/inputs/small.mlir").read_text()
BAD = ["func.func @f() {\n  arith.nope\n}\n", "// ---\n", "%a = arith.negf %b : f32\n"]
CHUNKS = [BAD[n // 9 % 3] if n % 9 == 8 else GOOD.replace("@main", f"@f{n}") for n in range(60)]


@pytest.mark.parametrize(
    "flags",
    [
        ["--merge-pads", "--remarks", "--print-diff", "--mlir-print-ir-after-all"],
        ["-p", "builtin.module(func.func(merge-pads), my.kernel(cse))"],
        ["--verify-diagnostics"],
    ],
    ids=lambda flags: flags[0],
)
def test_output_and_diagnostics_are_the_same_and_in_order(flags):
    def run(*more):
        command = [script("irtool"), "--split-input-file", *flags, *more]
        text = "// -----\n".join(CHUNKS).encode()
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return done.returncode, done.stdout.decode()

    status, output = run()
    assert (status, output) == run("--mlir-disable-threading")
    assert status == 1 and "@f59" in output and "error" in output


def test_results_come_in_order_from_other_processes():
    results = list(map_in_workers(lambda item: (item, os.getpid()), range(7), workers=3))
    assert [item for item, _ in results] == list(range(7))
    assert len({pid for _, pid in results} - {os.getpid()}) == 3


def test_what_a_failed_worker_leaves_is_handed_back():
    results = map_in_workers(lambda item: 12 // item, [1, 2, 0, 3, 4, 6], workers=2)
    assert list(results) == [12, 6, None, 4, None, 2]
