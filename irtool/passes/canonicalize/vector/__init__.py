"""These patterns simplify rearrangements of elements, masks, memory accesses and reductions.

An op *rearranges* if it only copies elements, as `extract`, `insert`, `broadcast`, `shuffle`,
`shape_cast` and `transpose` do. The examples leave out the prefix `vector.`.
"""

from irtool.passes.canonicalize.vector import chains, lanes, masks, memory, reductions, transfers

__all__ = ["chains", "lanes", "masks", "memory", "reductions", "transfers"]
