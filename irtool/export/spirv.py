"""`--emit=spirv`: LLVM IR through the SPIR-V back end in llvmlite."""

from __future__ import annotations

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from irtool.analysis.targets import require_spir64
from irtool.dialects import llvm
from irtool.export import llvm_ir
from irtool.export.spelling import is_aggregate
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.syntax import PrintOptions

_BACK_END = Path(__file__).with_name("spirv_back_end.py")
_RESERVED = re.compile(r"printf|__spirv_.*")
_MAGIC = (0x07230203).to_bytes(4, "little")


def emit(root: Operation, printing: PrintOptions, **options: str) -> bytes:
    text = llvm_ir.emit(root, printing, **options)
    require_spir64(root)
    _require_free_names(root)
    if find_spec("llvmlite") is None:
        advice = "in a clone of irtool, run pip install '.[opencl]'"
        raise IRError(f"SPIR-V needs llvmlite; {advice}", root.origin)
    # LLVM ends its process on what it cannot compile, so it gets one of its own.
    done = subprocess.run(
        [sys.executable, "-P", str(_BACK_END), _lowest_version(root)],
        input=text.encode(),
        capture_output=True,
    )
    if done.returncode or not done.stdout.startswith(_MAGIC):
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        reason = said[:300] or f"it ended with status {done.returncode}"
        raise IRError(f"LLVM's SPIR-V back end failed: {reason}", root.origin)
    return done.stdout


def _lowest_version(root: Operation) -> str:
    """The back end works around what an old version lacks, except for these two features."""
    ops = root.walk()
    if any(isinstance(op, llvm.Select) and is_aggregate(op.result.type) for op in ops):
        return "1.4"
    if any(isinstance(op, llvm.Func) and op.intel_reqd_sub_group_size for op in ops):
        return "1.1"
    return "1.0"


def _require_free_names(root: Operation) -> None:
    """The back end and the runtimes take such a function for their own, whatever its body."""
    for op in root.walk():
        if isinstance(op, llvm.Func) and op.body.blocks and _RESERVED.fullmatch(op.sym_name):
            raise op.error("has a name that SPIR-V reserves")
