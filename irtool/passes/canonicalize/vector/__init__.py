"""The patterns of the vector dialect."""

from irtool.passes.canonicalize.vector import chains, lanes, masks, memory, reductions, transfers

__all__ = ["chains", "lanes", "masks", "memory", "reductions", "transfers"]
