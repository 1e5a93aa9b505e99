"""Prints the counts of pads in docs/figures.md: `python tools/pad_table.py DIR`.

Each result of irtool is first run against the model's .npz.
"""

import re
import subprocess
import sys
from pathlib import Path

from irtool.driver.arrays import load_arrays
from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.interp.options import CheckOptions

CLEAN_UP = ("--canonicalize", "--cse")
HEADER = "| model | as exported | mlir-opt | irtool | |\n|---|---|---|---|---|"
_TOLERANCE = 1e-4


def optimize(model: Path, *command: str) -> str:
    return subprocess.run([*command, model], capture_output=True, text=True, check=True).stdout


def counts(text: str) -> str:
    found = (re.findall(rf"= (?:tensor|stablehlo)\.{op}", text) for op in ("pad", "concat"))
    return ", ".join(str(len(ops)) for ops in found)


def row(model: Path) -> str:
    text = model.read_text()
    ours = optimize(model, sys.executable, "-m", "irtool", "--merge-pads", *CLEAN_UP)
    if "stablehlo." in text:
        return f"| `{model.stem}` | {counts(text)} | | {counts(ours)} | mlir-opt cannot read it |"
    arrays = load_arrays(str(model.with_suffix(".npz")))
    if mismatch := run(ours, arrays).mismatch(arrays, _TOLERANCE):
        sys.exit(f"{model}: {mismatch}")
    theirs = optimize(model, "mlir-opt-22", *CLEAN_UP)
    findings = compare(text, theirs, CheckOptions(inputs=arrays, tolerance=_TOLERANCE)).findings
    is_wrong = any(finding.verdict == "different" for finding in findings)
    note = "mlir-opt's result is wrong " if is_wrong else ""
    return f"| `{model.stem}` | {counts(text)} | {counts(theirs)} | {counts(ours)} | {note}|"


if __name__ == "__main__":
    print(HEADER)
    for arrays_file in sorted(Path(sys.argv[1]).glob("*.npz")):
        print(row(arrays_file.with_suffix(".mlir")), flush=True)
