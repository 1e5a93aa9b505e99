"""What the command imports. Most of the time for a small file goes to that."""

import subprocess
import sys

from support import ROOT

import irtool.dialects  # noqa: F401
from irtool.ir.registry import dialects

PROGRAM = """
import sys
from irtool.cli.opt_command import command
status = command.execute(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
sys.exit(status)
"""


def test_merging_pads_in_a_small_file_loads_only_what_it_needs():
    arguments = [str(ROOT / "benchmarks/inputs/small.mlir"), "--merge-pads"]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *arguments], check=True, capture_output=True, text=True
    )
    assert done.stdout.count("tensor.pad") == 1
    loaded = done.stderr.split()

    def parts_of(package):
        prefix = package + "."
        return {name[len(prefix) :].split(".")[0] for name in loaded if name.startswith(prefix)}

    used = {name for name, dialect in dialects.items() if dialect.module in loaded}
    assert used == {"arith", "builtin", "func", "tensor"}
    assert parts_of("irtool.passes") == {"pads"}
    assert parts_of("irtool").isdisjoint({"api", "check", "export", "interp", "smt"})
    assert parts_of("irtool.cli").isdisjoint({"help", "reduce_command", "run_command"})
    assert {"llvmlite", "ml_dtypes", "numpy", "rich", "z3"}.isdisjoint(loaded)


def test_the_process_skips_the_imports_that_lark_does_not_use():
    command = [sys.executable, "-X", "importtime", "-m", "irtool", ROOT / "examples/two_pads.mlir"]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "lark.lark" in imported
    assert imported.isdisjoint({"hashlib", "tempfile", "traceback"})


def test_the_process_starts_where_python_takes_its_hashes_from_openssl():
    """There `random`, which Lark imports, needs `hashlib` at once."""
    program = """import runpy, sys
sys.modules["_sha512"] = sys.modules["_sha2"] = None
runpy.run_module("irtool", run_name="__main__")"""
    command = [sys.executable, "-c", program, ROOT / "examples/two_pads.mlir"]
    assert "tensor.pad" in subprocess.check_output(command, text=True)
