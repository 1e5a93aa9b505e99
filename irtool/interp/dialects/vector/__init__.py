"""The vector dialect, on whole arrays. It shares no code with the ops' decompositions.

# Vectors

A lane that a mask or a bound turns off touches no memory. It is undefined behaviour if any other
lane lies outside its memref or tensor. The offsets of a gather or scatter count elements in
row-major order. Reductions and `vector.contract` may take their terms in any order.

`vector.print` spells values as `mlir-runner` does. Its output is shown even if the run then stops
with an error.
"""

from irtool.interp.dialects.vector import masks, memory, printing, reductions, values

__all__ = ["masks", "memory", "printing", "reductions", "values"]
