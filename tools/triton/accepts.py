"""Check that a Triton wheel accepts what irtool prints for each kernel of its version.

Each kernel is printed as it is, with its releases placed, and after the clean-up passes.

    python tools/triton/accepts.py WHEELS FOLDER...

WHEELS holds one unpacked wheel per version, as in WHEELS/3.6.0/triton. Kernels are named
KERNEL.STAGE.VERSION.ttir or .ttgir. This shows that the output is well formed, not free of races.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PIPELINES = {
    "plain": [],
    "placed": ["--place-consumer-release", "--allow-unchecked"],
    "cleaned": ["--inline", "--canonicalize", "--cse", "--loop-invariant-code-motion"],
}
PARSE = """
import sys
from triton._C.libtriton import ir, nvidia

context = ir.context()
ir.load_dialects(context)
nvidia.load_dialects(context)
ir.parse_mlir_module(sys.argv[1], context)
"""


def is_accepted(kernel: Path, flags: list[str], wheel: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, kernel.name)
        if subprocess.run(
            [sys.executable, "-m", "irtool", kernel, *flags, "-o", output]
        ).returncode:
            return False
        environment = os.environ | {"PYTHONPATH": str(wheel)}
        return (
            subprocess.run([sys.executable, "-c", PARSE, output], env=environment).returncode == 0
        )


def main(wheels: Path, *folders: Path) -> None:
    outcomes = []
    for kernel in sorted(path for folder in folders for path in folder.glob("*.tt*ir")):
        wheel = wheels / kernel.stem.split(".", 2)[-1]
        if not (wheel / "triton").is_dir():
            sys.exit(f"{kernel}: there is no Triton in {wheel}")
        for name, flags in PIPELINES.items():
            outcomes.append(is_accepted(kernel, flags, wheel))
            if not outcomes[-1]:
                print(f"{kernel}: the {name} output is refused")
    print(f"{sum(outcomes)} of {len(outcomes)} outputs accepted")
    sys.exit(not outcomes or not all(outcomes))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
