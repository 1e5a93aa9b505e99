"""StableHLO's patterns. Each keeps all bits, and writes only StableHLO ops."""

from irtool.passes.canonicalize.stablehlo import control, elements, shapes, sizes  # noqa: F401
