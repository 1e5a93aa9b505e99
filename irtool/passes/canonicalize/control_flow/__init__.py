"""These patterns are shared by the loops and conditions of several dialects.

The patterns for conditions apply to `scf.if`, `scf.index_switch`, `scf.execute_region` and
`affine.if`. Those for loops apply to `scf.for`, `affine.for` and every other `CountingLoop`.

Two limits hold here and in the dialects' own patterns for loops and conditions:

- A body with several effects stays in its op if that stands directly in a foreign op or a graph
  region, which might not keep the effects in order.
- An op keeps its results or dimensions in their places if it has a discardable attribute that is a
  list of just that length, since the list may have an entry for each. Examples are the `mapping` of
  an `scf.parallel` and Triton's `ttg.partition.outputs`.
"""

from irtool.passes.canonicalize.control_flow import loops

__all__ = ["loops"]
