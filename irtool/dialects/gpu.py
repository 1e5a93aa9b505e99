"""The one op of MLIR's GPU dialect that Triton's kernels hold."""

from __future__ import annotations

from irtool.dialects.ttg.protocol import Rendezvous


class Barrier(Rendezvous, name="gpu.barrier"):
    """Waits for the other threads of its program, or of its partition."""

    syntax = "attr-dict"
