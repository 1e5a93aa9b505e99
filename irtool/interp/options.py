"""What a run or a comparison may be told. This module does not load NumPy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from irtool.ir.core import Value

MEBIBYTE = 1 << 20

Progress = Callable[[str], None]
"""Hears, every now and then, a line that says how far the work is."""

Grid = tuple[int, int, int]
"""How many programs run a kernel, along x, y and z."""


class Limits(NamedTuple):
    """A step is one op, or about as much time spent on the elements of a whole-array op."""

    steps: int = 20_000_000
    memory: int = 2048 * MEBIBYTE
    compiled_ops_per_step: int = 1
    """More than 1 lets a compiled loop do as much more as it is faster."""

    @property
    def memory_text(self) -> str:
        whole, rest = divmod(self.memory, MEBIBYTE)
        return f"{self.memory:,} bytes" if rest else f"{whole:,} MiB"


def proof_budget(given: int | None, needs_proof: bool) -> int:
    """What users get, unless they give one."""
    return (50_000_000 if needs_proof else 2_000_000) if given is None else given


class CheckOptions(NamedTuple):
    trials: int = 64
    """Stop after this many inputs have counted. Costly functions get fewer."""
    seed: int = 0
    limits: Limits = Limits(steps=500_000, memory=512 * MEBIBYTE, compiled_ops_per_step=64)
    """For each run."""
    tolerance: float = 0.0
    """Floats may also differ by this much, times one plus the original's magnitude."""
    inputs: Mapping[str, Any] | None = None
    """Arrays `in0`, `in1`... to run on, in place of generated ones."""
    progress: Progress | None = None
    grid: Grid | None = None
    """By default, several small grids take turns; one program with `inputs`."""
    no_alias: bool = False
    """The user's promise that no memref or pointer arguments overlap."""
    proof_budget: int = 0
    """The solver's work for each way of encoding a function, as z3's `rlimit`. 0 is no proving."""
    needs_proof: bool = False
    assumed: Mapping[Value, range] = {}
    """Inputs count only if they keep these values of the original within their ranges."""
