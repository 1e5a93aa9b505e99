"""Triton's GPU dialect. Asynchronous work is done at once, in a task that lasts until its wait."""

from irtool.interp.dialects.ttg import copies, memory, partitions

__all__ = ["copies", "memory", "partitions"]
