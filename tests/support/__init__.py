"""Helpers that tests import: `from support import ...`."""

from support.command import Result, run_command, run_irtool
from support.programs import ROOT, find_program, run_mlir_opt, script

__all__ = ["ROOT", "Result", "find_program", "run_command", "run_irtool", "run_mlir_opt", "script"]
