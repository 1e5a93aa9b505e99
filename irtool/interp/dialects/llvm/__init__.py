"""The llvm dialect, on a 64-bit little-endian CPU. Its arithmetic runs through scalar bodies.

A pointer is a `Data` that holds an address. A struct or an array is a tuple of its members.
"""

from irtool.interp.dialects.llvm import control, memory, values, vectors  # noqa: F401
