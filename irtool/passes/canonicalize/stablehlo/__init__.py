"""These patterns keep every bit of a result, and write only StableHLO ops.

Most of the patterns for shapes and constants apply only to static tensors of numbers without an
encoding. Most also leave an op alone if it has an extra attribute, such as a sharding, that the
rewrite would lose. The examples leave out the prefix `stablehlo.`.
"""

from irtool.passes.canonicalize.stablehlo import control, elements, shapes, sizes  # noqa: F401
