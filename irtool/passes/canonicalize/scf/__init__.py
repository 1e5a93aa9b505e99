"""These patterns add to those that all loops and conditions share, which are listed above.

These folds of mlir-opt 22 are left out, because they can change what a program does:

- An unused `scf.while` is not erased, because it may never end.
- Two nested `scf.if` ops do not become one on an `arith.andi`, because the inner condition may be
  poison where the outer one is false.
- Two nested `scf.parallel` ops do not become one, because the inner step may be invalid where the
  outer loop does not run.
- A `tensor.cast` does not move through an `scf.for`, because an iteration may change the size of
  the tensor.
"""

from irtool.passes.canonicalize.scf import branching, loops, parallel

__all__ = ["branching", "loops", "parallel"]
