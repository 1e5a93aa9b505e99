"""The patterns of the scf dialect."""

from irtool.passes.canonicalize.scf import branching, loops, parallel

__all__ = ["branching", "loops", "parallel"]
