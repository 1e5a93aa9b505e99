"""Triton's tt dialect. Layouts say where an element lives, not what it is, so they play no part."""

from irtool.interp.dialects.tt import atomics, combining, descriptors, memory, programs, tiles

__all__ = ["atomics", "combining", "descriptors", "memory", "programs", "tiles"]
