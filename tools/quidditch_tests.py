"""Run Quidditch's own FileCheck tests, with irtool as `quidditch-opt`.

    python tools/quidditch_tests.py FOLDER [--failures]

FOLDER holds its `Dialect` and `Target` tests. In the CHECK lines, `to_memref` is read as
`to_buffer`, and the `public` that only IREE's printer gives a variant is dropped.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PATTERNS = (
    "Dialect/DMA/IR/*.mlir",
    "Dialect/Snitch/IR/*.mlir",
    "**/promote-*.mlir",
    "**/lower-forall.mlir",
    "**/lower-l1-allocations.mlir",
    "**/form-microkernels.mlir",
)
SCRIPTS = Path(sysconfig.get_path("scripts"))


def updated(line: str) -> str:
    if "// CHECK" not in line:
        return line
    return line.replace("to_memref", "to_buffer").replace("variant public", "variant")


def failure_of(path: Path, file_check: str) -> str | None:
    text = path.read_text()
    command = re.search(r"// RUN: quidditch-opt %s (.*?)(\| *FileCheck %s)?$", text, re.MULTILINE)
    if command is None:
        return "it has no RUN line for quidditch-opt"
    irtool = [SCRIPTS / "irtool", path, *shlex.split(command[1])]
    done = subprocess.run(irtool, capture_output=True, text=True)
    if done.returncode == 0 and command[2]:
        with tempfile.TemporaryDirectory() as folder:
            checks = Path(folder, path.name)
            checks.write_text("".join(map(updated, text.splitlines(keepends=True))))
            done = subprocess.run(
                [file_check, checks], input=done.stdout, capture_output=True, text=True
            )
    return done.stderr if done.returncode else None


def main() -> None:
    parser = argparse.ArgumentParser(description="Run Quidditch's FileCheck tests with irtool.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--failures", action="store_true", help="say why each test failed")
    args = parser.parse_args()
    paths = sorted({path for pattern in PATTERNS for path in args.folder.glob(pattern)})
    if not paths:
        parser.error(f"there are none of Quidditch's tests in {args.folder}")
    file_check = shutil.which("FileCheck-22") or str(SCRIPTS / "filecheck")
    passed = 0
    for path in paths:
        failure = failure_of(path, file_check)
        passed += failure is None
        print("PASS" if failure is None else "FAIL", path.relative_to(args.folder))
        if failure and args.failures:
            print(failure)
    print(f"{passed}/{len(paths)} pass, by {Path(file_check).name}")
    sys.exit(passed < len(paths))


if __name__ == "__main__":
    main()
