"""The llvm dialect, on a 64-bit little-endian CPU. Its arithmetic runs through scalar bodies.

A pointer is a `Data` that holds an address. A struct or an array is a tuple of its members.

# The llvm dialect

irtool runs what `mlir-opt --convert-to-llvm` writes for a 64-bit CPU, also if only a part of the
program is lowered. Memory is addressed by the byte. An access is undefined behaviour if it is out
of bounds, follows a `free`, or goes through a made-up pointer. Its alignment is not checked.

A program may call `malloc`, `calloc`, `aligned_alloc`, `free`, `memcpy`, `memmove`, `memset`,
`puts`, `printf`, `abort` and libm. It may also call `memrefCopy` and the print functions of MLIR's
runner, such as `printMemrefF32`.

A comparison of a program with its lowered form pairs each tensor or memref with its descriptor or
bare pointer. It checks a `_mlir_ciface_` wrapper against the function that it wraps. Without such
an original, a function with pointer arguments cannot run. A function that uses a mutable
`llvm.mlir.global` is never reported equal.
"""

from irtool.interp.dialects.llvm import control, memory, values, vectors  # noqa: F401
