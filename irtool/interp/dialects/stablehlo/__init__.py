"""The ops of StableHLO whose own statement of their meaning does not cover all shapes."""

from irtool.interp.dialects.stablehlo import (  # noqa: F401
    calls,
    control,
    elementwise,
    indexing,
    linear_algebra,
    padding,
    products,
    random,
    reductions,
    shapes,
    slicing,
)
