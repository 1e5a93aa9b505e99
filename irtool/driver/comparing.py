"""Compares two programs, and saves a difference so that it can be replayed."""

from __future__ import annotations

import os
import shlex
import shutil
import sysconfig
from tempfile import mkdtemp

import irtool.passes  # noqa: F401
from irtool.check.modules import compare_all
from irtool.check.reports import Finding, Report
from irtool.driver.arrays import save_arrays
from irtool.driver.running import as_module, entry_label
from irtool.interp.options import CheckOptions
from irtool.ir.core import Operation
from irtool.ir.diagnostics import reason_of
from irtool.ir.registry import plugins
from irtool.ir.runtime import room_for_ir
from irtool.ir.writing import write_file

_DEFAULTS = CheckOptions()


def compare(
    before: Operation | str,
    after: Operation | str,
    options: CheckOptions = _DEFAULTS,
    entry: str | None = None,
) -> Report:
    """A finding for each function of either, or for `entry` alone. Texts are parsed."""
    with room_for_ir():
        old, new = as_module(before, "<before>"), as_module(after, "<after>")
        only = entry_label(old, entry) if entry or options.inputs is not None else None
        return Report(compare_all(old, new, options, only), needs_proof=options.needs_proof)


def _runner() -> str:
    """How to start this installation's `irtool-run`, whose folder need not be on the PATH."""
    name = "irtool-run"
    own, found = shutil.which(name, path=sysconfig.get_path("scripts")), shutil.which(name)
    return own if own and not (found and os.path.samefile(own, found)) else name


def save_replay(finding: Finding, options: CheckOptions, before: str, after: str) -> str:
    """Save two texts and the inputs on which they differ; returns how to replay that."""
    folder = None
    try:
        folder = mkdtemp(prefix="irtool-difference-")
        old, new, inputs = (
            os.path.join(folder, n) for n in ("before.mlir", "after.mlir", "in.npz")
        )
        write_file(old, [before])
        write_file(new, [after])
        save_arrays(inputs, finding.inputs or {})
    except OSError as error:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        what = f"'{error.filename}'" if error.filename else "a temporary folder"
        return f"the difference is not saved: cannot write {what}: {reason_of(error)}"
    words = [
        _runner(),
        old,
        "--compare",
        new,
        f"--entry={finding.function[1:]}",
        "--inputs",
        inputs,
    ]
    words += [f"--load-dialect-plugin={target}" for target in plugins.values()]
    if options.tolerance:
        words.append(f"--tolerance={options.tolerance}")
    if options.limits != _DEFAULTS.limits:
        words += [f"--max-steps={options.limits.steps}", f"--max-memory={options.limits.memory}"]
    return f"to replay: {shlex.join(words)}"
