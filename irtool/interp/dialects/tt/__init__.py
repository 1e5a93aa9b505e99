"""Triton's tt dialect.

# Triton kernels

A kernel runs once for each program of the grid, one program after another. Layouts say where an
element lives, not what it is, so they play no part.

The array for a pointer argument is its memory in row-major order, and an access outside it is
undefined behaviour. The array for a tensor descriptor is the whole tensor. In random inputs,
integer arguments are small sizes, and each pointer gets as much memory as the kernel reaches.

- An f32 `arith.divf` may be 2 ulp off, because Triton compiles it so. `tt.precise_divf` is exact.
  That allowance only gives the original a tolerance. The new version is run with correctly rounded
  divisions, so a comparison does not notice when an exact division becomes an approximate one.
- An integer division of tiles gives poison where it would otherwise be undefined behaviour,
  because a mask may discard that element.
- Atomics take effect in the order of the programs and of their elements. So a program cannot wait
  for a later one.
- The usual libdevice functions run. `tt.print` shows nothing, and most inline assembly cannot run.
"""

from irtool.interp.dialects.tt import atomics, combining, descriptors, memory, programs, tiles

__all__ = ["atomics", "combining", "descriptors", "memory", "programs", "tiles"]
