"""The vector dialect, on whole arrays. It shares no code with the ops' decompositions."""

from irtool.interp.dialects.vector import masks, memory, printing, reductions, values

__all__ = ["masks", "memory", "printing", "reductions", "values"]
