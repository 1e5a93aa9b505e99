"""Triton's tt dialect.

# Triton kernels

A kernel runs once for each program of the grid, one program after another. Layouts say where an
element lives, not what it is, so they play no part.

The array for a pointer argument is its memory in row-major order, and an access outside it is
undefined behaviour. The array for a tensor descriptor is the whole tensor. In random inputs,
integer arguments are small sizes, and each pointer gets as much memory as the kernel reaches.

- An f32 `arith.divf` may be 2 ulp off, because Triton compiles it so. An f32 `math.sqrt` is
  approximate too, but gives no tolerance. `tt.precise_divf` and `tt.precise_sqrt` are exact.
- It is a difference if an output depends on an approximate division or square root only in the new
  version. A comparison looks for that when the two versions compute different numbers of such
  results. It does not follow an output that already depends on one, or a kernel in which one
  decides a branch, a mask or an address.
- An integer division of tiles gives poison where it would otherwise be undefined behaviour,
  because a mask may discard that element.
- Atomics take effect in the order of the programs and of their elements. So a program cannot wait
  for a later one.
- The usual libdevice functions run. `tt.print` shows nothing, and most inline assembly cannot run.
"""

from irtool.interp.dialects.tt import atomics, combining, descriptors, memory, programs, tiles

__all__ = ["atomics", "combining", "descriptors", "memory", "programs", "tiles"]
